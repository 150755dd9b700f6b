"""What only the whole file tells of a name: that another rule has it too, or that it holds a colon."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from rulekb_ingest.evidence.english import is_title_case
from rulekb_ingest.evidence.play import is_label
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.blocks import Paragraph
from rulekb_ingest.model.entry import Entry
from rulekb_ingest.model.text import Text
from rulekb_ingest.text.labels import run_in_name


def name_key(name: str) -> str:
    """Without spacing or a plural's ending, since "Kings" and "King" would be taken for one rule."""
    return re.sub(r"\W|(?:ie|e|y)?s?\b", "", name.casefold())


def told_apart(entries: list[Entry]) -> list[Entry]:
    """Many chapters have a "General". A numbered rule keeps the plain name that a glossary's term shares."""

    def name(entry: Entry) -> str:
        return name_key(str(entry.heading))

    def chapter(entry: Entry) -> str:
        return str(entry.groups[-1]) if entry.groups else ""

    everywhere = Counter(map(name, entries))
    among_numbered = Counter(name(entry) for entry in entries if entry.number)
    in_chapter = Counter((name(entry), chapter(entry)) for entry in entries)
    spellings = Counter((str(entry.heading), chapter(entry)) for entry in entries)

    def qualifier(entry: Entry) -> str | None:
        if (among_numbered if entry.number else everywhere)[name(entry)] == 1:
            return None
        if in_chapter[name(entry), chapter(entry)] == 1:
            return chapter(entry) or None
        is_spelt_apart = spellings[str(entry.heading), chapter(entry)] < in_chapter[name(entry), chapter(entry)]
        return entry.number or (str(entry.heading) if is_spelt_apart else chapter(entry)) or None

    return [replace(entry, qualifier=qualifier(entry)) for entry in entries]


def with_two_part_names(entries: list[Entry], vocabulary: Vocabulary) -> list[Entry]:
    """Where "Lore: Fire: text" and "Lore: Frost: text" share their first part, the name runs to the second colon."""
    namesakes: dict[str, list[int]] = defaultdict(list)
    for index, entry in enumerate(entries):
        if entry.heading:
            namesakes[entry.heading.plain].append(index)
    entries = list(entries)
    for group in namesakes.values():
        if len(group) == 1:
            continue
        longer = {index: found for index in group if (found := _with_second_part(entries[index], vocabulary))}
        if len({str(entry.heading) for entry in longer.values()}) > 1:
            for index, entry in longer.items():
                entries[index] = entry
    return entries


def _with_second_part(entry: Entry, vocabulary: Vocabulary) -> Entry | None:
    first = entry.body[0] if entry.body else None
    if not entry.heading or not isinstance(first, Paragraph) or not (named := run_in_name(first.text, vocabulary)):
        return None
    name, rest = named
    last = entry.heading.runs[-1]
    colon = Text.at(last.source, last.end, name.runs[0].start)
    is_second_part = is_title_case(name.plain) and not is_label(name.plain, vocabulary)
    if colon.plain.strip(" ") != ":" or not is_second_part or not rest:
        return None
    return replace(entry, heading=entry.heading + colon + name, body=(Paragraph(rest), *entry.body[1:]))

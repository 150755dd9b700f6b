"""Finishes the entries' headings, on evidence that only the whole file gives."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise

from .blocks import Paragraph
from .document import Dropped
from .entry import Entry
from .glossary import run_in_name
from .prose import is_title_case
from .text import Text

_NUMBER = re.compile(r"§? ?(?P<number>\d{1,3}(?:\.\d{1,3})+|\d{1,3}(?=[.)]))[.):]? +(?:[-–—] +)?(?=[^\W\d_])")
_NUMBERING = "numbering"
# Headings numbered like a die may be its results, and then the number is part of the rule.
_DIE_FACES = [[(face,) for face in range(1, sides + 1)] for sides in (3, 4, 6, 8, 10, 12, 20)]
_FIELD = re.compile(r"effect|trigger|cost|range|target|duration|requirements?|restrictions?|special", re.IGNORECASE)


def without_numbering(entries: list[Entry]) -> tuple[list[Entry], list[Dropped]]:
    """Numbers that count upwards over most headings give a place in the book, which changes with every edition."""
    found = [match for entry in entries if entry.heading and (match := _NUMBER.match(entry.heading.plain))]
    numbers = [tuple(map(int, match["number"].split("."))) for match in found]
    if len(found) < max(2, len(entries) / 2) or not _count_upwards(numbers) or numbers in _DIE_FACES:
        return entries, []
    # "1.1 Range" and "2.1 Range" are told apart by their numbers alone.
    uses = Counter(match.string[match.end() :].casefold() for match in found)
    dropped: list[Dropped] = []

    def bare(heading: Text, within: str = "") -> Text:
        match = _NUMBER.match(heading.plain)
        if not match or not match["number"].startswith(within):
            return heading
        dropped.extend(Dropped.of(heading.cut(0, match.end()), _NUMBERING))
        return heading.cut(match.end())

    def unnumbered(entry: Entry) -> Entry:
        match = _NUMBER.match(entry.heading.plain) if entry.heading else None
        if not entry.heading or not match or uses[match.string[match.end() :].casefold()] > 1:
            return entry
        # A section that starts again at 1 is a step, and keeps its number.
        sections = tuple(replace(s, heading=bare(s.heading, f"{match['number']}.")) for s in entry.sections)
        groups = tuple(map(bare, entry.groups))
        return replace(
            entry, heading=bare(entry.heading), sections=sections, groups=groups, book=f"§ {match['number']}"
        )

    return list(map(unnumbered, entries)), dropped


def _count_upwards(numbers: list[tuple[int, ...]]) -> bool:
    """Unlike calibres, most are one more than the last, or start a new chapter."""
    steps = sum(b[-1] <= 1 or b == (*a[: len(b) - 1], a[: len(b)][-1] + 1) for a, b in pairwise(numbers))
    return steps * 2 > len(numbers) - 1


def with_two_part_names(entries: list[Entry]) -> list[Entry]:
    """Where "Lore: Fire: text" and "Lore: Frost: text" share their first part, the name runs to the second colon."""
    namesakes: dict[str, list[int]] = defaultdict(list)
    for index, entry in enumerate(entries):
        if entry.heading:
            namesakes[entry.heading.plain].append(index)
    entries = list(entries)
    for group in namesakes.values():
        longer = {index: found for index in group if len(group) > 1 and (found := _with_second_part(entries[index]))}
        if len({str(entry.heading) for entry in longer.values()}) > 1:
            for index, entry in longer.items():
                entries[index] = entry
    return entries


def _with_second_part(entry: Entry) -> Entry | None:
    first = entry.body[0] if entry.body else None
    if not entry.heading or not isinstance(first, Paragraph) or not (named := run_in_name(first.text)):
        return None
    name, rest = named
    last = entry.heading.runs[-1]
    colon = Text.at(last.source, last.end, name.runs[0].start)
    if colon.plain.strip(" ") != ":" or not is_title_case(name.plain) or _FIELD.fullmatch(name.plain) or not rest:
        return None
    return replace(entry, heading=entry.heading + colon + name, body=(Paragraph(rest), *entry.body[1:]))

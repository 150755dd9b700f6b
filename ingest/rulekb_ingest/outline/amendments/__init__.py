"""A document of errata and questions as entries: one for each erratum, each question and each other passage."""

from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate

from rulekb_ingest.evidence.amending import is_instruction
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.blocks import Paragraph, Table, passages
from rulekb_ingest.model.document import HEADING, Document, Dropped, Heading, Part
from rulekb_ingest.model.entry import ERRATUM, QUESTION_KIND, Entry
from rulekb_ingest.model.reading import Reading

from .cutter import Cutter
from .rows import item_of_record

# A rulebook may end in a few questions, and is still one.
_SHARE_OF_AMENDMENTS = 0.5
_SAMPLE = 60  # entries
_LONGEST_SAMPLE = 8000  # characters


def for_amendments(vocabulary: Vocabulary) -> Vocabulary:
    """Only in such a file is a column "A" an answer, and no figure."""
    names = (*vocabulary.questions, "heading", "card", "section", "clause", "number", "topic", "page")
    texts = (*vocabulary.answers, *vocabulary.errata, *vocabulary.new_wordings)
    return vocabulary.extended({"name_columns": names, "text_columns": texts})


def cut_amendments(document: Document, vocabulary: Vocabulary) -> tuple[list[Entry], list[Dropped]]:
    cutter = Cutter(vocabulary)
    cutter.take(document.parts)
    entries = []
    for item in (*cutter.items, *(item_of_record(entry, vocabulary) for entry in document.entries)):
        first = next(filter(None, (item.heading, *passages(item.body))), None)
        if first and (item.body or item.kind == QUESTION_KIND):
            entries.append(Entry(first.place(), item.heading, tuple(item.body), groups=item.groups, kind=item.kind))
        elif first:
            cutter.dropped += Dropped.of(first, HEADING)
    return entries, cutter.dropped


def holds_amendments(reading: Reading, vocabulary: Vocabulary) -> bool:
    """Of a file that was read for its rules: most of its words are questions, or errata with an instruction."""
    found = [] if reading.catalogue else sorted((*reading.entries, *reading.introductions), key=lambda own: own.place)
    # Neighbours stay together, since a question may have been cut from its answer.
    middle = max(len(found) - _SAMPLE, 0) // 2
    sample = found[middle : middle + _SAMPLE]
    short_enough = bisect(list(accumulate(len(own.running_text()) for own in sample)), _LONGEST_SAMPLE) + 1
    parts = [part for entry in sample[:short_enough] for part in _parts_of(entry)]
    entries, _ = cut_amendments(Document(parts), vocabulary)

    def is_one(entry: Entry) -> bool:
        instructs = any(is_instruction(text.plain, vocabulary) for text in entry.rule_passages())
        is_answered = bool(entry.body) and not isinstance(entry.body[0], Table)  # else it is rolled on
        return bool(entry.body) and (
            (entry.kind == QUESTION_KIND and is_answered) or (entry.kind == ERRATUM and instructs)
        )

    sizes = [(len(str(own.heading)) + len(own.running_text()), is_one(own)) for own in entries]
    return sum(size for size, is_so in sizes if is_so) > sum(size for size, _ in sizes) * _SHARE_OF_AMENDMENTS


def _parts_of(entry: Entry) -> Iterator[Part]:
    yield Heading(1, entry.heading)
    columns = [own for own in entry.sections_and_columns() if own.heading.plain.casefold() == "question"]
    yield from (Heading(1, text) for own in columns for text in passages(own.body))
    yield from (*map(Paragraph, filter(None, (entry.flavour, entry.summary))), *entry.body)
    for section in (own for own in entry.sections if own not in columns):
        yield from (Heading(1 + section.depth, section.heading), *section.body)

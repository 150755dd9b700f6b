"""An entry is what one place in one source says."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from .blocks import Block, Clause, Paragraph, map_passages, passages, plain_text
from .picture import Picture
from .source import Place
from .text import Text

RULE = "rule"
KEYWORD = "keyword"
UNIT = "unit"
ERRATUM, QUESTION_KIND, COMMENTARY = "erratum", "question", "commentary"  # what a document of amendments holds
PICTURE = "Picture"  # a kind of mark


@dataclass(frozen=True)
class Section:
    heading: Text
    body: tuple[Block, ...]
    depth: int = 1
    number: str | None = None


@dataclass(frozen=True)
class Field:
    """A short value under its own name: Range, 24"."""

    name: str
    value: Text
    type_id: str = ""  # what an army list's modifier calls it
    label: Text | None = None  # of one that is a column of its file; army-list data has none
    position: int = 0  # of a column: how many sections stand before it


class Mark(NamedTuple):
    """Something that a reader sees besides the words, such as a picture. A change to it is an edit."""

    kind: str
    where: str  # the words that it is on, or that it follows
    what: str


@dataclass(frozen=True)  # with slots as well, it would load from the cache at half the speed
class Entry:
    place: Place
    heading: Text | None
    body: tuple[Block, ...]
    sections: tuple[Section, ...] = ()
    flavour: Text | None = None
    flavour_is_marked: bool = False  # the source says that it is flavour; else that is a guess
    summary: Text | None = None
    tags: tuple[Text, ...] = ()
    aliases: tuple[Text, ...] = ()
    groups: tuple[Text, ...] = ()  # the chapters or the catalogue that it stands in, published as tags
    book: str | None = None
    book_id: str = ""  # a publication that may be declared in another file
    link_id: str = ""  # what an army list's links point at
    kind: str = RULE
    type_id: str = ""  # a kind that may be named in another file
    fields: tuple[Field, ...] = ()
    marks: tuple[Mark, ...] = ()  # those that its text does not carry
    pictures: tuple[Picture, ...] = ()  # each is among the marks too
    is_hidden: bool = False  # the data hides it from every army
    varies: bool = False  # some armies or choices change its fields
    number: str | None = None  # its place in a numbered book
    is_note: bool = False  # its file holds it alone
    in_whole_book: bool = False
    chapter_file: str | None = None  # the name of its file, where that is a chapter among notes
    qualifier: str | None = None  # its chapter, where its book has another rule of its name
    _passages: tuple[Text, ...] | None = field(init=False, repr=False, compare=False, default=None)

    @property
    def clauses(self) -> list[Clause]:
        return [block for block in self.body if isinstance(block, Clause)]

    @property
    def has_stats(self) -> bool:
        """It is a line of figures rather than a text."""
        return bool(self.fields) and (self.kind == UNIT or len(self.fields) > len(self.sections) + bool(self.body))

    @property
    def is_from_a_scan(self) -> bool:
        runs = (run for text in self.rule_passages() for run in text.runs[:1]) if self.place.page else ()
        return any(run.source.pages and run.source.page_at(run.start).is_scanned for run in runs)

    @property
    def stats(self) -> list[Field]:
        """The fields of army-list data. They list names, and are no running text."""
        return [own for own in self.fields if own.label is None]

    def sections_and_columns(self) -> list[Section]:
        """In the file's order, as an export gives them."""
        found = list(self.sections)
        for own in reversed(self.fields):
            if own.label is not None:
                found.insert(own.position, Section(own.label, (Paragraph(own.value),)))
        return found

    def rule_passages(self) -> Iterator[Text]:
        """What bears on play: no heading, flavour or tag."""
        if self._passages is None:
            blocks = [*self.body, *(block for section in self.sections_and_columns() for block in section.body)]
            object.__setattr__(self, "_passages", (*filter(None, [self.summary]), *passages(blocks)))
        return iter(self._passages or ())

    def all_passages(self) -> Iterator[Text]:
        headings = (section.heading for section in self.sections_and_columns())
        yield from filter(None, (self.heading, self.flavour, *self.tags, *self.aliases, *self.groups, *headings))
        yield from (own.value for own in self.stats)
        yield from self.rule_passages()

    def running_text(self) -> str:
        """The rule's passages as one string, for comparing words."""
        return " ".join(text.plain for text in self.rule_passages())

    def whole_text(self, flavour: bool = True) -> str:
        lead = [str(text) for text in (self.flavour if flavour else None, self.summary) if text]
        stats = "\n".join(f"{own.name}: {own.value}" for own in self.stats)
        sections = [
            part for section in self.sections_and_columns() for part in (str(section.heading), plain_text(section.body))
        ]
        return "\n\n".join(filter(None, [*lead, stats, plain_text(self.body), *sections]))

    def map_passages(self, change: Callable[[Text], Text]) -> "Entry":
        """The entry with everything but its heading and tags passed through `change`."""
        return replace(
            self,
            flavour=self.flavour and change(self.flavour),
            summary=self.summary and change(self.summary),
            body=map_passages(self.body, change),
            sections=tuple(
                replace(s, heading=change(s.heading), body=map_passages(s.body, change)) for s in self.sections
            ),
            fields=tuple(replace(own, value=change(own.value)) for own in self.fields),
        )

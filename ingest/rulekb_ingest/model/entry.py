"""An entry is what one place in one source says."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from .blocks import Block, Clause, map_passages, passages, plain_text
from .source import Place
from .text import Text

RULE = "rule"
UNIT = "unit"


@dataclass(frozen=True, slots=True)
class Section:
    heading: Text
    body: tuple[Block, ...]
    depth: int = 1
    is_field: bool = False  # a table's short cell, which `Entry.fields` has too
    number: str | None = None


@dataclass(frozen=True, slots=True)
class Field:
    """A short value under its own name: Range, 24"."""

    name: str
    value: Text
    type_id: str = ""  # what an army list's modifier calls it


@dataclass(frozen=True, slots=True)
class Entry:
    place: Place
    heading: Text | None
    body: tuple[Block, ...]
    sections: tuple[Section, ...] = ()
    flavour: Text | None = None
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
        return bool(self.fields) and (
            self.kind == UNIT or len(self.fields) > len(self.prose_sections) + bool(self.body)
        )

    @property
    def prose_sections(self) -> tuple[Section, ...]:
        return tuple(section for section in self.sections if not section.is_field)

    def own_fields(self) -> list[Field]:
        """Those that no section repeats."""
        repeated = {str(section.heading) for section in self.sections if section.is_field}
        return [own for own in self.fields if own.name not in repeated]

    def rule_passages(self) -> Iterator[Text]:
        """What bears on play: no heading, flavour or tag."""
        if self._passages is None:
            blocks = [*self.body, *(block for section in self.sections for block in section.body)]
            object.__setattr__(self, "_passages", (*filter(None, [self.summary]), *passages(blocks)))
        return iter(self._passages or ())

    def all_passages(self) -> Iterator[Text]:
        yield from filter(
            None,
            (self.heading, self.flavour, *self.tags, *self.aliases, *self.groups, *(s.heading for s in self.sections)),
        )
        yield from (own.value for own in self.own_fields())
        yield from self.rule_passages()

    def running_text(self) -> str:
        """The rule's passages as one string, for comparing words."""
        return " ".join(text.plain for text in self.rule_passages())

    def whole_text(self, flavour: bool = True) -> str:
        lead = [str(text) for text in (self.flavour if flavour else None, self.summary) if text]
        stats = "\n".join(f"{own.name}: {own.value}" for own in self.own_fields())
        sections = [part for section in self.sections for part in (str(section.heading), plain_text(section.body))]
        return "\n\n".join(filter(None, [*lead, stats, plain_text(self.body), *sections]))

    def map_passages(self, change: Callable[[Text], Text]) -> "Entry":
        """The entry with everything but its heading and tags passed through `change`."""
        change = cache(change)  # a cell is both a field and a section, and must stay one passage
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

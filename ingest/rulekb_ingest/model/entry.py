"""An entry is what one place in one source says."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from .blocks import Block, map_passages, passages, plain_text
from .source import Place
from .text import Text


@dataclass(frozen=True, slots=True)
class Section:
    heading: Text
    body: tuple[Block, ...]
    depth: int = 1


@dataclass(frozen=True, slots=True)
class Use:
    """A unit's or a weapon's link to a rule, or to a group of such links."""

    target: str
    is_rule: bool
    written: Text
    value: str | None
    user: str
    is_unit: bool
    group: str | None  # the user's own id, if it is a group that others link to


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
    link_id: str = ""  # what a `Use` points at

    def rule_passages(self) -> Iterator[Text]:
        """What bears on play: no heading, flavour or tag."""
        if self.summary:
            yield self.summary
        yield from passages(self.body)
        for section in self.sections:
            yield from passages(section.body)

    def all_passages(self) -> Iterator[Text]:
        yield from filter(
            None,
            (self.heading, self.flavour, *self.tags, *self.aliases, *self.groups, *(s.heading for s in self.sections)),
        )
        yield from self.rule_passages()

    def running_text(self) -> str:
        """The rule's passages as one string, for comparing words."""
        return " ".join(text.plain for text in self.rule_passages())

    def whole_text(self, flavour: bool = True) -> str:
        lead = [str(text) for text in (self.flavour if flavour else None, self.summary) if text]
        sections = [part for section in self.sections for part in (str(section.heading), plain_text(section.body))]
        return "\n\n".join(filter(None, [*lead, plain_text(self.body), *sections]))

    def map_passages(self, change: Callable[[Text], Text]) -> "Entry":
        """The entry with everything but its heading and tags passed through `change`."""
        return replace(
            self,
            flavour=self.flavour and change(self.flavour),
            summary=self.summary and change(self.summary),
            body=map_passages(self.body, change),
            sections=tuple(Section(change(s.heading), map_passages(s.body, change), s.depth) for s in self.sections),
        )

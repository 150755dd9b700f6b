"""A document's headings as a tree, and what each heading's words say that it is."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from rulekb_ingest.evidence.play import names_a_collection, reads_as_a_rule, speaks_of_itself
from rulekb_ingest.evidence.vocabulary import Vocabulary, VocabularyPattern
from rulekb_ingest.model.blocks import Block, Paragraph, passages
from rulekb_ingest.model.document import Aside, Heading, Part
from rulekb_ingest.model.text import Text

_ABOUT_THE_BOOK = re.compile(
    r"[\d. ]*(?:table of contents|introduction|acknowledge?ments|see also|references|external links"
    r"|(?P<or_a_rule>contents|credits))",
    re.IGNORECASE,
)
_GIVES_CREDIT = re.compile(r"\b(?:(?:written|designed|design|art|edited|made) by|thanks)\b", re.IGNORECASE)
_CHAPTER_OF_RULES = VocabularyPattern(r"\b@collections$", re.IGNORECASE)


class Role(Enum):
    SECTION = auto()  # of the heading over it
    RULE = auto()
    CHAPTER = auto()  # its own text, if it has any, introduces what follows
    ABOUT_THE_BOOK = auto()


@dataclass(eq=False)
class Topic:
    """A heading with all that stands under it."""

    level: int
    heading: Text | None
    vocabulary: Vocabulary
    is_column: bool = False
    body: list[Block] = field(default_factory=list)
    asides: list[Aside] = field(default_factory=list)
    children: list["Topic"] = field(default_factory=list)
    role: Role = Role.SECTION
    number: str | None = None
    is_title: bool = False  # of its whole file
    has_only_a_picture: bool = False  # as its own content

    def by_itself(self) -> "Topic":
        """With its sections, and without the rules under it."""
        return replace(self, children=[child for child in self.children if child.role is Role.SECTION])

    def descendants(self) -> list["Topic"]:
        return [topic for child in self.children for topic in (child, *child.descendants())]

    def own_passages(self) -> list[Text]:
        return [*(aside.text for aside in self.asides), *passages(self.body)]

    def all_passages(self) -> list[Text]:
        return [
            text for topic in (self, *self.descendants()) for text in (topic.heading, *topic.own_passages()) if text
        ]

    @property
    def has_text(self) -> bool:
        return bool(self.own_passages()) or any(topic.heading or topic.own_passages() for topic in self.descendants())

    @property
    def is_self_described(self) -> bool:
        return any(speaks_of_itself(text.plain, self.vocabulary) for text in self.own_passages())

    @property
    def is_playable(self) -> bool:
        """A heading over a group may be a rule itself, with its variants below it."""
        return any(reads_as_a_rule(text.plain, self.vocabulary) for text in self.own_passages())

    @property
    def is_collection(self) -> bool:
        return (
            bool(self.heading and names_a_collection(self.heading.plain, self.vocabulary))
            and not self.is_self_described
        )

    @property
    def lists_rules(self) -> bool:
        """A chapter such as "Special Rules", among chapters that are each one rule."""
        named = self.heading and _CHAPTER_OF_RULES(self.vocabulary).search(self.heading.plain)
        return bool(named) and self.is_collection and sum(child.is_playable for child in self.children) > 1

    @property
    def lists_contents(self) -> bool:
        return str(self.heading).casefold().endswith("contents")

    @property
    def is_about_the_book(self) -> bool:
        match = self.heading and _ABOUT_THE_BOOK.fullmatch(self.heading.plain)
        if not match or self.is_playable or any(topic.body for topic in self.descendants()):
            return False
        prose = [block.text.plain for block in self.body if isinstance(block, Paragraph)]
        may_be_a_rule = match["or_a_rule"] and prose
        return not may_be_a_rule or any(map(_GIVES_CREDIT.search, prose))


def outline(parts: Iterable[Part], vocabulary: Vocabulary) -> Topic:
    """The root holds what stands above the first heading."""
    path = [Topic(0, None, vocabulary)]
    for part in parts:
        if isinstance(part, Heading):
            while path[-1].level >= part.level:
                path.pop()
            topic = Topic(part.level, part.text or None, vocabulary, part.is_column)
            path[-1].children.append(topic)
            path.append(topic)
        elif isinstance(part, Aside):
            path[-1].asides.append(part)
        else:
            path[-1].body.append(part)
    return path[0]

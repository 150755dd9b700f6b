"""What a reader hands to the segmenter: blocks, and the cues between them."""

from dataclasses import dataclass, field
from typing import Literal

from .blocks import Block
from .entry import Entry, Use
from .text import Text

MARKUP = "markup"
CHROME = "site chrome"
INTRODUCTION = "introduction"
HIDDEN = "hidden on the page"
DATA = "data other than rules"
TERM_LEVEL = 7  # a definition list's terms rank below every heading


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    text: Text | None  # None starts an entry that lost its name


@dataclass(frozen=True, slots=True)
class Field:
    """A passage that describes the current entry and is not part of its rule text."""

    kind: Literal["flavour", "summary", "tag"]
    text: Text


Part = Block | Heading | Field


@dataclass(frozen=True, slots=True, order=True)
class Dropped:
    """A range of the source that is in no entry, and why."""

    start: int
    end: int
    reason: str

    @classmethod
    def of(cls, text: Text, reason: str) -> list["Dropped"]:
        return [cls(run.start, run.end, reason) for run in text.runs]


@dataclass
class Document:
    parts: list[Part] = field(default_factory=list)
    dropped: list[Dropped] = field(default_factory=list)
    level: int | None = None  # the rules' heading level, where the reader knows it
    rest: str | None = None  # the reason for all that is left, where that is most of the file
    # Data files need no segmenter, and hold more than text.
    entries: list[Entry] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    ragged_rows: list[Text] = field(default_factory=list)  # the first surplus cell of each
    books: dict[str, str] = field(default_factory=dict)

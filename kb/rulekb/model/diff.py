"""A diff as data. Every report is a view of it."""

from dataclasses import dataclass
from typing import Literal

from .edition import Edition
from .lineage import Lineage
from .rule import Rule

Status = Literal["edited", "rewritten", "added", "removed", "only-new", "only-old", "cosmetic", "unchanged"]
STANDS: tuple[Status, ...] = ("unchanged", "cosmetic")  # the rule's own text plays as it did
ValueKind = Literal[
    "number", "parameter", "tag", "unit", "comparison", "permission", "amount", "opposite", "reference", "cost", "field"
]


@dataclass(frozen=True, slots=True)
class Value:
    """One change that bears on play, quoted from the text. None is a side that lacks it."""

    old: str | None
    new: str | None
    kind: ValueKind
    before: str
    after: str
    field: str | None = None  # what it is a value of; None in plain prose

    @property
    def context(self) -> str:
        return f"{self.before.lstrip('…')}...{self.after.rstrip('…')}".strip()


@dataclass(frozen=True, slots=True)
class Phrase:
    """A stretch of two aligned sentences. An unchanged one may still differ cosmetically."""

    old: str
    new: str
    changed: bool
    has_value: bool = False


@dataclass(frozen=True, slots=True)
class Row:
    """A sentence and what became of it."""

    phrases: tuple[Phrase, ...]
    moved: bool = False
    is_heading: bool = False
    starts_paragraph: bool = False

    @property
    def changed(self) -> bool:
        return self.moved or any(phrase.changed for phrase in self.phrases)


@dataclass(frozen=True, slots=True)
class Indirect:
    """A chain of references from an unchanged rule to one that changed."""

    path: tuple[Rule, ...]
    status: Status


@dataclass(frozen=True, eq=False)
class Change:
    old: Rule | None
    new: Rule | None
    status: Status
    renamed: bool = False
    values: tuple[Value, ...] = ()
    lineage: Lineage | None = None
    indirect: tuple[Indirect, ...] = ()
    rows: tuple[Row, ...] = ()
    conflict_rows: tuple[Row, ...] = ()  # in errata, what changed in the rule's other texts

    @property
    def rule(self) -> Rule:
        """The new rule, or the old one if there is none."""
        rule = self.new or self.old
        assert rule
        return rule


@dataclass(frozen=True)
class Diff:
    old: Edition
    new: Edition
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class TextChange:
    """What became of one part of a rule: its text, or its fields."""

    status: Status
    values: tuple[Value, ...] = ()
    rows: tuple[Row, ...] = ()

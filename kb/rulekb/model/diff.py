"""A diff as data. Every report is a view of it."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from rulekb_ingest.model.source import Place

from .edition import Edition
from .lineage import Lineage
from .revision import Revision
from .rule import Rule

Status = Literal["edited", "rewritten", "added", "removed", "only-new", "only-old", "cosmetic", "unchanged"]
STANDS: tuple[Status, ...] = ("unchanged", "cosmetic")  # the rule's own text plays as it did
ValueKind = Literal[
    "number",
    "parameter",
    "tag",
    "unit",
    "comparison",
    "permission",
    "amount",
    "opposite",
    "reference",
    "cost",
    "field",
    "part",
    "sentence",
]


@dataclass(frozen=True)
class Value:
    """One change that bears on play, quoted from the text. None is a side that lacks it."""

    old: str | None
    new: str | None
    kind: ValueKind
    before: str
    after: str
    field: str | None = None  # what it is a value of; None in plain prose
    is_minor: bool = False  # a stray figure, or part of a sweeping change: kept out of the headline

    @property
    def context(self) -> str:
        return f"{self.before.lstrip('…')}...{self.after.rstrip('…')}".strip()


class Phrase(NamedTuple):
    """A stretch of two aligned sentences. An unchanged one may still differ cosmetically."""

    old: str
    new: str
    changed: bool
    has_value: bool = False
    is_sweeping: bool = False  # the same change was made throughout


@dataclass(frozen=True)
class Row:
    """A sentence and what became of it."""

    phrases: tuple[Phrase, ...]
    moved: bool = False
    is_heading: bool = False
    starts_paragraph: bool = False
    cells: tuple[tuple[Phrase, ...], ...] = ()  # of a table's row: the same phrases, by column
    is_clause_number: bool = False  # it heads the rows of a clause that changed
    was_at: int = 0  # its place in the old text, by which that can be put together again

    @property
    def stands_out(self) -> bool:
        """It has a change that is particular to its rule."""
        return self.moved or any(phrase.changed and not phrase.is_sweeping for phrase in self.phrases)

    @property
    def changed(self) -> bool:
        return self.moved or any(phrase.changed for phrase in self.phrases)


@dataclass(frozen=True)
class Passage:
    """A sentence of a rewritten rule, in stretches. True marks a term that its counterpart has too."""

    stretches: tuple[tuple[str, bool], ...]
    is_example: bool = False

    @property
    def text(self) -> str:
        return "".join(words for words, _ in self.stretches)


@dataclass(frozen=True)
class Point:
    """What two editions say of one matter. One side may say nothing."""

    old: tuple[Passage, ...]
    new: tuple[Passage, ...]


@dataclass(frozen=True)
class Sweep:
    """A term or a stock sentence that an edition swapped, dropped or brought in throughout."""

    old: str | None
    new: str | None
    rules: int


@dataclass(frozen=True)
class Indirect:
    """A chain of references from an unchanged rule to one that changed."""

    path: tuple[Rule, ...]
    status: Status


@dataclass(frozen=True)
class Renumbered:
    old: str
    new: str


@dataclass(frozen=True)
class ClauseChange:
    """What became of a clause. None is a side that lacks it."""

    old: str | None
    new: str | None
    status: Status
    values: tuple[Value, ...] = ()
    rows: tuple[Row, ...] = ()
    respelt: tuple[tuple[str, str], ...] = ()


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
    besides: tuple[tuple[str, tuple[Row, ...]], ...] = ()  # what changed outside its text, each under a heading
    respelt: tuple[tuple[str, str], ...] = ()  # of a cosmetic change: each old spelling beside the new
    only_flavour: bool = False  # nothing changed but its flavour
    flavour_is_marked: bool = False  # by the source, and not by a guess
    points: tuple[Point, ...] = ()  # if it was rewritten
    clauses: tuple[ClauseChange, ...] = ()  # each that it has now, and each that it lost for good
    nearest: tuple[Rule, ...] = ()  # if it has no sure counterpart: the plausible ones, best first
    note: str | None = None  # this and the next two are from the corrections
    is_first: bool = False
    is_folded: bool = False

    @property
    def headline(self) -> list[Value]:
        return [value for value in self.values if not value.is_minor]

    @property
    def changes_play(self) -> bool:
        """True unless it can be shown not to. Nothing that only folds the display has a say."""
        if self.lineage and (self.lineage.same_play or self.lineage.false_friend):
            return self.lineage.false_friend
        return self.status not in STANDS and not (self.only_flavour and self.flavour_is_marked)

    @property
    def text_stands(self) -> bool:
        return self.status in STANDS or self.only_flavour

    @property
    def changes_figures(self) -> bool:
        """Or permissions: it has a value that says more than that some words differ."""
        return self.changes_play and any(_is_telling(value) for value in self.values)

    @property
    def rank(self) -> tuple[int, ...]:
        """The lowest is the one that a returning player most needs to know."""
        is_false_friend = bool(self.lineage and self.lineage.false_friend)
        has_pair = any(value.old and value.new and _is_telling(value) for value in self.headline)
        stands_out = any(row.stands_out for row in self.rows)
        return tuple(
            not flag
            for flag in (self.is_first, is_false_friend, self.changes_play, has_pair, self.changes_figures, stands_out)
        )

    @property
    def rule(self) -> Rule:
        """The new rule, or the old one if there is none."""
        rule = self.new or self.old
        assert rule
        return rule

    @property
    def sides(self) -> list[Rule]:
        """The old rule and the new, as far as they exist."""
        return [rule for rule in (self.old, self.new) if rule]


def _is_telling(value: Value) -> bool:
    """A permission that changed throughout is minor in each rule, and still one."""
    return value.kind != "tag" and (
        not value.is_minor or (value.kind == "permission" and None not in (value.old, value.new))
    )


@dataclass(frozen=True)
class Difference:
    """A change to text that is no rule: an introduction, or furniture. None is a side that lacks it."""

    reason: str
    old: str | None
    new: str | None
    place: Place  # in the new source, if that has it
    title: str = ""
    rows: tuple[Row, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Diff:
    old: Edition
    new: Edition
    changes: tuple[Change, ...]
    sweeping: tuple[Sweep, ...] = ()
    renumbered: tuple[Renumbered, ...] = ()
    followed: tuple[Renumbered, ...] = ()  # one for each citation that changed only to follow its target
    revisions: tuple[Revision, Revision] | None = None  # unless it is between two editions as they stand
    introductions: tuple[Difference, ...] = ()
    outside: tuple[Difference, ...] = ()  # furniture, which no site may show
    uncompared: tuple[str, ...] = ()  # a sentence for each source that has only one side
    are_branches: bool = False  # neither edition descends from the other, so nothing was added or removed

    @property
    def is_errata(self) -> bool:
        return self.old is self.new

    def without_unchanged(self) -> "Diff":
        news = (c for c in self.changes if c.status != "unchanged" or c.renamed or c.indirect or c.note)
        return replace(self, changes=tuple(news))


@dataclass(frozen=True)
class TextChange:
    """What became of one part of a rule: its text, or its fields."""

    status: Status
    values: tuple[Value, ...] = ()
    rows: tuple[Row, ...] = ()
    points: tuple[Point, ...] = ()

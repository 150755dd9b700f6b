"""The public classes: plain values, copied from the stages' own records so that those are free to change.

`Lineage`, `Place` and `Value` hold nothing internal, and are public as they are.
"""

from dataclasses import dataclass, field

from rulekb.model.diff import Status, Value
from rulekb.model.finding import Severity
from rulekb.model.lineage import Lineage
from rulekb.model.rule import NamedBy
from rulekb_ingest.model.source import Place


@dataclass(frozen=True)
class Edition:
    id: str
    title: str
    complete: bool = False


@dataclass(frozen=True, eq=False)
class Rule:
    """One rule of one edition. Its `id` is `edition/slug`."""

    id: str
    edition: str
    name: str | None
    named_by: NamedBy | None
    parameter: str | None
    qualifier: str | None  # tells apart two rules that share a heading
    aliases: tuple[str, ...]
    formerly: tuple[str, ...]
    tags: tuple[str, ...]
    sources: tuple[Place, ...]
    url: str = field(repr=False)
    title: str = field(repr=False)  # the name as a heading shows it; an unnamed rule goes by its first words
    text: str = field(repr=False)  # its own words, without flavour, summary or sections
    flavour: str | None = field(repr=False)
    summary: str | None = field(repr=False)
    sections: tuple[tuple[str, str], ...] = field(repr=False)  # each one's name and text
    conflicts: tuple[str, ...] = field(repr=False)  # the other texts that the sources give under this name
    kind: str = "rule"
    owner: str | None = None  # the one unit that has it
    fields: tuple[tuple[str, str], ...] = field(default=(), repr=False)  # each one's name and value
    number: str | None = None
    clauses: tuple[tuple[str, str], ...] = field(default=(), repr=False)  # each one's number and text


@dataclass(frozen=True, eq=False)
class Reference:
    """Words in one rule that cite another."""

    source: str
    target: str | None  # for a broken reference, the rule in another edition, if there is one
    name: str
    text: str
    section: str | None
    value: str | None
    broken: bool
    place: Place = field(repr=False)
    number: str | None = None  # if it cites a rule or a clause by number


@dataclass(frozen=True)
class Finding:
    """Something wrong with a source or a correction."""

    code: str
    severity: Severity
    message: str
    place: Place
    rule: str | None = None
    name: str | None = None  # what in the rule it is about; for a reference, the cited name
    suggestion: str | None = None
    hint: str | None = None
    accepted: bool = False
    reason: str | None = None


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
    changes_play: bool = False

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
    renumbered: tuple[tuple[str, str], ...] = ()  # each old number beside its new one


@dataclass(frozen=True)
class Event:
    """What one revision did to a rule or a clause."""

    edition: str
    revision: str
    status: str
    name: str
    number: str | None
    values: tuple[Value, ...]

"""What the editions say: rules, the references between them, their lineage, and what is wrong."""

from dataclasses import dataclass, field
from typing import Literal

from rulekb_ingest.blocks import plain_text
from rulekb_ingest.entry import Entry
from rulekb_ingest.source import Place
from rulekb_ingest.text import Text

NamedBy = Literal["heading", "inferred", "curated"]
Severity = Literal["error", "warning", "note"]
Basis = Literal["name", "alias", "formerly", "text", "chain", "curated"]


@dataclass(frozen=True)
class User:
    """A unit, weapon or upgrade that has a rule."""

    name: str
    is_unit: bool
    value: str | None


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
    _entry: Entry = field(repr=False)
    _conflicts: tuple[Entry, ...] = field(default=(), repr=False)
    _replaced_names: tuple[str, ...] = field(default=(), repr=False)
    _old_ids: tuple[str, ...] = field(default=(), repr=False)
    # Without those of its chapter or catalogue. None if its file tags no rule, and so says nothing about them.
    _own_tags: tuple[str, ...] | None = field(default=None, repr=False)
    _books: tuple[str, ...] = field(default=(), repr=False)
    _users: tuple[User, ...] = field(default=(), repr=False)

    @property
    def url(self) -> str:
        return f"{self.id}.html"

    @property
    def title(self) -> str:
        """The name as a heading shows it. An unnamed rule goes by its first words."""
        if self.name is None:
            opening = str(next(self._entry.rule_passages(), "")).split()
            return f"Unnamed: {' '.join(opening[:12])}{'…' * (len(opening) > 12)}"
        return " ".join([self.name, *(f"({extra})" for extra in (self.parameter, self.qualifier) if extra)])

    @property
    def text(self) -> str:
        """The rule's own words as plain text, without flavour, summary or sections."""
        return plain_text(self._entry.body)

    @property
    def flavour(self) -> str | None:
        return str(self._entry.flavour) if self._entry.flavour else None

    @property
    def summary(self) -> str | None:
        return str(self._entry.summary) if self._entry.summary else None

    @property
    def sections(self) -> tuple[tuple[str, str], ...]:
        """Each section's name and plain text."""
        return tuple((str(section.heading), plain_text(section.body)) for section in self._entry.sections)

    @property
    def conflicts(self) -> tuple[str, ...]:
        """The other texts that the sources give under this name."""
        return tuple(entry.whole_text() for entry in self._conflicts)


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
    _passage: Text = field(repr=False)
    _start: int = field(repr=False)
    _candidates: tuple[str, ...] = field(default=(), repr=False)  # the rules that an ambiguous name could mean
    _explicit: bool = field(default=False, repr=False)  # cited as a rule, not only mentioned

    @property
    def place(self) -> Place:
        return self._passage.place(self._start)


@dataclass(frozen=True)
class Lineage:
    """Two rules of different editions that correspond. `old` is in the edition listed first."""

    old: str
    new: str
    basis: Basis
    note: str | None = None
    false_friend: bool = False
    debatable: bool = False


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
    _excerpt: tuple[str, str, str] = field(default=("", "", ""), repr=False)  # before, at and after the place
    _page: str | None = field(default=None, repr=False)  # the id of the written page that it is on

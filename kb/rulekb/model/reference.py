"""A reference: words in one rule that cite another."""

import dataclasses

from rulekb_ingest.model.source import Place
from rulekb_ingest.model.text import Text


@dataclasses.dataclass(frozen=True, eq=False)
class Reference:
    source: str
    target: str | None  # for a broken reference, the rule in another edition, if there is one
    name: str
    text: str
    section: str | None
    value: str | None
    broken: bool
    passage: Text = dataclasses.field(repr=False)
    start: int
    candidates: tuple[str, ...] = ()  # the rules that an ambiguous name could mean
    explicit: bool = False  # cited as a rule, not only mentioned
    field: str | None = None  # the field that lists it
    is_optional: bool = False  # a unit only may take it
    is_guess: bool = False  # it may be no more than words, or a known name with more after it
    number: str | None = None  # the rule or clause that it cites by number, as that is numbered
    clause: str | None = None  # the clause that it stands in, if it cites a number

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_in_passing(self) -> bool:
        """Only its name speaks for it, so it may be a plain word."""
        is_a_link = self.passage.run_at(self.start)[0].target
        return not (self.explicit or self.field or self.number or self.value or is_a_link)

    @property
    def place(self) -> Place:
        return self.passage.place(self.start)

    def overlaps(self, other: "Reference") -> bool:
        return self.passage is other.passage and self.start < other.end and other.start < self.end

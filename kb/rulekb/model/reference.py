"""A reference: words in one rule that cite another."""

from dataclasses import dataclass, field

from rulekb_ingest.model.source import Place
from rulekb_ingest.model.text import Text


@dataclass(frozen=True, eq=False)
class Reference:
    source: str
    target: str | None  # for a broken reference, the rule in another edition, if there is one
    name: str
    text: str
    section: str | None
    value: str | None
    broken: bool
    passage: Text = field(repr=False)
    start: int = field(repr=False)
    candidates: tuple[str, ...] = ()  # the rules that an ambiguous name could mean
    explicit: bool = False  # cited as a rule, not only mentioned

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def place(self) -> Place:
        return self.passage.place(self.start)

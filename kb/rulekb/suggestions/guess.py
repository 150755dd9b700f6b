"""One guess."""

from dataclasses import dataclass

from rulekb.model.rule import Rule

GUESSES_SHOWN = 5


@dataclass(frozen=True)
class Guess:
    """A name, or the id of a rule, with its evidence."""

    value: str
    score: float
    evidence: tuple[str, ...]


Suggestions = list[tuple[Rule, list[Guess]]]

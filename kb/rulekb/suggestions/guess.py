"""One guess."""

from dataclasses import dataclass
from typing import Literal

from rulekb.model.rule import Rule

GUESSES_SHOWN = 5
Strength = Literal["strong", "fair", "weak"]


@dataclass(frozen=True)
class Guess:
    """A name, or the id of a rule, with its evidence."""

    value: str
    score: float
    evidence: tuple[str, ...]
    strength: Strength = "weak"


Suggestions = list[tuple[Rule, list[Guess]]]

"""Follows an edition's numbers, and the citations of them, through all its earlier states."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rulekb.diffing.citing import Citing
from rulekb.language.cited_numbers import Numbers
from rulekb.lineage.clauses import Renumbering
from rulekb.lineage.within_edition import pair_within_edition
from rulekb.model.rule import Rule
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.blocks import Clause, passages
from rulekb_ingest.model.text import Text

Citer = Clause | Rule  # a rule cites in what is not a clause of it


class State(NamedTuple):
    label: str
    rules: Sequence[Rule]


class Fate(NamedTuple):
    """What became of the rule or clause that had a number."""

    label: str  # of the last state in which it had that number
    name: str | None
    now: str | None


class NumberTrail:
    """`states` are oldest first, and end with today's."""

    def __init__(self, states: Sequence[State], vocabulary: Vocabulary) -> None:
        self._states = states
        self._numbers = [Numbers(state.rules, vocabulary) for state in states]
        self._steps: list[Renumbering] = []
        self._left_behind: dict[Citer, dict[str, Fate]] = {}
        for position, (old, new) in enumerate(pairwise(states)):
            pairs = [(a, b) for a, b, _ in pair_within_edition(old.rules, new.rules, vocabulary)]
            self._steps.append(Renumbering(old.rules, new.rules, pairs))
            self._follow_citations(position, pairs)

    def fate(self, number: str) -> Fate | None:
        """Of a number that today's state lacks."""
        for position in reversed(range(len(self._steps))):
            if holder := self._numbers[position].find(number):
                now: str | None = number
                for step in self._steps[position:]:
                    now = now and step.now(now)
                return Fate(self._states[position].label, holder[0].name, now)
        return None

    def meant_by(self, citer: Citer, number: str) -> Fate | None:
        """What a citation led to before its target moved, if it stayed behind."""
        fate = self._left_behind.get(citer, {}).get(number)
        return fate if fate and fate.now != number else None

    def _follow_citations(self, position: int, pairs: list[tuple[Rule, Rule]]) -> None:
        step = self._steps[position]
        citing = Citing(self._numbers[position], self._numbers[position + 1], step)
        citers: list[tuple[Citer, Citer]] = [*pairs, *((a.clause, b.clause) for a, b in step.later.items())]
        earlier, self._left_behind = self._left_behind, {}
        for old, new in citers:
            fates = {}
            for found in citing.left_behind(_texts(old), _texts(new), new.number or ""):
                holder = citing.old.find(found.cited.number)
                fates[found.cited.number] = Fate(
                    self._states[position].label, holder and holder[0].name, found.target_now
                )
            # One that was astray already still means what it first did.
            for number, fate in earlier.get(old, {}).items():
                fates[number] = fate._replace(now=fate.now and step.now(fate.now))
            if fates:
                self._left_behind[new] = fates


def _texts(citer: Citer) -> Iterator[Text]:
    if isinstance(citer, Clause):
        return passages(citer.body)
    in_clauses = set(passages(citer.clauses))
    return (text for text in citer.entry.rule_passages() if text not in in_clauses)

"""Guesses what became of the rules that have no counterpart in a later edition."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from rulekb.diffing.compare import compare
from rulekb.graph.rules import RuleGraph
from rulekb.language.similarity import SimilarityIndex, stems
from rulekb.model.rule import Rule

from .guess import GUESSES_SHOWN, Guess, Suggestions

# Below this cosine, two rules share little more than the game's jargon.
_WEAKEST = 0.04
# A rule that already has a counterpart may also absorb another, but a free one is likelier.
_TAKEN_DISCOUNT = 0.8
# One that kept its text is hardly another's successor, so it is discounted this many times more.
_KEPT_DISCOUNTS = 2
# A rule that was split leaves two that are worded alike.
_SIBLING_WEIGHT = 0.3
# More are ranked than shown, since the discounts change their order.
_SHORTLIST = GUESSES_SHOWN * 4


@dataclass
class _Known:
    """What the lineage already says of two editions."""

    counterparts: dict[Rule, list[Rule]] = field(default_factory=lambda: defaultdict(list))
    settled: set[Rule] = field(default_factory=set)  # old rules that need no suggestion
    taken: set[Rule] = field(default_factory=set)  # new rules with a counterpart
    kept: set[Rule] = field(default_factory=set)  # those of them that kept their text

    def discount(self, new: Rule) -> float:
        return _TAKEN_DISCOUNT ** ((new in self.taken) + _KEPT_DISCOUNTS * (new in self.kept))


def suggest_successors(kb: RuleGraph, first: str, second: str) -> Suggestions:
    """For each old rule that has no counterpart, or only a namesake that was rewritten."""
    old, new = ([rule for rule in kb.rules_in(id_) if not rule.has_stats] for id_ in (first, second))
    known, index = _known(kb, old, second), SimilarityIndex(old, new)
    suggestions = [(rule, _guesses(rule, known, index)) for rule in old if rule not in known.settled]
    return sorted((pair for pair in suggestions if pair[1]), key=lambda pair: (-pair[1][0].score, pair[0].id))


def _known(kb: RuleGraph, old: Iterable[Rule], edition: str) -> _Known:
    known = _Known()
    for rule in old:
        for other, link in kb.counterparts(rule):
            if other.edition != edition:
                continue
            known.counterparts[rule].append(other)
            known.taken.add(other)
            change = None if link.basis == "text" else compare(rule, other, link, kb.vocabulary)
            if change is None or change.status != "rewritten":
                known.kept.add(other)
            if other in known.kept or (change and change.renamed):
                known.settled.add(rule)
    return known


def _guesses(rule: Rule, known: _Known, index: SimilarityIndex) -> list[Guess]:
    # Of a rewritten rule, look for what its namesake no longer says.
    near = index.nearest(rule, unlike=known.counterparts[rule], count=_SHORTLIST)
    for namesake in known.counterparts[rule]:
        near = {other: cosine + _SIBLING_WEIGHT * index.cosine(namesake, other) for other, cosine in near.items()}
    scores = {other: cosine * known.discount(other) for other, cosine in near.items() if cosine >= _WEAKEST}
    best = sorted(scores, key=lambda other: (-scores[other], other.id))[:GUESSES_SHOWN]
    return [Guess(other.id, scores[other], _why(rule, other, index, other in known.taken)) for other in best]


def _why(rule: Rule, other: Rule, index: SimilarityIndex, taken: bool) -> tuple[str, ...]:
    evidence = [f"both say: {', '.join(index.shared_words(rule, other))}"]
    if set(stems(rule.name or "")) & set(stems(other.name or "")) - {"of", "the", "and"}:
        evidence.append("their names share a word")
    return (*evidence, "it already has another counterpart") if taken else tuple(evidence)

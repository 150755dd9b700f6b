"""Guesses what became of the rules that have no counterpart in a later edition."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from itertools import chain

from rulekb.diffing.compare import Comparer
from rulekb.diffing.sweeps.survey import Context
from rulekb.diffing.values.finder import Cited
from rulekb.graph.rules import RuleGraph
from rulekb.language.names import split_qualifier
from rulekb.language.similarity import GLUE, SimilarityIndex, stems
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
# A strong suggestion has this cosine, and this many times that of the next.
_STRONG, _CLEAR_LEAD = 0.15, 1.3
_TELLING_WORDS = 5  # that both texts have
_VERY_STRONG, _FEW_WORDS = 0.3, 3
_MOST_OF_A_NAME = 0.66
# More are ranked than shown, since the discounts change their order.
_SHORTLIST = GUESSES_SHOWN * 4


@dataclass
class _Known:
    """What the lineage already says of two editions."""

    counterparts: dict[Rule, list[Rule]] = field(default_factory=lambda: defaultdict(list))
    settled: set[Rule] = field(default_factory=set)  # old rules that need no suggestion
    taken: set[Rule] = field(default_factory=set)  # new rules with a counterpart
    kept: set[Rule] = field(default_factory=set)  # those of them that kept their text
    unrelated: set[tuple[str, str]] = field(default_factory=set)

    def discount(self, new: Rule) -> float:
        return _TAKEN_DISCOUNT ** ((new in self.taken) + _KEPT_DISCOUNTS * (new in self.kept))


def suggest_successors(
    kb: RuleGraph, first: str, second: str, unrelated: Collection[tuple[str, str]] = ()
) -> Suggestions:
    """For each old rule that has no counterpart, or only a namesake that was rewritten."""
    old, new = ([rule for rule in kb.rules_in(id_) if not rule.has_stats] for id_ in (first, second))
    known, index = _known(kb, old, second), SimilarityIndex(old, new)
    known.unrelated = {*unrelated, *((b, a) for a, b in unrelated)}
    guessed = {rule: _guesses(rule, known, index) for rule in old if rule not in known.settled}
    best_claim: dict[str, float] = defaultdict(float)
    for guess in chain.from_iterable(guessed.values()):
        best_claim[guess.value] = max(best_claim[guess.value], guess.score)
    suggestions = [(rule, _rated(rule, guesses, best_claim, known, kb, index)) for rule, guesses in guessed.items()]
    suggestions = _with_nearest(dict(suggestions), kb, first, second)
    return sorted((pair for pair in suggestions if pair[1]), key=lambda pair: (-pair[1][0].score, pair[0].id))


def _with_nearest(found: dict[Rule, list[Guess]], kb: RuleGraph, first: str, second: str) -> Suggestions:
    """The candidates that pairing found plausible, and that a diff names, are always among them."""
    near: dict[Rule, list[Guess]] = defaultdict(list)
    for own in kb.paired.nearest:
        rule = kb.by_id[own.rule]
        if (rule.edition, kb.by_id[own.other].edition) == (first, second):
            near[rule].append(Guess(own.other, own.score, own.why, "weak" if near[rule] else "fair"))
    for rule, guesses in near.items():
        by_words = found.get(rule, [])
        others = [guess for guess in guesses if all(guess.value != own.value for own in by_words)]
        room = GUESSES_SHOWN - len(others)
        found[rule] = [*by_words[:room], *(replace(guess, strength="weak") for guess in others)] if by_words else others
    return list(found.items())


def _known(kb: RuleGraph, old: Iterable[Rule], edition: str) -> _Known:
    known, comparer = _Known(), Comparer(Context(kb.vocabulary))
    for rule in old:
        for other, link in kb.counterparts(rule):
            if other.edition != edition:
                continue
            known.counterparts[rule].append(other)
            known.taken.add(other)
            change = None if link.basis == "text" else comparer.compare(rule, other, link, Cited())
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
    near = {other: cosine for other, cosine in near.items() if (rule.id, other.id) not in known.unrelated}
    scores = {other: cosine * known.discount(other) for other, cosine in near.items() if cosine >= _WEAKEST}
    best = sorted(scores, key=lambda other: (-scores[other], other.id))[:GUESSES_SHOWN]
    return [Guess(other.id, scores[other], _why(rule, other, index, other in known.taken)) for other in best]


def _rated(
    rule: Rule, guesses: list[Guess], best_claim: dict[str, float], known: _Known, kb: RuleGraph, index: SimilarityIndex
) -> list[Guess]:
    """Only the first can be more than weak: if both rules are free, and each is the other's best match."""
    if not guesses:
        return []
    first, runner_up = guesses[0], guesses[1].score if guesses[1:] else 0.0
    other = kb.by_id[first.value]
    if known.counterparts[rule] or other in known.taken or first.score < best_claim[first.value]:
        return guesses
    is_of_another_faction = (
        rule.listing.factions and other.listing.factions and not _faction_words(rule) & _faction_words(other)
    )
    stands_out = first.score >= _STRONG and first.score >= runner_up * _CLEAR_LEAD and not is_of_another_faction
    # A score that rests on one word of two longer names, such as "Aegis", is mostly chance.
    old_name, new_name = _name_words(rule), _name_words(other)
    shared = len(old_name & new_name)
    words_needed = _FEW_WORDS if first.score >= _VERY_STRONG else _TELLING_WORDS
    rests_on_text = not shared and len(index.shared_words(rule, other)) >= words_needed
    keeps_its_name = shared >= max(len(old_name), len(new_name), 1) * _MOST_OF_A_NAME
    is_strong = stands_out and (rests_on_text or keeps_its_name)
    return [replace(first, strength="strong" if is_strong else "fair"), *guesses[1:]]


def _name_words(rule: Rule) -> set[str]:
    """Without a sort that stands before it, as in "Gambit: Feint"."""
    return set(stems(split_qualifier(rule.name or "")[0].rpartition(": ")[2])) - GLUE


def _faction_words(rule: Rule) -> set[str]:
    return set(stems(" ".join(rule.listing.factions)))


def _why(rule: Rule, other: Rule, index: SimilarityIndex, taken: bool) -> tuple[str, ...]:
    evidence = [f"both say: {', '.join(index.shared_words(rule, other))}"]
    if set(stems(rule.name or "")) & set(stems(other.name or "")) - {"of", "the", "and"}:
        evidence.append("their names share a word")
    return (*evidence, "it already has another counterpart") if taken else tuple(evidence)

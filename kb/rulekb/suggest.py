"""Guesses for a person to confirm: names for unnamed entries, and successors. None is ever published as fact."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from .diffing.compare import compare
from .knowledge import KnowledgeBase
from .model import Rule
from .names import fold, nearest_name, sort_key
from .similarity import SimilarityIndex, stems

_SHOWN = 5
# Below this cosine, two rules share little more than the game's jargon.
_WEAKEST = 0.04
# A rule that already has a counterpart may also absorb another, but a free one is likelier.
_TAKEN_DISCOUNT = 0.8
_SIBLING_WEIGHT = 0.3
_ALIKE = 0.1
# A name needs its slot and one good clue, or two clues, to be worth pasting.
CONVINCING = 0.55
_TITLE = re.compile(r"(?<=[a-z,] )[A-Z][\w’'-]+(?: [A-Z][\w’'-]+){0,2}")


@dataclass(frozen=True)
class Guess:
    """A name, or the id of a rule, with its evidence."""

    value: str
    score: float
    evidence: tuple[str, ...]


def suggest_successors(kb: KnowledgeBase, first: str, second: str) -> list[tuple[Rule, list[Guess]]]:
    """For each old rule that has no counterpart, or only a namesake that was rewritten."""
    old, new = kb.rules_in(first), kb.rules_in(second)
    counterparts: dict[Rule, list[Rule]] = defaultdict(list)
    settled, taken, kept = set(), set(), set()
    for rule in old:
        for other, link in kb.counterparts(rule):
            if other.edition == second:
                counterparts[rule].append(other)
                taken.add(other)
                change = None if link.basis == "text" else compare(rule, other, link)
                # A rule that kept its text is its own successor, and hardly another's.
                if change is None or change.status != "rewritten":
                    kept.add(other)
                if other in kept or (change and change.renamed):
                    settled.add(rule)
    index = SimilarityIndex(old, new)
    suggestions = []
    for rule in old:
        if rule in settled:
            continue
        # Of a rewritten rule, look for what its namesake no longer says.
        near = index.nearest(rule, unlike=counterparts[rule], count=_SHOWN * 4)
        for namesake in counterparts[rule]:
            # A rule that was split leaves two that are worded alike.
            near = {other: cosine + _SIBLING_WEIGHT * index.cosine(namesake, other) for other, cosine in near.items()}
        guesses = [
            (cosine * _TAKEN_DISCOUNT ** ((other in taken) + 2 * (other in kept)), other)
            for other, cosine in near.items()
            if cosine >= _WEAKEST
        ]
        guesses.sort(key=lambda guess: (-guess[0], guess[1].id))
        best = [Guess(other.id, score, _why(rule, other, index, other in taken)) for score, other in guesses[:_SHOWN]]
        if best:
            suggestions.append((rule, best))
    return sorted(suggestions, key=lambda pair: (-pair[1][0].score, pair[0].id))


def _why(rule: Rule, other: Rule, index: SimilarityIndex, taken: bool) -> tuple[str, ...]:
    evidence = [f"both say: {', '.join(index.shared_words(rule, other))}"]
    if set(stems(rule.name or "")) & set(stems(other.name or "")) - {"of", "the", "and"}:
        evidence.append("their names share a word")
    return (*evidence, "it already has another counterpart") if taken else tuple(evidence)


def suggest_names(kb: KnowledgeBase, editions: list[str]) -> list[tuple[Rule, list[Guess]]]:
    suggestions = []
    for edition in editions:
        own = kb.rules_in(edition)
        unnamed = [rule for rule in own if rule.name is None]
        if unnamed:
            namer = _Namer(kb, edition, unnamed)
            suggestions += [(rule, namer.guesses(rule)) for rule in sorted(unnamed, key=lambda rule: rule.sources[0])]
    return suggestions


class _Namer:
    def __init__(self, kb: KnowledgeBase, edition: str, unnamed: list[Rule]) -> None:
        own = kb.rules_in(edition)
        self._taken = {fold(name) for rule in own for name in (rule.name, *rule.aliases) if name}
        self._foreign = [r for r in kb.rules if r.edition != edition and r.name and fold(r.name) not in self._taken]
        self._index = SimilarityIndex(unnamed, self._foreign)
        names = [rule.name for rule in own if rule.name]
        broken = [reference for rule in own for reference in kb.references_from(rule) if reference.broken]
        self._broken = [reference for reference in broken if not nearest_name(reference.name, names)]
        self._in_file_order = sorted(own, key=lambda rule: rule.sources[0])
        self._titles = Counter(
            title for rule in own for title in set(map(fold, _TITLE.findall(rule._entry.running_text())))
        )

    def guesses(self, rule: Rule) -> list[Guess]:
        clues: list[tuple[str, float, str]] = []
        slot = self._slot(rule)
        near = self._index.nearest(rule)
        for other in self._foreign if slot else near:
            cosine = self._index.cosine(rule, other) if other in near or _fits(other.name or "", slot) else 0
            if cosine >= _ALIKE:
                clues.append((other.name or "", 2 * cosine, f"{other.id} reads alike ({cosine:.0%})"))
        for reference in self._broken:
            if reference.source == rule.id:
                clues.append((reference.name, 0.4, "its own text cites this name"))
            else:
                clues.append(
                    (reference.name, 0.3 if slot else 0.05, f"{reference.source} cites it, and no rule has it")
                )
        for title, count in Counter(_TITLE.findall(rule._entry.running_text())).items():
            if self._titles[fold(title)] == 1 and fold(title) not in self._taken:
                clues.append((title, min(count, 5) * 0.15, f"only this entry uses the term ({count} times)"))
        grouped: dict[str, dict[str, tuple[str, float]]] = {}
        for name, weight, why in clues:
            grouped.setdefault(fold(name), {}).setdefault(why, (name, weight))
        guesses = []
        for found in grouped.values():
            name, score, evidence = next(iter(found.values()))[0], sum(w for _, w in found.values()), tuple(found)
            if slot and _fits(name, slot):
                score, evidence = (
                    score + 0.3,
                    (*evidence, f"it fits between {slot[0] or 'the top'} and {slot[1] or 'the end'}"),
                )
            elif slot:
                score /= 3
            guesses.append(Guess(name, score, evidence))
        return sorted((g for g in guesses if g.score >= 0.2), key=lambda guess: (-guess.score, guess.value))[:_SHOWN]

    def _slot(self, rule: Rule) -> tuple[str, str] | None:
        """The names above and below the entry, if its file is in A-Z order."""
        place = rule.sources[0]
        named = [other for other in self._in_file_order if other.name and other.sources[0].file == place.file]
        keys = [sort_key(other.name or "") for other in named]
        if len(keys) < 3 or sum(a <= b for a, b in pairwise(keys)) < 0.85 * (len(keys) - 1):
            return None
        above = [other.name or "" for other in named if other.sources[0] < place]
        return above[-1] if above else "", next((o.name or "" for o in named if o.sources[0] > place), "")


def _fits(name: str, slot: tuple[str, str] | None) -> bool:
    return bool(slot and sort_key(slot[0]) <= sort_key(name) and (not slot[1] or sort_key(name) <= sort_key(slot[1])))

"""Guesses names for the entries that have none."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from rulekb.graph.rules import RuleGraph
from rulekb.language.names import fold, nearest_name, sort_key
from rulekb.language.similarity import SimilarityIndex
from rulekb.model.rule import Rule
from rulekb_ingest.model.entry import RULE

from .guess import GUESSES_SHOWN, Guess, Suggestions

# A name needs its slot and one good clue, or two clues, to be worth pasting. With less than a weak clue it is hidden.
CONVINCING = 0.55
_WEAKEST = 0.2
# What each clue is worth. A rule of another edition counts from this cosine, by this much of it.
_ALIKE, _PER_COSINE = 0.1, 2
_CITES_ITSELF = 0.4
_MISSING_IN_SLOT, _MISSING_ANYWHERE = 0.3, 0.05
_PER_USE_OF_OWN_TERM, _MOST_USES = 0.15, 5
_FITS_SLOT = 0.3
_MISFIT_DIVISOR = 3
# A file is in A-Z order if it has a few names, and this share of them follow each other so.
_FEWEST_SORTED, _SORTED_SHARE = 3, 0.85
_TITLE = re.compile(r"(?<=[a-z,] )[A-Z][\w’'-]+(?: [A-Z][\w’'-]+){0,2}")
_Slot = tuple[str, str]  # the names above and below an entry


class _Clue(NamedTuple):
    name: str
    weight: float
    why: str


def suggest_names(kb: RuleGraph, editions: list[str]) -> Suggestions:
    suggestions = []
    for edition in editions:
        own = [rule for rule in kb.rules_in(edition) if rule.kind == RULE]
        unnamed = [rule for rule in own if rule.name is None]
        if unnamed:
            namer = _Namer(kb, edition, unnamed)
            suggestions += [(rule, namer.guesses(rule)) for rule in sorted(unnamed, key=lambda rule: rule.sources[0])]
    return suggestions


class _Namer:
    def __init__(self, kb: RuleGraph, edition: str, unnamed: list[Rule]) -> None:
        own = [rule for rule in kb.rules_in(edition) if rule.kind == RULE]
        self._taken = {fold(name) for rule in own for name in (rule.name, *rule.aliases) if name}
        self._foreign = [
            r
            for r in kb.rules
            if r.edition != edition and r.kind == RULE and r.name and fold(r.name) not in self._taken
        ]
        self._index = SimilarityIndex(unnamed, self._foreign)
        names = [rule.name for rule in own if rule.name]
        broken = [reference for rule in own for reference in kb.references_from(rule) if reference.broken]
        self._broken = [reference for reference in broken if not nearest_name(reference.name, names)]
        self._in_file_order = sorted(own, key=lambda rule: rule.sources[0])
        self._titles = Counter(
            title for rule in own for title in set(map(fold, _TITLE.findall(rule.entry.running_text())))
        )

    def guesses(self, rule: Rule) -> list[Guess]:
        slot = self._slot(rule)
        by_name: dict[str, dict[str, _Clue]] = defaultdict(dict)
        for clue in chain(self._like_rules(rule, slot), self._missing_names(rule, slot), self._own_terms(rule)):
            by_name[fold(clue.name)].setdefault(clue.why, clue)
        guesses = [_guess(list(clues.values()), slot) for clues in by_name.values()]
        ranked = sorted(guesses, key=lambda guess: (-guess.score, guess.value))
        return [guess for guess in ranked if guess.score >= _WEAKEST][:GUESSES_SHOWN]

    def _like_rules(self, rule: Rule, slot: _Slot | None) -> Iterator[_Clue]:
        near = self._index.nearest(rule)
        for other in self._foreign if slot else near:
            cosine = self._index.cosine(rule, other) if other in near or _fits(other.name or "", slot) else 0
            if cosine >= _ALIKE:
                yield _Clue(other.name or "", _PER_COSINE * cosine, f"{other.id} reads alike ({cosine:.0%})")

    def _missing_names(self, rule: Rule, slot: _Slot | None) -> Iterator[_Clue]:
        for reference in self._broken:
            if reference.source == rule.id:
                yield _Clue(reference.name, _CITES_ITSELF, "its own text cites this name")
            else:
                weight = _MISSING_IN_SLOT if slot else _MISSING_ANYWHERE
                yield _Clue(reference.name, weight, f"{reference.source} cites it, and no rule has it")

    def _own_terms(self, rule: Rule) -> Iterator[_Clue]:
        for title, count in Counter(_TITLE.findall(rule.entry.running_text())).items():
            if self._titles[fold(title)] == 1 and fold(title) not in self._taken:
                weight = min(count, _MOST_USES) * _PER_USE_OF_OWN_TERM
                yield _Clue(title, weight, f"only this entry uses the term ({count} times)")

    def _slot(self, rule: Rule) -> _Slot | None:
        """The names above and below the entry, if its file is in A-Z order."""
        place = rule.sources[0]
        named = [other for other in self._in_file_order if other.name and other.sources[0].file == place.file]
        keys = [sort_key(other.name or "") for other in named]
        if len(keys) < _FEWEST_SORTED or sum(a <= b for a, b in pairwise(keys)) < _SORTED_SHARE * (len(keys) - 1):
            return None
        above = [other.name or "" for other in named if other.sources[0] < place]
        return above[-1] if above else "", next((o.name or "" for o in named if o.sources[0] > place), "")


def _fits(name: str, slot: _Slot | None) -> bool:
    return bool(slot and sort_key(slot[0]) <= sort_key(name) and (not slot[1] or sort_key(name) <= sort_key(slot[1])))


def _guess(clues: list[_Clue], slot: _Slot | None) -> Guess:
    name, score, evidence = clues[0].name, sum(clue.weight for clue in clues), tuple(clue.why for clue in clues)
    if not slot:
        return Guess(name, score, evidence)
    if not _fits(name, slot):
        return Guess(name, score / _MISFIT_DIVISOR, evidence)
    between = f"it fits between {slot[0] or 'the top'} and {slot[1] or 'the end'}"
    return Guess(name, score + _FITS_SLOT, (*evidence, between))

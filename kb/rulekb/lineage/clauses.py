"""Follows clauses from one state of a book to the next, wherever they moved to and whatever their numbers are."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

from rulekb.model.lineage import Lineage
from rulekb.model.rule import Rule
from rulekb_ingest.evidence.numbers import Key, number_key
from rulekb_ingest.model.blocks import Block, Clause, passages

_CITED_NUMBER = re.compile(r"\d(?:\d*(?:[.-]\d+)+[a-z]{0,2}\b(?:–\w+)?|(?:(?<=rule \d)|(?<=section \d))\d*)")
_PUNCTUATION = str.maketrans("", "", ".,;:!?'‘’\"“”()")
# How alike the words of two clauses must be: in the same rule, anywhere else, and alone between the same neighbours.
_IN_ITS_RULE, _ELSEWHERE, _IN_ITS_PLACE = 0.55, 0.72, 0.3
# Shorter clauses of different rules are alike by their pattern: "Burrow is a static ability."
_FEWEST_WORDS_ELSEWHERE = 14
_FEWEST_IF_CLOSE, _CLOSE = 8, 0.87  # then one word at most differs
_CANDIDATES = 5  # more than one, since the closest may be taken or in the wrong rule


@dataclass(frozen=True, eq=False)
class Placed:
    """A clause in its rule."""

    rule: Rule
    clause: Clause

    @cached_property
    def wording(self) -> str:
        return _wording(self.clause.body)

    @cached_property
    def opening(self) -> list[str]:
        """Without its examples, which come and go."""
        return _wording(self.clause.body[:1]).split()


def _wording(blocks: Iterable[Block]) -> str:
    return _without_numbers(" ".join([text.plain for text in passages(blocks)]))


@lru_cache(maxsize=1 << 13)
def _without_numbers(text: str) -> str:
    """The numbers that it cites do not count, since they move too."""
    return " ".join(_CITED_NUMBER.sub("", text.lower()).translate(_PUNCTUATION).split())


def _placed(rules: Iterable[Rule]) -> list[Placed]:
    in_order = sorted((rule for rule in rules if rule.clauses), key=lambda rule: rule.entry.place)
    return [Placed(rule, clause) for rule in in_order for clause in rule.clauses]


def _same_words(old: Iterable[Placed], new: Iterable[Placed]) -> Iterator[tuple[list[Placed], list[Placed]]]:
    groups: dict[str, tuple[list[Placed], list[Placed]]] = defaultdict(lambda: ([], []))
    for side, clauses in enumerate((old, new)):
        for placed in clauses:
            groups[placed.wording][side].append(placed)
    return (group for group in groups.values() if all(group))


def pair_by_clauses(old: Sequence[Rule], new: Sequence[Rule]) -> Iterator[Lineage]:
    """A rule was renamed if most clauses of it and of another are the same."""
    twins = (pair for pair in _same_words(_placed(old), _placed(new)) if len(pair[0]) == len(pair[1]) == 1)
    shared = Counter((left[0].rule, right[0].rule) for left, right in twins)
    for (a, b), count in shared.items():
        if count * 2 > max(len(a.clauses), len(b.clauses)):
            yield Lineage(a.id, b.id, "text")


class Renumbering:
    """What became of each number. `pairs` are the rules that correspond."""

    def __init__(self, old: Sequence[Rule], new: Sequence[Rule], pairs: Iterable[tuple[Rule, Rule]]) -> None:
        self._rule_pairs = dict.fromkeys(pairs)
        self._old, self._new = _placed(old), _placed(new)
        self.old_by_rule, self.new_by_rule = _by_rule(self._old), _by_rule(self._new)
        self.later: dict[Placed, Placed] = {}
        self.earlier: dict[Placed, Placed] = {}
        self._pair_same_words()
        self._pair_alike()
        self._pair_in_place()

    @cached_property
    def moves(self) -> list[tuple[str, str]]:
        """Every number that lives on, old beside new, in the old order."""
        found = [(a.clause.number, b.clause.number) for a, b in self.later.items()]
        for a, b in self._rule_pairs:
            sections = {str(section.heading): section.number for section in b.entry.sections}
            numbers = [(a.number, b.number), *((s.number, sections.get(str(s.heading))) for s in a.entry.sections)]
            found += [(before, after) for before, after in numbers if before and after]
        return sorted(dict.fromkeys(found), key=lambda move: number_key(move[0]))

    @cached_property
    def _now(self) -> dict[Key, str]:
        return {number_key(old): new for old, new in self.moves}

    @cached_property
    def _then(self) -> dict[Key, str]:
        return {number_key(new): old for old, new in self.moves}

    def now(self, number: str) -> str | None:
        return self._now.get(number_key(number))

    def then(self, number: str) -> str | None:
        return self._then.get(number_key(number))

    def _join(self, a: Placed, b: Placed) -> None:
        if a not in self.later and b not in self.earlier:
            self.later[a], self.earlier[b] = b, a

    def _in_one_rule(self, a: Placed, b: Placed) -> bool:
        return (a.rule, b.rule) in self._rule_pairs

    def _pair_same_words(self) -> None:
        for left, right in _same_words(self._old, self._new):
            is_sole = len(left) == len(right) == 1
            waiting: dict[Rule, list[Placed]] = defaultdict(list)
            for b in right:
                waiting[b.rule].append(b)
            for a in left:
                free = (own for own in waiting.values() if own and (is_sole or self._in_one_rule(a, own[0])))
                if own_rule := next(free, None):
                    self._join(a, own_rule.pop(0))

    def _pair_alike(self) -> None:
        from rapidfuzz import process
        from rapidfuzz.distance import Indel

        left, right = [a for a in self._old if a not in self.later], [b for b in self._new if b not in self.earlier]
        openings = [b.opening for b in right]
        scored = []
        for a in left:
            near = process.extract(
                a.opening, openings, scorer=Indel.normalized_similarity, limit=_CANDIDATES, score_cutoff=_IN_ITS_PLACE
            )
            for _, likeness, position in near:
                b = right[position]
                length = min(len(a.opening), len(b.opening))
                is_long = length >= _FEWEST_WORDS_ELSEWHERE or (length >= _FEWEST_IF_CLOSE and likeness >= _CLOSE)
                if self._in_one_rule(a, b) and likeness >= _IN_ITS_RULE:
                    # Both kinds are ranked by how far they clear their own bar.
                    scored.append((likeness + _ELSEWHERE - _IN_ITS_RULE, a, b))
                elif is_long and likeness >= _ELSEWHERE:
                    scored.append((likeness, a, b))
        for _, a, b in sorted(scored, key=lambda found: -found[0]):
            self._join(a, b)

    def _pair_in_place(self) -> None:
        """As many were reworded as were there, between the same two neighbours or the ends of their rule."""
        from rapidfuzz.distance import Indel

        for old_rule, new_rule in self._rule_pairs:
            own, other = self.old_by_rule.get(old_rule, []), self.new_by_rule.get(new_rule, [])
            position = {b: index for index, b in enumerate(other)}
            stayed = [(i, position[self.later[a]]) for i, a in enumerate(own) if self.later.get(a) in position]
            for (i, j), (next_i, next_j) in pairwise([(-1, -1), *stayed, (len(own), len(other))]):
                left = [a for a in own[i + 1 : next_i] if a not in self.later]
                right = [b for b in other[j + 1 : next_j] if b not in self.earlier]
                for a, b in zip(left, right, strict=True) if len(left) == len(right) else ():
                    if Indel.normalized_similarity(a.opening, b.opening) >= _IN_ITS_PLACE:
                        self._join(a, b)


def _by_rule(clauses: list[Placed]) -> dict[Rule, list[Placed]]:
    found: dict[Rule, list[Placed]] = defaultdict(list)
    for placed in clauses:
        found[placed.rule].append(placed)
    return found

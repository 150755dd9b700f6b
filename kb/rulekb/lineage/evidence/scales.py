"""Weighs what speaks for two subjects being one. The pairs that are known so far are part of the evidence."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, product

from rulekb.language.similarity import SimilarityIndex
from rulekb.lineage.factions import Factions, faction_sign
from rulekb.model.rule import Rule

from .likeness import Names, Rarity, Words
from .subjects import Sort, Subject

# Beside a name, which weighs 1.
_WEIGHTS: dict[Sort, dict[str, float]] = {
    "unit": {"faction": 0.15, "has": 0.45, "stats": 0.15, "role": 0.05},
    "model": {"faction": 0.15, "bearers": 0.3, "stats": 0.3},
    "gear": {"faction": 0.1, "bearers": 0.45, "stats": 0.2, "has": 0.1},
    "text": {"faction": 0.1, "bearers": 0.3, "text": 1.3},
}
_SAID = {
    "faction": "the same faction",
    "has": "much the same equipment and rules",
    "bearers": "the same entries have or cite it",
    "stats": "like stats",
    "role": "the same role",
    "text": "like words",
}
_WORTH_SAYING = {"text": 0.15, "stats": 0.6}
_COMMONEST_WORD = 120  # that still draws up candidates
_PART_OF_A_NAME = 0.25
_FEW_BEARERS = _NEAREST_TEXTS = 3
_FIELDS_AGREE = 0.4  # two fields are one if they have the same figure in this share of the known pairs
_FIGURE = re.compile(r"[+-]?\d+")
_ROLE = "Role"


@dataclass(frozen=True)
class Weighed:
    old: Subject
    new: Subject
    score: float
    signs: Mapping[str, float]  # each from 0 to 1, and a faction's below 0 if it speaks against

    @property
    def why(self) -> tuple[str, ...]:
        name = self.signs["name"]
        named = ["nearly the same name"] if name >= 0.75 else ["part of its name"] if name >= _PART_OF_A_NAME else []
        return (
            *named,
            *(said for sign, said in _SAID.items() if self.signs.get(sign, 0) >= _WORTH_SAYING.get(sign, 0.4)),
        )


class Scales:
    """For the subjects of one sort."""

    def __init__(
        self,
        old: Sequence[Subject],
        new: Sequence[Subject],
        later: Mapping[Subject, Sequence[Subject]],
        factions: Factions,
    ) -> None:
        self.old, self.new, self._later, self._factions = old, new, later, factions
        self.names = Names([own.words for own in old], [own.words for own in new])
        self._with_word: dict[str, list[Subject]] = defaultdict(list)
        for subject in new:
            for word in (*subject.words, "".join(subject.words)):
                self._with_word[word].append(subject)
        self._figures, self._named_alike = cache(_figures), cache(self.names.likeness)
        self._alike = cache(self._alike_in_words)
        self._named: tuple[dict[Words, list[Subject]], ...] = (defaultdict(list), defaultdict(list))
        for named, side in zip(self._named, (old, new), strict=True):
            for subject in side:
                named[subject.words].append(subject)
        self.learn()

    def learn(self) -> None:
        """From the pairs that are known by now."""
        both = [*self.old, *self.new]
        self._has = {own: self._as_now(own.has) | {word for held in own.has for word in held.words} for own in both}
        self._bearers = {own: self._as_now(own.bearers) for own in both}
        self._rarity = Rarity(self._has.values()), Rarity(self._bearers.values())
        self._borne_by: dict[Hashable, list[Subject]] = defaultdict(list)
        for subject in self.new:
            for bearer in subject.bearers if len(subject.bearers) <= _FEW_BEARERS else ():
                self._borne_by[bearer].append(subject)
        known = ((a, b) for a in self.old for b in self._later.get(a, ()))
        self._same_fields = self._fields_that_agree((a.lines[0], b.lines[0]) for a, b in known)

    def candidates(self, old: Subject) -> Iterable[Subject]:
        """Those that share part of its name, much of its text, one of its few bearers, or something that few have."""
        bearers = (now for bearer in old.bearers for now in self._later.get(bearer, ()))
        borne = [self._borne_by.get(now, []) for now in bearers] if len(old.bearers) <= _FEW_BEARERS else []
        held = (now for own in old.has for now in self._later.get(own, ()) if len(now.bearers) <= _FEW_BEARERS)
        holding = [bearer for own in held for bearer in own.bearers if bearer.sort == old.sort == "unit"]
        return dict.fromkeys(chain(self._alike(old), *borne, holding))

    def _alike_in_words(self, old: Subject) -> list[Subject]:
        words = [other for word in old.words for other in self.names.spellings[word]]
        lists = (self._with_word.get(word, []) for word in (*words, "".join(old.words)))
        sharing = dict.fromkeys(chain.from_iterable(found for found in lists if len(found) <= _COMMONEST_WORD))
        named = [new for new in sharing if self._named_alike(old.words, new.words) >= _PART_OF_A_NAME]
        worded = self._texts.shortlist(old.first, _NEAREST_TEXTS) if old.sort == "text" else ()
        return [*named, *map(self._by_rule.__getitem__, worded)]

    def had_its_name(self, new: Subject) -> bool:
        """Whether something in the old edition did, that its faction could have."""
        return any(self._by_faction(old, new) >= 0 for old in self._named[0].get(new.words, ()))

    def has_its_name(self, old: Subject) -> bool:
        return any(self._by_faction(old, new) >= 0 for new in self._named[1].get(old.words, ()))

    def weigh(self, old: Subject, new: Subject) -> Weighed:
        weights = _WEIGHTS[old.sort]
        signs = {sign: getattr(self, f"_by_{sign}")(old, new) for sign in weights}
        name = self._named_alike(old.words, new.words)
        score = name + sum(weights[sign] * value for sign, value in signs.items())
        return Weighed(old, new, score, {"name": name, **signs})

    def like_figures(self, old: Rule, new: Rule) -> float:
        before, after = self._figures(old), self._figures(new)
        same = [before[a] == after[b] for a, b in self._same_fields if a in before and b in after]
        return sum(same) / len(same) if same else 0.0

    def _by_faction(self, old: Subject, new: Subject) -> float:
        return faction_sign(old.first, new.first, self._factions)

    def _by_has(self, old: Subject, new: Subject) -> float:
        return self._rarity[0].overlap(self._has[old], self._has[new])

    def _by_bearers(self, old: Subject, new: Subject) -> float:
        return self._rarity[1].overlap(self._bearers[old], self._bearers[new])

    def _by_stats(self, old: Subject, new: Subject) -> float:
        return max(self.like_figures(a, b) for a, b in product(old.lines, new.lines))

    def _by_role(self, old: Subject, new: Subject) -> float:
        before, after = ([str(own.value) for own in side.first.fields if own.name == _ROLE] for side in (old, new))
        return float(bool(before) and before == after)

    def _by_text(self, old: Subject, new: Subject) -> float:
        return self._texts.cosine(old.first, new.first)

    @cached_property
    def _texts(self) -> SimilarityIndex:
        return SimilarityIndex([own.first for own in self.old], list(self._by_rule), with_names=False)

    @cached_property
    def _by_rule(self) -> dict[Rule, Subject]:
        return {own.first: own for own in self.new}

    def _as_now(self, subjects: Iterable[Subject]) -> frozenset[Hashable]:
        return frozenset(now for own in subjects for now in self._later.get(own) or (own,))

    def _fields_that_agree(self, pairs: Iterable[tuple[Rule, Rule]]) -> list[tuple[str, str]]:
        """An edition may rename its characteristics, and most figures stay. Failing that, names decide."""
        agreeing: Counter[tuple[str, str]] = Counter()
        seen: Counter[str] = Counter()
        for before, after in ((self._figures(a), self._figures(b)) for a, b in pairs):
            seen.update(before.keys() if after else ())
            agreeing.update((a, b) for a, b in product(before, after) if before[a] == after[b])
        now = {name for own in self.new for line in own.lines for name in self._figures(line)}
        same = {name: name for own in self.old for line in own.lines for name in self._figures(line) if name in now}
        for (a, b), count in agreeing.most_common():
            if a not in same and b not in same.values() and count >= _FIELDS_AGREE * seen[a]:
                same[a] = b
        return list(same.items())


def _figures(rule: Rule) -> dict[str, str]:
    found = ((field.name.casefold(), _FIGURE.match(str(field.value))) for field in rule.fields)
    return {name: figure[0] for name, figure in found if figure}

"""Settles the counterparts of two editions together, so that the sure pairs inform the rest."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations, product
from typing import get_args

from rapidfuzz import fuzz, process

from rulekb.lineage.factions import OTHER_FACTION, Factions
from rulekb.model.lineage import Lineage, Near
from rulekb.model.reference import Reference
from rulekb.model.rule import Rule

from .parts import paired_models, paired_modes
from .scales import Scales, Weighed
from .subjects import Sort, Subject, subjects_of

# A pair is sure from this score on, if each is the other's best by the margin.
_SURE: dict[Sort, float] = {"unit": 0.85, "model": 1.3, "gear": 0.9, "text": 1.1}
_MARGIN = 0.08
# To join a subject that has a counterpart already, as in a split or a merge.
_SURE_BESIDE_ANOTHER: dict[Sort, float] = {"unit": 1.15, "gear": 1.2, "text": 1.5}
_SHARED_BEARERS = 0.2
# Below this, nothing comes near. A subject that has its counterpart is a less likely one.
_PLAUSIBLE: dict[Sort, float] = {"unit": 0.7, "model": 0.9, "gear": 0.68, "text": 0.76}
_TAKEN = 0.15
_NEAREST_SHOWN = 3
_ROUNDS = 2
_MOST_OF_A_NAME, _NEARLY_THE_NAME = 0.6, 90


class Settling:
    def __init__(
        self,
        old: Sequence[Rule],
        new: Sequence[Rule],
        references: Sequence[Reference],
        factions: Factions,
        unrelated: Container[tuple[str, str]],
    ) -> None:
        self._old, self._new = subjects_of(old, references), subjects_of(new, references)
        self._factions, self._unrelated = factions, unrelated
        self._by_id = {rule.id: rule for rule in (*old, *new)}
        self._later: dict[Subject, list[Subject]] = defaultdict(list)
        self._taken: set[Subject] = set()
        self._linked: set[Rule] = set()
        self._pairs: set[tuple[Rule, Rule]] = set()
        self._scales: dict[Sort, Scales] = {}
        self.links: list[Lineage] = []

    def is_model(self, rule: Rule) -> bool:
        """It is paired within its unit, whatever else has its name."""
        subject = self._old.get(rule) or self._new.get(rule)
        return bool(subject and subject.sort == "model" and subject.bearers)

    def settle(self, known: Iterable[Lineage]) -> list[Lineage]:
        """The further pairs that are sure."""
        for link in known:
            old, new = self._by_id[link.old], self._by_id[link.new]
            self._linked |= {old, new}
            self._pairs.add((old, new))
            if old in self._old and new in self._new:
                self._join(self._old[old], self._new[new])
        if not any(rule.listing.homes for rule in self._by_id.values()):
            return []  # only army lists give evidence enough to be sure
        for _ in range(_ROUNDS):
            self._pair_best("unit")
            self._pair_models()
            self._pair_best("gear")
            self._pair_best("text")
        for sort in _SURE_BESIDE_ANOTHER:
            self._pair_beside_another(sort)
        self._pair_models()
        self._pair_best("model")
        for before, after in ((before, after) for before, found in self._later.items() for after in found):
            if before.sort == after.sort == "gear" and (before.modes or after.modes):
                self._pair_modes(before, after)
        return self.links

    def nearest(self) -> Iterator[Near]:
        """For each entry that is left without a counterpart, the plausible ones, best first."""
        found: dict[Subject, list[tuple[float, Weighed]]] = defaultdict(list)
        for sort in get_args(Sort):
            for pair in self._weighed(sort, beside_another=True):
                score = pair.score - _TAKEN * (pair.old in self._taken or pair.new in self._taken)
                for own in {pair.old, pair.new} - self._taken if score >= _PLAUSIBLE[sort] else ():
                    found[own].append((score, pair))
        near: dict[Subject, list[Near]] = {}
        for subject, pairs in found.items():
            best = sorted(pairs, key=lambda own: -own[0])[:_NEAREST_SHOWN]
            others = ((pair.new if subject is pair.old else pair.old, score, pair.why) for score, pair in best)
            near[subject] = [Near("", other.first.id, round(score, 3), why) for other, score, why in others]
        for side, other_side in ((self._old, self._new), (self._new, self._old)):
            names = {own: "".join(own.words) for own in other_side.values() if own.sort in ("gear", "text")}
            for rule, subject in side.items():
                if rule not in self._linked:
                    found_near = near.get(subject) or self._near_anyway(subject, near, other_side, names)
                    yield from (replace(own, rule=rule.id) for own in found_near)

    def _near_anyway(
        self, subject: Subject, near: dict[Subject, list[Near]], others: dict[Rule, Subject], names: dict[Subject, str]
    ) -> list[Near]:
        """A model is as unsure as its unit. And wargear may have become a weapon of its name, or the reverse."""
        if subject.sort == "model":
            units = (others[self._by_id[own.other]] for unit in subject.bearers for own in near.get(unit, ())[:1])
            models = dict.fromkeys(model for unit in units for model in unit.models)
            return [Near("", own.first.id, _PLAUSIBLE["model"], ("a like unit",)) for own in models][:_NEAREST_SHOWN]
        if subject.sort == "unit" or subject in self._taken:
            return []
        alike = process.extract("".join(subject.words), names, scorer=fuzz.ratio, score_cutoff=_NEARLY_THE_NAME)
        return [
            Near("", own.first.id, _PLAUSIBLE[own.sort], ("nearly the same name",))
            for _, _, own in alike
            if own.sort != subject.sort
            if not any(ids in self._unrelated for ids in permutations((subject.first.id, own.first.id)))
        ][:_NEAREST_SHOWN]

    def _scales_for(self, sort: Sort) -> Scales:
        if sort in self._scales:
            self._scales[sort].learn()
        else:
            old, new = (
                [own for own in dict.fromkeys(side.values()) if own.sort == sort] for side in (self._old, self._new)
            )
            self._scales[sort] = Scales(old, new, self._later, self._factions)
        return self._scales[sort]

    def _weighed(self, sort: Sort, beside_another: bool = False) -> list[Weighed]:
        """Best first. With `beside_another`, one of the two may have a counterpart already."""
        if all(own in self._taken for side in (self._old, self._new) for own in side.values() if own.sort == sort):
            return []
        scales = self._scales_for(sort)
        pairs = (
            scales.weigh(old, new)
            for old in scales.old
            if beside_another or old not in self._taken
            for new in scales.candidates(old)
            if (old in self._taken) + (new in self._taken) <= beside_another
            if (old.first.id, new.first.id) not in self._unrelated
        )
        return sorted(pairs, key=lambda pair: -pair.score)

    def _pair_best(self, sort: Sort) -> None:
        weighed = [pair for pair in self._weighed(sort) if pair.score >= _SURE[sort] - _MARGIN]
        rivals: dict[Subject, list[Weighed]] = defaultdict(list)
        for pair in weighed:
            rivals[pair.old].append(pair)
            rivals[pair.new].append(pair)
        for pair in weighed:
            free = (own for own in (*rivals[pair.old], *rivals[pair.new]) if self._taken.isdisjoint((own.old, own.new)))
            close = [own for own in free if own.score > pair.score - _MARGIN]
            if pair.score >= _SURE[sort] and self._may_be_sure(pair) and pair in close and _are_versions(close):
                self._take(pair)

    def _pair_beside_another(self, sort: Sort) -> None:
        rivals: dict[Subject, list[Weighed]] = defaultdict(list)
        for pair in self._weighed(sort, beside_another=True):
            for own in (own for own in (pair.old, pair.new) if own not in self._taken):
                rivals[own].append(pair)
        for own, (best, *rest) in rivals.items():
            close = [best, *(pair for pair in rest if pair.score > best.score - _MARGIN)]
            fits = best.score >= _SURE_BESIDE_ANOTHER[sort] and best.signs.get("bearers", 1) >= _SHARED_BEARERS
            is_sure = (fits and _are_versions(close)) or (best.score >= _SURE[sort] and self._follows_a_copy(best))
            if is_sure and self._may_be_sure(best) and best.signs["faction"] >= 0 and own not in self._taken:
                self._take(best)

    def _may_be_sure(self, pair: Weighed) -> bool:
        """Not outside army lists, where part of a name and some words in common are too little."""
        rules, signs = (pair.old.first, pair.new.first), pair.signs
        if not all(rule.listing.homes for rule in rules) or signs["faction"] <= OTHER_FACTION:
            return False
        if pair.old.sort == "text":
            # Rules that are cut from one template have like words, and a bare name has none.
            has_words = all(rule.entry.running_text().strip() for rule in rules)
            if signs["name"] < _MOST_OF_A_NAME or not (has_words or signs["bearers"] >= _SHARED_BEARERS):
                return False
        # What had this very name is the likelier one. Only a unit is often split into itself and its variants.
        scales = self._scales[pair.old.sort]
        has_rival = scales.had_its_name(pair.new) or (pair.old.sort != "unit" and scales.has_its_name(pair.old))
        return signs["name"] * 100 >= _NEARLY_THE_NAME or not has_rival

    def _follows_a_copy(self, pair: Weighed) -> bool:
        """Data often has one thing twice, and the other copy has been paired so."""
        joined = ((old, new) for old, found in self._later.items() if old.words == pair.old.words for new in found)
        return any(new.words == pair.new.words and (old is pair.old or new is pair.new) for old, new in joined)

    def _pair_models(self) -> None:
        """Within two units that are one."""
        scales = self._scales_for("model")
        for old, new in [(old, new) for old, found in self._later.items() if old.models for new in found]:
            for a, b in paired_models(old, new, self._later, self._unrelated, scales):
                if b not in self._later[a]:
                    self._join(a, b)
                    self._link(a.first, b.first, (f"its place in {new.name}",))

    def _pair_modes(self, old: Subject, new: Subject) -> None:
        """A single line of stats is compared with each mode that it became, or that became it."""
        before, after = old.modes or old.rules, new.modes or new.rules
        why = (f"a mode of {(new if new.modes else old).name}",)
        if old.modes and new.modes:
            scales = self._scales.get("gear") or self._scales_for("gear")
            pairs = paired_modes(before, after, self._linked, self._pairs, scales)
        else:
            single = before[0] if new.modes else after[0]
            pairs = [(a, b) for a, b in product(before, after) if not {a, b} - {single} <= self._linked]
        for a, b in pairs:
            self._link(a, b, why)
        heads = (old.head or before[0], new.head or after[0])
        if any(head.listing.modes and head not in self._linked for head in heads):
            self._link(*heads, ("the same modes",))

    def _take(self, pair: Weighed) -> None:
        self._join(pair.old, pair.new)
        if pair.old.head and pair.new.head:
            self._link(pair.old.head, pair.new.head, pair.why)

    def _join(self, old: Subject, new: Subject) -> None:
        self._taken |= {old, new}
        if new not in self._later[old]:
            self._later[old].append(new)

    def _link(self, old: Rule, new: Rule, why: tuple[str, ...]) -> None:
        if (old.id, new.id) not in self._unrelated:
            self._linked |= {old, new}
            self.links.append(Lineage(old.id, new.id, "evidence", why=why))


def _are_versions(close: Sequence[Weighed]) -> bool:
    """Rivals that all have one name, on each side, are no cause for doubt."""
    return len({(pair.old.words, pair.new.words) for pair in close}) == 1

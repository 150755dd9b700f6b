"""One faction's share of a diff: its units side by side, and what they carry."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import NamedTuple

from rulekb.compendium import Compendium
from rulekb.diffing.values.fields import FieldNames, means_the_same
from rulekb.language.names import sort_key
from rulekb.model.datasheet import Held
from rulekb.model.diff import STANDS, Change, Diff
from rulekb.model.rule import Rule

_LONGEST_FIGURE = 8  # a longer cell is words, which the comparison has


class Cell(NamedTuple):
    field: str
    old: str
    new: str
    differs: bool


class Line(NamedTuple):
    """One model's stats in both editions. A side that lacks the model has no name."""

    old: str
    new: str
    cells: list[Cell]


@dataclass(frozen=True)
class Army:
    name: str
    names: tuple[tuple[str, ...], tuple[str, ...]]  # of its factions, in the old edition and the new
    units: list[Change]  # those with a counterpart: its own first
    carried: list[Change]  # its weapons and rules that changed
    gone: list[Change]
    fresh: list[Change]


def _has_own_words(change: Change) -> bool:
    """A unit has a row of its own, and a weapon's modes have theirs."""
    return not any(rule.listing.datasheet or rule.listing.modes for rule in change.sides)


def _under(keys: Iterable[str | None], changes: dict[str | None, list[Change]]) -> set[Change]:
    return {change for key in keys for change in changes.get(key, ())}


class Armies:
    def __init__(self, kb: Compendium, diff: Diff) -> None:
        self._kb, self._diff = kb, diff
        sides = [own.old for own in diff.changes], [own.new for own in diff.changes]
        self._by_data_id = [{id_: rule for rule in side if rule for id_ in rule.listing.ids} for side in sides]
        self._fields = FieldNames(same=kb.project.settings.same_fields)
        self._pairs = {(change.old, change.new) for change in diff.changes}
        self._position = {own: at for at, own in enumerate(diff.changes) if not own.rule.listing.is_model}
        self._of_rule: dict[str | None, list[Change]] = defaultdict(list)
        self._of_faction: dict[str | None, list[Change]] = defaultdict(list)
        for change in self._position:
            for rule in change.sides:
                self._of_rule[rule.id].append(change)
                for name in rule.listing.factions:
                    self._of_faction[name].append(change)
        self._cited = cache(self._cited_by)

    def __iter__(self) -> Iterator[Army]:
        """A faction of the later edition, with all those that it was. One that is gone stands by itself."""
        kb, diff = self._kb, self._diff
        before, after = kb.factions(diff.old.id), kb.factions(diff.new.id)
        was: dict[str, list[str]] = defaultdict(list)
        for old, new in (
            [(name, name) for name in after] if diff.is_errata else kb.faction_pairs(diff.old.id, diff.new.id)
        ):
            was[new].append(old)
        lost = set(before).difference(*was.values(), after)
        for name in sorted((*after, *lost), key=sort_key):
            names = ((name,), ()) if name in lost else (tuple(was[name]), (name,))
            # Of a faction that was split, what lives on belongs to the part that has it now.
            whole = [old for old in names[0] if sum(old in olds for olds in was.values()) < 2]
            members = [*chain.from_iterable(before[old] for old in whole), *after.get(name, ())]
            army = self._army(name, names, members, {*whole, *names[1]})
            if army.units or army.carried or army.gone or army.fresh:
                yield army

    def _army(
        self, name: str, names: tuple[tuple[str, ...], tuple[str, ...]], members: Sequence[Rule], factions: set[str]
    ) -> Army:
        at, own = self._position, _under(factions, self._of_faction)
        units = (rule for rule in members if rule.listing.datasheet)
        has = own | _under((rule.id for rule in members), self._of_rule)
        carries = own | _under(set[str | None]().union(*map(self._cited, units)), self._of_rule)

        def news(changes: set[Change]) -> list[Change]:
            return sorted((one for one in changes if one.status not in STANDS), key=at.__getitem__)

        paired = (one for one in (news(has) if self._diff.is_errata else has) if one.old and one.new)
        return Army(
            name,
            names,
            sorted(
                (one for one in paired if one.rule.listing.datasheet),
                key=lambda one: (one not in own, sort_key(one.sides[0].title), len(one.rule.title), at[one]),
            ),
            [one for one in news(carries) if one.old and one.new and _has_own_words(one)],
            [one for one in news(has | _under(names[0], self._of_faction)) if not one.new],
            [one for one in news(has) if not one.old],
        )

    def _cited_by(self, unit: Rule) -> set[str | None]:
        """A unit cites a weapon with modes, and that cites them."""
        cited = {reference.target for reference in self._kb.references_from(unit)}
        wholes = [rule for id_ in cited if (rule := self._kb.by_id.get(id_ or "")) and rule.listing.modes]
        return cited | {reference.target for whole in wholes for reference in self._kb.references_from(whole)}

    def lines(self, unit: Change) -> list[Line]:
        old, new = (self._stat_lines(rule, found) for rule, found in zip(unit.sides, self._by_data_id, strict=True))
        pairs = [(a, b) for a in old for b in new if (a, b) in self._pairs]
        lost, gained = (
            [rule for rule in side if all(rule is not pair[at] for pair in pairs)] for at, side in enumerate((old, new))
        )
        return [
            *(self._line(old[a], new[b]) for a, b in pairs),
            *(self._line(old[a], None) for a in lost),
            *(self._line(None, new[b]) for b in gained),
        ]

    def _stat_lines(self, unit: Rule, by_data_id: dict[str, Rule]) -> dict[Rule, Held]:
        """As the unit has them, with its modifiers."""
        if not unit.listing.datasheet:
            return {}  # a correction may pair a unit with any entry
        sheet = unit.listing.datasheet.unit
        held = (own for bearer in (sheet, *sheet.models(), *sheet.all_standard()) for own in bearer.held)
        found: dict[Rule, Held] = {}
        for own in held:
            if (rule := by_data_id.get(own.link_id)) and rule.listing.is_model and not own.needs:
                found.setdefault(rule, own)
        return found

    def _line(self, old: Held | None, new: Held | None) -> Line:
        before, after = (
            {self._fields.key(field): (field, value) for field, value in (held.cells if held else ())}
            for held in (old, new)
        )
        cells = []
        for key in {**after, **before}:
            field, _ = after.get(key) or before[key]
            a, b = (side.get(key, ("", ""))[1] for side in (before, after))
            if max(len(a), len(b)) <= _LONGEST_FIGURE and not (a + b).isalpha():
                cells.append(Cell(field, a, b, bool(a and b) and a != b and not means_the_same(a, b)))
        return Line(old.name if old else "", new.name if new else "", cells)

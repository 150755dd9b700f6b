"""The force that a datasheet takes its unit to be in, and what else an army could bring."""

from collections.abc import Iterator, Sequence
from itertools import product, repeat
from operator import contains
from typing import Literal

from rulekb.army_lists.evaluating.army import Army, Node
from rulekb.army_lists.evaluating.choices import Choices
from rulekb.army_lists.evaluating.conditions import holds, scope_of, times
from rulekb.army_lists.evaluating.defaults import fill_force
from rulekb.army_lists.evaluating.values import bounds
from rulekb.army_lists.index import shown_name
from rulekb.model.datasheet import Ways
from rulekb_ingest.model.catalogue import Catalogue
from rulekb_ingest.model.modifiers import COMPARISONS, Condition, Gate, Query, format_number

Within = Literal["anywhere", "army", "unit"]
_MOST_WAYS = 24
_SORTS = ("", "any", "unit", "model", "upgrade")
_AS_IT_IS: Ways = ((),)


class Setting:
    """`factions` are those that can take the unit. With just one, its force is known; with several, it is not."""

    def __init__(self, choices: Choices, home: Catalogue, factions: Sequence[Catalogue]) -> None:
        self._index = index = choices.index
        own = factions[0] if len(factions) == 1 else home
        self.force = Army(choices).root.add_force(own)
        fill_force(self.force, list(filter(None, map(choices.of, index.offered_by(own)))))
        self._certain = {own.id, *self._fixed_ids(self.force)} if len(factions) == 1 else set()
        self._catalogues = {faction.id for faction in factions or index.catalogues}
        offers = {offer for faction in factions or [home] for offer in index.offered_by(faction)}
        self._reaches = [choices.reach(choice).ids for choice in filter(None, map(choices.of, offers))]
        self._could_have: dict[str, bool] = {}
        self.in_unit: frozenset[str] = frozenset()  # all that the unit at hand could take
        self._certain_in_unit: set[str] = set()

    def take(self, unit: Node) -> None:
        """The unit at hand, with its defaults."""
        assert unit.choice
        self.in_unit = unit.army.choices.reach(unit.choice).ids
        self._certain_in_unit = {"model", *unit.ids, *self._fixed_ids(unit)}  # it cannot have fewer models

    def _fixed_ids(self, parent: Node) -> Iterator[str]:
        for node in parent.children:
            if node.choice and bounds(node).least:
                lasting = set(node.choice.categories).difference(own for _, own in node.choice.category_changes)
                yield from (*node.ids, *lasting, *self._fixed_ids(node))

    def ways(self, node: Node, gate: Gate, within: Within = "anywhere") -> Ways:
        """To give a gate the other answer. None if nothing can; `within` says whose choices may."""
        if len(gate.conditions) == 1 and not gate.repeats:  # as most are
            whole = gate.conditions[0]
        else:
            counted = (Condition("atLeast", own.every, own.query) for level in gate.repeats for own in level)
            repeats = (Condition("or", members=tuple(counted)),) * bool(gate.repeats)
            whole = Condition("and", members=gate.conditions + repeats)
        return simplest(tuple(filter(None, self._ways(node, whole, not times(node, gate), within))))

    def _ways(self, node: Node, condition: Condition, wanted: bool, within: Within) -> Ways:
        if holds(node, condition) == wanted:
            return _AS_IT_IS
        if condition.query:
            return self._way(node, condition, condition.query, wanted, within)
        wanted ^= condition.type == "not"
        members = [self._ways(node, member, wanted, within) for member in condition.members]
        if condition.type not in ("and", "or", "not") or (condition.type == "or") == wanted:
            return tuple(way for ways in members for way in ways)[:_MOST_WAYS]
        found = _AS_IT_IS
        for ways in members:
            found = tuple(tuple(dict.fromkeys(a + b)) for a, b in product(found, ways))[:_MOST_WAYS]
        return found

    def _way(self, node: Node, condition: Condition, query: Query, wanted: bool, within: Within) -> Ways:
        kind, sort = condition.type, self._index.sort_of(query.child)
        scope = scope_of(node, query.scope)
        is_of_army = sort in ("catalogue", "force") or query.field.startswith("limit::")
        is_of_army |= scope is not None and not scope.is_selection
        if kind in COMPARISONS:
            needs_some = COMPARISONS[kind](0, condition.value) != wanted
        elif kind in ("instanceOf", "notInstanceOf"):
            needs_some = wanted == (kind == "instanceOf")
        else:
            return ()
        if query.child not in self._index.names and query.child not in _SORTS:
            is_possible = within != "unit"  # it may be in a file that is missing
        elif is_of_army:
            could_be_there = self._is_within_reach(query.child) or sort == "force" or not sort
            could_be_there |= query.scope == "roster" and sort != "catalogue"
            is_possible = could_be_there if needs_some else query.child not in self._certain
            is_possible &= within != "unit"
        elif kind in COMPARISONS:
            is_possible = query.child in self.in_unit if needs_some else query.child not in self._certain_in_unit
            is_possible &= within != "army" and scope is not None
        else:
            is_possible = within != "army" and sort == "category" and self._may_be_given(node, query.child)
        return ((self._phrase(condition, query, needs_some),),) if is_possible else ()

    def _is_within_reach(self, id_: str) -> bool:
        if id_ not in self._could_have:
            self._could_have[id_] = id_ in self._catalogues or any(map(contains, self._reaches, repeat(id_)))
        return self._could_have[id_]

    def _may_be_given(self, node: Node, category: str) -> bool:
        bearers = (own.choice for own in node.lineage() if own.choice)
        return any(own.value == category for bearer in bearers for own in bearer.modifiers.get("category", ()))

    def _phrase(self, condition: Condition, query: Query, needs_some: bool) -> str:
        if query.field not in ("selections", "forces"):
            return "another size of army"
        name = shown_name(self._index.names.get(query.child, ""), is_sorted=True)
        name = name or {"model": "models", "unit": "units"}.get(query.child, "other choices")
        if condition.value > 1 and condition.type in COMPARISONS:
            return f"{_amount(condition, needs_some)} {name}"
        return name if needs_some else f"no {name}"


def _amount(condition: Condition, needs_some: bool) -> str:
    least = format_number(condition.value + (condition.type in ("greaterThan", "atMost")))
    if condition.type in ("equalTo", "notEqualTo"):
        return least if needs_some else f"other than {least}"
    return f"{least} or more" if needs_some else f"under {least}"


def simplest(ways: Ways) -> Ways:
    """The shortest first, and none that only adds to another."""
    if len(ways) < 2:
        return ways
    distinct = sorted(dict.fromkeys(ways), key=len)
    return tuple(way for way in distinct if not any(set(other) < set(way) for other in distinct))

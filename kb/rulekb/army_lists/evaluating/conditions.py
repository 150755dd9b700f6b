"""Whether a modifier applies, and how often: scopes, counts and conditions.

Prices and categories are here too, since conditions count them and they have conditions.
"""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import repeat

from rulekb_ingest.model.modifiers import (
    ALWAYS,
    COMPARISONS,
    Condition,
    Gate,
    Modifier,
    Query,
    Repeat,
    format_number,
    in_order,
    number_in,
)

from .army import Army, Node
from .choices import Layered

_GROUP_COMPARISONS = dict(
    zip(("less", "lessOrEqual", "equal", "notEqual", "greaterOrEqual", "greater"), COMPARISONS.values(), strict=True)
)
_SUMS: dict[str, Callable[[float, float], float]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": lambda a, b: a / b if b else 0,
    "modulo": lambda a, b: a % b if b else 0,
    "min": min,
    "max": max,
}
_TYPE_SCOPES = {
    "unit": ("unit",),
    "model": ("model",),
    "upgrade": ("upgrade",),
    "model-or-unit": ("model", "unit"),
    "non-upgrade-entry": ("model", "unit"),
    "force": ("force",),
    "primary-catalogue": ("force",),
    "roster": ("roster",),
}
_WAYS_DOWN = frozenset(("self", "entries", "forces", "recursive"))
_INSTANCE_TESTS = ("instanceOf", "notInstanceOf")
_MOST_ROUNDS = 8


def times(node: Node, gate: Gate) -> int:
    """How often a modifier applies."""
    if gate is ALWAYS:
        return 1
    for condition in gate.conditions:
        if not holds(node, condition):
            return 0
    return math.prod(sum(_repeats(node, own) for own in level) for level in gate.repeats) if gate.repeats else 1


def _repeats(node: Node, own: Repeat) -> int:
    every = _threshold(node, own.query, own.every)
    share = round(count(node, own.query) / every, 9) if every > 0 else 0
    return max(math.ceil(share) if own.rounds_up else math.floor(share), 0) * own.times


def holds(node: Node, condition: Condition) -> bool:
    kind, query = condition.type, condition.query
    if not query:
        return _group_holds(node, condition)
    if query.child not in node.army.present:  # as most are
        if kind in _INSTANCE_TESTS and query.child not in ("force", "roster"):
            return kind == "notInstanceOf"
        if kind in COMPARISONS and query.field == "selections" and query.child:
            return COMPARISONS[kind](0, condition.value)
    if kind in COMPARISONS:
        found = count(node, query, condition.members)
        return COMPARISONS[kind](
            found, _threshold(node, query, condition.value) if query.is_percent else condition.value
        )
    if kind in _INSTANCE_TESTS:
        return _is_instance(node, query) == (kind == "instanceOf")
    return kind == "always"


def _group_holds(node: Node, group: Condition) -> bool:
    results = map(holds, repeat(node), group.members)
    match group.type:
        case "or":
            return any(results) or not group.members
        case "not":
            return not all(results)
        case "count":
            return group.value <= sum(results) <= (math.inf if group.most is None else group.most)
        case kind if kind in _GROUP_COMPARISONS:
            numbers = [_number(node, member) for member in group.members]
            return all(map(_GROUP_COMPARISONS[kind], numbers, numbers[1:]))
        case kind if kind in _SUMS:
            return bool(_number(node, group))
    return all(results)


def _number(node: Node, condition: Condition) -> float:
    if condition.query:
        return count(node, condition.query, condition.members)
    if condition.type in _SUMS and condition.members:
        return reduce(_SUMS[condition.type], (_number(node, member) for member in condition.members))
    return holds(node, condition)


def _threshold(node: Node, query: Query, value: float) -> float:
    return value * count(node, query._replace(child="any")) / 100 if query.is_percent else value


def scope_of(node: Node, scope: str) -> Node | None:
    """A group is no scope: what stands in one has the group's parent for its own."""
    if scope == "parent":
        return node.parent
    if scope in ("self", "ancestor"):
        return node.parent if node.sort == "group" else node
    if sorts := _TYPE_SCOPES.get(scope.removesuffix("-self")):
        above: Node | None = node
        while above and above.sort not in sorts:
            above = above.parent
        return above
    lineage = list(node.lineage())
    if scope.removesuffix("-self") in ("root-entry", "primary-category"):
        return next((own for own in reversed(lineage) if own.is_selection), None)
    found = next((own for own in lineage if own.sort != "group" and answers_to(own, scope)), None)
    # An id may also be that of a group around it, or of a selection elsewhere in the army.
    if found or scope not in node.army.present:
        return found.parent if found and found.choice and scope in found.ids - found.choice.ids else found
    return next((own for own in lineage[-1].subtree() if own.choice and scope in own.choice.ids), None)


def _is_instance(node: Node, query: Query) -> bool:
    if query.scope == "ancestor":
        return any(answers_to(own, query.child) for own in node.lineage())
    scope = scope_of(node, query.scope)
    if scope and query.scope == "primary-category":
        return role_of(scope) == query.child
    return bool(scope and answers_to(scope, query.child))


def answers_to(node: Node, id_: str) -> bool:
    """By its own id, a link's, a group's, a category's or its catalogue's; or by its type."""
    if id_ in node.ids or id_ == node.sort or id_ == "any" or (node.catalogue and node.catalogue.id == id_):
        return True
    could = node.choice and (id_ in node.choice.may_answer_to or node.army.senders) and node.is_selection
    return bool(could) and node.army.index.sort_of(id_) == "category" and _is_in(node, id_)


def count(node: Node, query: Query, tests: Sequence[Condition] = ()) -> float:
    """For each one of the scope. With `tests`, only the selections that pass them count."""
    army = node.army
    if query.field.startswith("limit::"):
        return army.cost_limits.get(query.field.removeprefix("limit::"), -1)
    if query.child and query.field != "forces" and query.child not in army.present:
        return 0
    if not (scope := scope_of(node, query.scope)):
        return 0
    child = query.child or ("any" if tests or not scope.is_selection or node.sort == "group" else None)
    found = [
        (own, number)
        for own, number in _within(scope, query, node)
        if (answers_to(own, child) if child else own.choice is node.choice)
        and (not tests or all(_passes(own, test, node) for test in tests))
    ]
    if query.field in ("selections", "forces"):
        return sum(number for own, number in found if own.is_selection == (query.field == "selections"))
    return _cost_of([own for own, _ in found], query, army) / (scope.total or 1)


def _within(scope: Node, query: Query, asker: Node) -> Iterator[tuple[Node, float]]:
    if query.scope == "primary-category" and scope.parent:
        waiting = [(own, own.number) for own in scope.parent.children if role_of(own) == role_of(scope)]
    elif query.scope == "ancestor":
        waiting = [(own, own.number) for above in scope.lineage() if above.is_selection for own in above.children]
    else:
        waiting = [(own, own.number) for own in scope.children]
    if query.scope == "self" and asker.sort == "group" and asker.choice:
        waiting = [(own, number) for own, number in waiting if asker.choice in own.groups]
    for node, number in waiting:
        if number and not (node.is_assumed and node.sort == "upgrade"):
            yield node, number
            is_top_force = node.parent is not None and node.parent.sort == "roster"
            if query.is_deep if node.is_selection else query.with_child_forces or is_top_force:
                waiting += [(own, number * own.number) for own in node.children]


def _passes(candidate: Node, test: Condition, asker: Node) -> bool:
    if test.type != "before":
        return holds(candidate, test)
    order = asker.army.root.subtree()
    return asker in order and order.index(candidate) < order.index(asker)


def _cost_of(nodes: list[Node], query: Query, army: Army) -> float:
    counted = {own for node in nodes if node.is_selection for own in (node.subtree() if query.is_deep else [node])}
    costs = army.costs_so_far.get(query.field) or _settled_costs(army, query.field)
    return math.fsum(costs[own] * own.total for own in counted)


def _settled_costs(army: Army, type_id: str) -> dict[Node, float]:
    """Prices may depend on prices, so they are worked out until they stand. Those that never do stay as written."""
    written = army.costs_so_far[type_id] = {node: _written_cost(node, type_id) for node in army.root.subtree()}
    try:
        for _ in range(_MOST_ROUNDS):
            before = army.costs_so_far[type_id]
            army.costs_so_far[type_id] = {node: own_cost(node, type_id) for node in written}
            if army.costs_so_far[type_id] == before:
                return before
        return written
    finally:
        del army.costs_so_far[type_id]


def own_cost(node: Node, type_id: str) -> float:
    """Of one, without its parts."""
    written, modifiers = _written_cost(node, type_id), modifiers_for(node, type_id)
    if not modifiers:
        return written
    if not node.army.costs_so_far and _counts_costs(modifiers, type_id):
        return _settled_costs(node.army, type_id).get(node, written)
    return number_in(applied(format_number(written, 6), modifiers)) or 0


def _counts_costs(modifiers: list[tuple[Modifier, Node]], type_id: str) -> bool:
    return any(query.field == type_id for modifier, _ in modifiers for query in modifier.gate.queries())


def _written_cost(node: Node, type_id: str) -> float:
    return number_in(node.choice.costs.get(type_id, "") if node.choice else "") or 0


def cost(node: Node, type_id: str) -> float:
    """Of one, with its parts."""
    return own_cost(node, type_id) + sum(own.number * cost(own, type_id) for own in node.children if own.number)


def modifiers_for(node: Node, field: str, text: Layered | None = None) -> list[tuple[Modifier, Node]]:
    """Of a selection, or of one of its texts: each with the selection whose conditions it has, in order."""
    bearer = text or node.choice
    found = [(modifier, node) for modifier in bearer.modifiers[field]] if bearer and field in bearer.modifiers else []
    if not node.army.senders:
        return found
    sent = [
        (modifier, sender)
        for sender in node.army.senders
        if sender.choice and sender.number and not sender.is_assumed
        for own in (sender.choice, *(writing.text for writing in sender.choice.writings))
        for modifier in own.relative
        if modifier.field == field and _reaches(modifier, sender, node, text)
    ]
    order = in_order(modifier for modifier, _ in found + sent)
    return sorted(found + sent, key=lambda pair: order.index(pair[0])) if sent else found


def _reaches(modifier: Modifier, sender: Node, node: Node, text: Layered | None) -> bool:
    """`affects` is a way down from the scope, such as "self.entries.recursive.ID.profiles.Weapon"."""
    selections, texts, kind = (modifier.affects or "self").replace("rules", "profiles.rule").partition("profiles")
    entry = text and text.target.entry
    if bool(texts) != bool(entry) or (entry and kind and not _is_of_kind(node, entry.type_id, entry.kind, kind[1:])):
        return False
    steps, start = set(filter(None, selections.split("."))), scope_of(sender, modifier.scope or "self")
    above = list(node.lineage())
    if not start or start not in above or not all(answers_to(node, id_) for id_ in steps - _WAYS_DOWN):
        return False
    between = above[: above.index(start)]
    if not between:
        return "self" in steps or not steps & _WAYS_DOWN
    depth = sum(own.is_selection for own in between)
    crosses_forces = any(own.sort == "force" and own.parent and own.parent.sort == "force" for own in between)
    return "entries" in steps and (depth == 1 or "recursive" in steps) and (not crosses_forces or "forces" in steps)


def _is_of_kind(node: Node, type_id: str, own: str, wanted: str) -> bool:
    return (node.army.index.kinds.get(type_id) or own).removesuffix("s") == wanted.casefold().removesuffix("s")


def applied(value: str, modifiers: Iterable[tuple[Modifier, Node]], flipped: Gate | None = None) -> str:
    """With `flipped`, as if that gate had the other answer."""
    for modifier, node in modifiers:
        often = times(node, modifier.gate)
        if often := int(not often) if modifier.gate == flipped else often:
            value = modifier.applied_to(value, often)
    return value


def value_of(node: Node, field: str, written: str, text: Layered | None = None) -> str:
    bearer = text or node.choice
    if not (node.army.senders or (bearer and field in bearer.modifiers)):
        return written  # as nearly all are
    return applied(written, modifiers_for(node, field, text))


def _may_change_categories(node: Node) -> bool:
    return bool(node.army.senders or (node.choice and "category" in node.choice.modifiers))


def _category_changes(node: Node, only: str | None = None) -> list[Modifier]:
    question = (node, only)
    if not _may_change_categories(node) or question in node.army.asking:
        return []
    node.army.asking.add(question)
    try:
        found = modifiers_for(node, "category")
        return [own for own, asker in found if only in (None, own.value) and times(asker, own.gate)]
    finally:
        node.army.asking.discard(question)


def _is_in(node: Node, category: str) -> bool:
    changes = [own.type for own in _category_changes(node, category) if own.type != "unset-primary"]
    return changes[-1] != "remove" if changes else bool(node.choice and category in node.choice.categories)


def categories_of(node: Node) -> Sequence[str]:
    if not _may_change_categories(node):
        return node.choice.categories if node.choice else ()
    ids = [*(node.choice.categories if node.choice else ()), *(own.value for own in _category_changes(node))]
    return [id_ for id_ in dict.fromkeys(ids) if _is_in(node, id_)]


def role_of(node: Node) -> str:
    """The id of its main category."""
    role = node.choice.role if node.choice else ""
    for own in _category_changes(node):
        role = own.value if own.type == "set-primary" else role * (own.type == "add" or own.value != role)
    return role

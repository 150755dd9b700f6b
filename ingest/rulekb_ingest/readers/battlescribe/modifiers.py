"""Which of an element's modifiers need no army, and what the others would do without one."""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from rulekb_ingest.model.catalogue import Modifier, number_in

from .tree import Node

_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "lessThan": operator.lt,
    "atMost": operator.le,
    "equalTo": operator.eq,
    "notEqualTo": operator.ne,
    "atLeast": operator.ge,
    "greaterThan": operator.gt,
}
_CONDITIONS = ("conditions", "conditionGroups", "localConditionGroups")


class Found(NamedTuple):
    modifier: Modifier
    is_conditional: bool
    holds_without_army: bool


def modifiers_of(node: Node) -> list[Found]:
    """In the order in which they apply."""
    return list(_within(node, is_conditional=False, holds=True)) if node.children else []


def unconditional(found: Iterable[Found]) -> tuple[Modifier, ...]:
    return tuple(modifier for modifier, is_conditional, _ in found if not is_conditional)


def _within(node: Node, is_conditional: bool, holds: bool) -> Iterator[Found]:
    for child in (*node.under("modifiers"), *node.under("modifierGroups")):
        if child.get("affects") or child.get("scope"):
            continue  # it changes other selections of an army
        conditional = is_conditional or bool(child.under(*_CONDITIONS, "repeats"))
        holding = holds and not child.under("repeats") and all(map(_holds_without_army, child.under(*_CONDITIONS)))
        if child.tag == "modifierGroup":
            yield from _within(child, conditional, holding)
        else:
            join = child.attributes.get("join", " ")
            modifier = Modifier(
                child.get("type") or "set", child.get("field"), child.get("value"), child.get("arg"), join
            )
            yield Found(modifier, conditional, holding)


def _holds_without_army(condition: Node) -> bool:
    """With nothing chosen, every count is 0, and nothing is an instance of anything."""
    kind = condition.get("type")
    if condition.tag == "conditionGroup":
        results = map(_holds_without_army, condition.under(*_CONDITIONS))
        return any(results) if kind == "or" else all(results)
    if kind in _COMPARISONS:
        return _COMPARISONS[kind](0, number_in(condition.get("value")) or 0)
    return kind == "notInstanceOf"

"""An element's modifiers and limits."""

from collections.abc import Iterator
from functools import lru_cache

from rulekb_ingest.model.modifiers import ALWAYS, Condition, Gate, Limit, Modifier, Query, Repeat, number_in

from .tree import Node

_CONDITIONS = ("conditions", "conditionGroups", "localConditionGroups")
_shared_query = lru_cache(maxsize=1 << 12)(Query)  # a file asks a few hundred, thousands of times


def modifiers_of(node: Node) -> tuple[Modifier, ...]:
    """Each has the conditions of the groups around it."""
    return tuple(_within(node, ALWAYS)) if node.children else ()


def limits_of(node: Node) -> Iterator[Limit]:
    for limit in node.under("constraints"):
        kind, id_ = limit.get("type"), limit.get("id")
        # Modifiers address the two halves of "exactly" by these ids.
        halves = [("min", f"{id_}-min"), ("max", f"{id_}-max")] if kind == "exactly" else [(kind, id_)]
        yield from (Limit(own, half == "min", limit.get("value"), _query(limit)) for half, own in halves)


def _within(node: Node, outer: Gate) -> Iterator[Modifier]:
    for child in (*node.under("modifiers"), *node.under("modifierGroups")):
        gate = _gate(child, outer) if child.children else outer
        if child.tag == "modifierGroup":
            yield from _within(child, gate)
            continue
        position, unless = number_in(child.get("position")), child.get("skipIfPresent")
        yield Modifier(
            child.get("type") or "set",
            child.get("field"),
            child.get("value"),
            gate,
            child.get("arg"),
            child.attributes.get("join", " "),
            None if position is None else int(position),
            {"true": child.get("value"), "false": ""}.get(unless, unless),
            child.get("scope"),
            child.get("affects"),
        )


def _gate(node: Node, outer: Gate) -> Gate:
    repeats = tuple(
        Repeat(_query(own), _number(own, "value", 1), int(_number(own, "repeats", 1)), own.get("roundUp") == "true")
        for own in node.under("repeats")
    )
    return Gate(outer.conditions + _conditions(node), outer.repeats + (repeats,) * bool(repeats))


def _conditions(node: Node) -> tuple[Condition, ...]:
    return tuple(map(_condition, node.under(*_CONDITIONS))) if node.children else ()


def _condition(node: Node) -> Condition:
    if node.tag == "conditionGroup":
        least, most = _number(node, "min", 0), number_in(node.get("max"))
        return Condition(node.get("type") or "and", least, None, _conditions(node), most)
    return Condition(node.get("type"), _number(node, "value", 0), _query(node), _conditions(node))


def _query(node: Node) -> Query:
    get = node.attributes.get
    return _shared_query(
        get("field") or "selections",
        get("scope") or "parent",
        get("childId") or "",
        get("includeChildSelections") == "true",
        get("includeChildForces") == "true",
        get("shared") != "false",
        get("percentValue") == "true",
    )


def _number(node: Node, attribute: str, default: float) -> float:
    found = number_in(node.get(attribute))
    return default if found is None else found

"""What the modifiers make of a selection: its name, whether it shows, its limits and its texts."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rulekb_ingest.model.modifiers import Limit, annotated, number_in

from .army import Node
from .choices import Layered, Writing
from .conditions import categories_of, scope_of, value_of


class Bounds(NamedTuple):
    least: int = 0
    most: int | None = None


def name_of(node: Node, text: Layered | None = None) -> str:
    """A link's own name may be stale, so it is the target's."""
    bearer = text or node.choice
    name = value_of(node, "name", bearer.target.name if bearer else "", text)
    return annotated(name, value_of(node, "annotation", "", text))


def is_hidden(node: Node, text: Layered | None = None) -> bool:
    bearer = text or node.choice
    if not bearer or not (node.army.senders or "hidden" in bearer.modifiers):
        return bool(bearer and bearer.is_hidden)
    return value_of(node, "hidden", written_hidden(bearer), text) == "true"


def written_hidden(bearer: Layered | None) -> str:
    return "true" if bearer and bearer.is_hidden else "false"


def limit_of(node: Node, limit: Limit) -> int | None:
    """None for -1, which lifts it."""
    count = number_in(value_of(node, limit.id, limit.value))
    return None if count is None or count < 0 else int(count)


def counts_selections(limit: Limit) -> bool:
    return limit.query.field == "selections" and not limit.query.is_percent and not limit.query.child


def binds_its_parent(node: Node, limit: Limit) -> bool:
    """It counts within the unit, or else within the force that the unit itself stands in."""
    if not counts_selections(limit):
        return False
    if limit.query.scope in ("parent", "self"):
        return limit.query.scope == "parent" or node.sort == "group"
    scope = scope_of(node, limit.query.scope)
    return bool(scope and scope is not node and (scope.is_selection or (node.parent and not node.parent.is_selection)))


def bounds(node: Node) -> Bounds:
    """How many its parent must have, and may."""
    if node.choice and node.choice.has_fixed_limits and not node.army.senders:
        return _fixed_bounds(node.choice.limits)
    least, most = 0, None
    are_plain = node.choice and node.choice.has_plain_limits
    for limit in node.choice.limits if node.choice else ():
        if (are_plain or binds_its_parent(node, limit)) and (count := limit_of(node, limit)) is not None:
            if not limit.is_minimum:
                most = count if most is None else min(most, count)
            elif limit.query.scope == "parent" or not node.parent or node.parent.total <= 1:
                least = max(least, count)
    return Bounds(least, most)


@lru_cache(maxsize=1 << 14)
def _fixed_bounds(limits: tuple[Limit, ...]) -> Bounds:
    counts = [
        (own.is_minimum, int(count)) for own in limits if (count := number_in(own.value)) is not None and count >= 0
    ]
    return Bounds(
        max((n for is_least, n in counts if is_least), default=0),
        min((n for is_least, n in counts if not is_least), default=None),
    )


def writings_of(node: Node) -> Iterator[Writing]:
    """Its own texts, and those of the groups that it was chosen from."""
    for bearer in filter(None, (node.choice, *node.groups)):
        yield from bearer.writings


def writings_by_category(node: Node) -> Iterator[Writing]:
    for category in filter(None, map(node.army.choices.with_id, categories_of(node))):
        yield from category.writings


def shows(node: Node, writing: Writing) -> bool:
    return not any(is_hidden(node, own) for own in (writing.text, *writing.groups))


def cells_of(node: Node, text: Layered) -> list[tuple[str, str]]:
    return [(label, value_of(node, id_, written, text)) for id_, label, written in text.target.cells]

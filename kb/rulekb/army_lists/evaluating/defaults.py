"""What a new selection starts with."""

from collections.abc import Iterator

from rulekb_ingest.model.modifiers import modified, number_in

from .army import Node
from .choices import Choice, Slot
from .conditions import cost, value_of
from .values import bounds, is_hidden

# One default may call for another, which calls for a third.
_PASSES = 4


def fill(node: Node) -> None:
    """With all that it must have. Where the data leaves a choice open, the cheapest is assumed."""
    if node.choice:
        node.army.choices.reach(node.choice)
    for _ in range(_PASSES):
        before = len(node.subtree())
        for own in node.subtree():
            if own.choice and own.choice.starting_options:
                _fill_among(own, own.choice.starting_options, ())
        if len(node.subtree()) == before:
            break


def fill_force(force: Node, offers: list[Choice]) -> None:
    for offer in offers:
        if any(limit.is_minimum for limit in offer.limits) and not offer.is_group:
            force.army.choices.reach(offer)
            _fill_among(force, [offer], ())
    for node in force.children:
        fill(node)


def number_of(parent: Node, choice: Choice) -> float:
    """How many it has of an option, or from a group."""
    return sum(own.number for own in parent.children if own.choice is choice or choice in own.groups)


def _fill_among(parent: Node, options: list[Choice], groups: tuple[Choice, ...]) -> None:
    for option in options:
        if leads_back(parent, option, groups):
            continue
        place = parent.at(option, groups)
        least, most = bounds(place)
        if not option.is_group and not number_of(parent, option):
            least = max(least, _starting_amount(place))
        if not (least or option.is_group) or most == 0 or is_hidden(place):
            continue
        if option.is_group:
            _fill_among(parent, option.starting_options, (*groups, option))
            _fill_group(place, least - number_of(parent, option))
        elif (missing := min(least, least if most is None else most) - number_of(parent, option)) > 0:
            _take(parent, Slot(option, groups), missing)


def leads_back(parent: Node, option: Choice, groups: tuple[Choice, ...]) -> bool:
    if option.target not in parent.army.choices.circular:
        return False
    return any(own and own.target is option.target for own in (*groups, *(node.choice for node in parent.lineage())))


def _starting_amount(place: Node) -> int:
    assert place.choice
    written = place.choice.item.default_amount or place.choice.target.default_amount or "0"
    return int(sum(number_in(amount) or 0 for amount in value_of(place, "defaultAmount", written).split(",")))


def _fill_group(group: Node, missing: float) -> None:
    """Its default, unless that costs more than another of its options."""
    parent = group.parent
    assert parent
    if missing <= 0:
        return
    slots = list(open_slots(group))
    preferred = _defaults(group, slots)
    prices: dict[Slot, float] = {}

    def price(slot: Slot) -> float:
        if slot not in prices:
            fill(node := parent.add(slot))
            prices[slot] = cost(node, parent.army.index.cost_type)
            node.remove()
        return prices[slot]

    def is_fair(slot: Slot) -> bool:
        return slot.choice.target.sort == "model" or price(slot) <= 0 or price(slot) <= min(map(price, slots))

    for slot in filter(is_fair, preferred):
        missing -= _take_within_limits(parent, slot, 1 if slot is not preferred[-1] else missing, missing)
    for slot in sorted(slots, key=price) if missing > 0 else ():
        missing -= _take_within_limits(parent, slot, missing, missing, is_assumed=len(slots) > 1)


def open_slots(group: Node) -> Iterator[Slot]:
    """What can be taken from a group, and from the groups in it."""
    assert group.parent and group.choice
    groups = (*group.groups, group.choice)
    for option in group.choice.options:
        place = group.parent.at(option, groups)
        if not leads_back(group.parent, option, groups) and not is_hidden(place) and bounds(place).most != 0:
            yield from open_slots(place) if option.is_group else [Slot(option, groups)]


def _defaults(group: Node, slots: list[Slot]) -> list[Slot]:
    """A group names only one. Authors get more by a minimum that a modifier takes away again."""
    assert group.choice
    default = value_of(group, "defaultSelectionEntryId", group.choice.item.default or group.choice.target.default)
    named = [slot for slot in slots if default in slot.choice.ids]
    of_inner_groups = [slot for slot in slots if slot.groups[-1].target.default in slot.choice.ids]
    lifted = [slot for slot in slots if _has_lifted_minimum(slot.choice) and slot not in named[:1]]
    return lifted + (named or of_inner_groups)[:1]


def _has_lifted_minimum(choice: Choice) -> bool:
    minimums = (limit for limit in choice.limits if limit.is_minimum and number_in(limit.value))
    return any(number_in(modified(own.value, own.id, choice.modifiers.get(own.id, ()))) == 0 for own in minimums)


def room_for(parent: Node, slot: Slot) -> float:
    """How many more fit, by its own limit and those of its groups."""
    nested = [(choice, slot.groups[:depth]) for depth, choice in enumerate((*slot.groups, slot.choice))]
    limits = ((bounds(parent.at(choice, groups)).most, choice) for choice, groups in nested)
    return min((most - number_of(parent, own) for most, own in limits if most is not None), default=float("inf"))


def _take_within_limits(parent: Node, slot: Slot, wanted: float, missing: float, is_assumed: bool = False) -> float:
    number = max(min(wanted, missing, room_for(parent, slot)), 0)
    if number:
        _take(parent, slot, number, is_assumed)
    return number


def _take(parent: Node, slot: Slot, number: float, is_assumed: bool = False) -> None:
    for node in parent.children:
        if (node.choice, node.groups, node.is_assumed) == (*slot, is_assumed):
            node.number += number
            return
    node = parent.add(slot, number)
    node.is_assumed = is_assumed
    assert node.choice
    _fill_among(node, node.choice.starting_options, ())

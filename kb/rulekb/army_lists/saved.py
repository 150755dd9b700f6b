"""Works out a saved army list against an edition's data."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from rulekb.language.names import fold
from rulekb.model.datasheet import Held
from rulekb_ingest.model.catalogue import Catalogue, Saved

from .evaluating.army import Army, Node
from .evaluating.choices import Choices, Slot
from .evaluating.conditions import categories_of, cost
from .evaluating.values import name_of, shows, writings_by_category, writings_of
from .index import faction_name, shown_name
from .sheets.holding import held_now


class WorkedOut(NamedTuple):
    """A unit of the list, or a choice that it makes for a whole force."""

    id: str
    name: str
    points: float  # of what is known
    counts: tuple[tuple[str, float], ...]  # how many it has of each selection
    profiles: tuple[Held, ...]
    rules: tuple[str, ...]
    unknown: tuple[str, ...]  # what the list names and the data lacks, and what is not worked out


def worked_out(roster: Saved, choices: Choices, listed_in: Callable[[str], Iterable[str]]) -> list[WorkedOut]:
    """`listed_in` gives the rules that a profile names in its fields, by the profile's id."""
    army = Army(choices, dict(roster.cost_limits or {}))
    # Every selection must be in place before any is priced.
    placed = [own for force in roster.forces for own in _add_force(army.root, force)]
    return [_summed_up(*own, listed_in) for own in placed]


def _add_force(parent: Node, saved: Saved) -> Iterator[tuple[Saved, Node | None, list[str]]]:
    choices, catalogue = parent.army.choices, _catalogue_of(saved, parent.army.index.catalogues)
    force = parent.add_force(catalogue, choices.with_id(saved.entry_ids[-1]))
    sources = [catalogue] if catalogue else choices.index.catalogues
    offers = dict.fromkeys(offer for source in sources for offer in choices.index.offered_by(source))
    slots = [Slot(choice) for choice in filter(None, map(choices.of, offers))]
    for selection in saved.selections:
        unknown: list[str] = []
        yield selection, _add(force, selection, slots, unknown), unknown
    for inner in saved.forces:
        yield from _add_force(force, inner)


def _catalogue_of(force: Saved, catalogues: list[Catalogue]) -> Catalogue | None:
    name = fold(faction_name(force.catalogue_name))
    by_name = (own for own in catalogues if fold(faction_name(str(own.name))) == name)
    return next((own for own in catalogues if own.id == force.catalogue), None) or next(by_name, None)


def _add(parent: Node, saved: Saved, slots: list[Slot], unknown: list[str]) -> Node | None:
    slot = _slot_for(saved, slots)
    if not slot:
        unknown.append(saved.name)
        return None
    node = parent.add(slot, saved.number / (parent.total or 1))
    for inner in saved.selections:
        _add(node, inner, slot.choice.slots, unknown)
    return node


def _slot_for(saved: Saved, slots: list[Slot]) -> Slot | None:
    """By its entry and the links that led there. Failing those, by its name, if all of that name cost the same."""
    ids = set(saved.entry_ids)
    same_entry = [slot for slot in slots if slot.choice.target.id == saved.entry_ids[-1]]
    if same_entry:
        return max(same_entry, key=lambda slot: sum(own.item.id in ids for own in (slot.choice, *slot.groups)))
    name = fold(shown_name(saved.name))
    namesakes = [slot for slot in slots if fold(shown_name(slot.choice.target.name)) == name]
    return namesakes[0] if len({repr(sorted(slot.choice.costs.items())) for slot in namesakes}) == 1 else None


def _summed_up(
    saved: Saved, unit: Node | None, unknown: list[str], listed_in: Callable[[str], Iterable[str]]
) -> WorkedOut:
    if not unit:
        return WorkedOut(saved.id, saved.name, 0, (), (), (), tuple(unknown))
    nodes = [node for node in unit.subtree() if node.total]
    writings = ((node, own) for node in nodes for own in (*writings_of(node), *writings_by_category(node)))
    held = dict.fromkeys(held_now(node, writing) for node, writing in writings if shows(node, writing))
    categories = (unit.army.choices.with_id(id_) for node in nodes for id_ in categories_of(node))
    rules = [own.name for own in held if not own.has_stats]
    # Data often names a weapon's rules in its line alone, and a type's rules go by the name of their category.
    rules += (name for own in held if own.has_stats for name in listed_in(own.link_id))
    rules += (own.target.name.strip(" :") for own in categories if own and own.writings)
    bearers = [own for node in nodes for own in (node.choice, *(writing.text for writing in writings_of(node))) if own]
    unknown += (f"a modifier of {own.target.name} that rulekb cannot work out" for own in bearers if own.unknown_fields)
    counts: Counter[str] = Counter()
    for node in nodes[1:]:
        counts[shown_name(name_of(node))] += round(node.total)
    return WorkedOut(
        saved.id,
        shown_name(name_of(unit)),
        round(cost(unit, unit.army.index.cost_type) * unit.number, 2),
        tuple(counts.items()),
        tuple(own for own in held if own.has_stats),
        tuple({name.casefold(): name for name in rules if name}.values()),
        tuple(dict.fromkeys(unknown)),
    )

"""All that an edition's army-list data adds to its entries."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from rulekb.language.names import fold
from rulekb.model.datasheet import Home, Option
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.catalogue import Catalogue, Item
from rulekb_ingest.model.entry import Entry
from rulekb_ingest.model.reading import Reading
from rulekb_ingest.model.source import Place

from .index import CatalogueIndex
from .options import OptionBuilder, visibility
from .units import find_units, unit_entry
from .users import Users

# A year, a legion's number or an abbreviation, by which authors sort their files: "LA - XX: Alpha Legion".
_SORTING_PREFIX = re.compile(r"^(?:\([A-Z\d ]+\) *|[A-Z\d]{1,5}(?: +- +| *: +))+")


@dataclass(frozen=True)
class Faction:
    name: str
    unit_ids: tuple[str, ...]  # of every unit that it can take, its own or not
    draws_on: tuple[str, ...]  # the catalogues that it links to, by their factions' names


class ArmyLists:
    def __init__(self, readings: Iterable[Reading], vocabulary: Vocabulary) -> None:
        self.index = CatalogueIndex(readings, vocabulary)
        self.users = Users(self.index)
        self._vocabulary = vocabulary
        self._units = find_units(self.index)
        self._builder = OptionBuilder(self.index, self._units)
        self._own_units = {
            catalogue: [item for item in _all_within((*catalogue.offered, *catalogue.shared)) if item in self._units]
            for catalogue in self.index.catalogues
        }
        self._roles = self._roles_by_unit()
        self.homes: dict[Place, Home] = {}
        self.systems: dict[str, str] = {}  # by file
        self.modes: dict[str, tuple[str, ...]] = {}
        self.datasheets: dict[str, Option] = {}
        self.unit_entries: dict[str, list[Entry]] = defaultdict(list)  # by file
        self.factions: list[Faction] = []
        for catalogue in self.index.catalogues:
            self._add_catalogue(catalogue)

    def books(self, entries: Iterable[Entry]) -> tuple[str, ...]:
        found = (", ".join(filter(None, (self.index.books.get(entry.book_id), entry.book))) for entry in entries)
        return tuple(dict.fromkeys(filter(None, found)))

    def offers(self) -> Iterator[tuple[str, Option]]:
        """What an army list can hold at its top, each with the faction whose catalogue has it."""
        for catalogue in self.index.catalogues:
            for item in (*catalogue.offered, *self._own_units[catalogue]):
                if item.sort in ("unit", "model", "upgrade", "link") and (option := self._builder.offer(item)):
                    yield faction_name(str(catalogue.name)), option

    def _add_catalogue(self, catalogue: Catalogue) -> None:
        items = (*catalogue.offered, *catalogue.shared)
        own = self._own_units[catalogue]
        offered = [unit for unit, offers in self._units.items() if catalogue in offers]
        is_common = catalogue.is_system or (catalogue.is_library and not own)
        name = None if is_common else faction_name(str(catalogue.name))
        if name and (own or offered):
            linked = {link.target for link in catalogue.imports}
            draws_on = (faction_name(str(other.name)) for other in self.index.catalogues if other.id in linked)
            self.factions.append(
                Faction(name, tuple(dict.fromkeys(unit.id for unit in own + offered)), tuple(draws_on))
            )
        self._place(items, Home(name or None, is_library=catalogue.is_library), catalogue)

    def _place(self, items: Sequence[Item], home: Home, catalogue: Catalogue, holders: tuple[str, ...] = ()) -> None:
        """A text is held by the nearest upgrade or group that does more than wrap it under its own name."""
        for item in items:
            if item.entry:
                is_conditional = item.may_be_shown and visibility([item]) != "always"
                holder = next((name for name in holders[::-1] if not fold(item.name).startswith(fold(name))), None)
                self.homes[item.entry.place] = replace(home, holder=holder, is_conditional=is_conditional)
                self.systems[item.entry.place.file] = catalogue.system
            elif item in self._units:
                entry = self._add_unit(item, catalogue)
                self.homes[entry.place] = home
                self.systems[entry.place.file] = catalogue.system
                self._place(item.children, replace(home, unit=str(entry.heading)), catalogue)
            elif item.children:
                holds = item.name and item.sort in ("upgrade", "link", "model", "group")
                self._place(item.children, home, catalogue, (*holders, item.name) if holds else holders)
            if item.sort == "upgrade" and item not in self._units:
                self._add_modes(item)

    def _add_unit(self, unit: Item, catalogue: Catalogue) -> Entry:
        sheet = self.datasheets[unit.id] = self._builder.datasheet(unit)
        entry = unit_entry(unit, sheet, self._roles.get(unit, ""), catalogue, self.index.cost_name, self._vocabulary)
        entry = replace(entry, is_hidden=visibility([unit]) == "never" and not self._units[unit])
        self.unit_entries[entry.place.file].append(entry)
        return entry

    def _add_modes(self, weapon: Item) -> None:
        profiles = (self.index.items.get(child.target, child).entry for child in weapon.children)
        ids = tuple(entry.link_id for entry in profiles if entry and entry.has_stats)
        for link_id in ids if len(ids) > 1 else ():
            self.modes.setdefault(link_id, ids)

    def _roles_by_unit(self) -> dict[Item, str]:
        """The main category that its own catalogue gives it. Another may borrow it under a category of its own."""
        given: dict[Item, Counter[str]] = {unit: Counter() for unit in self._units}
        for catalogue in self.index.catalogues:
            own = set(self._own_units[catalogue])
            for offer in catalogue.offered:
                unit = self.index.items.get(offer.target or offer.id)
                if unit and unit in given and (role := offer.role or unit.role):
                    given[unit][role] += len(self.index.catalogues) if unit in own else 1
        given = {unit: roles or Counter(filter(None, [unit.role])) for unit, roles in given.items()}
        commonest = {unit: self.index.items.get(roles.most_common(1)[0][0]) for unit, roles in given.items() if roles}
        return {unit: category.name.strip(" :") for unit, category in commonest.items() if category}


def faction_name(catalogue: str) -> str:
    return _SORTING_PREFIX.sub("", catalogue) or catalogue


def _all_within(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        yield item
        if item.children:
            yield from _all_within(item.children)

"""All that an edition's army-list data adds to its entries."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from rulekb.language.names import fold
from rulekb.model.datasheet import Datasheet, Home, Listing
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.catalogue import Catalogue, Item
from rulekb_ingest.model.entry import UNIT, Entry
from rulekb_ingest.model.reading import Reading
from rulekb_ingest.model.source import Place

from .altering import Alter, altered, touched
from .evaluating.choices import Choices
from .factions import Faction, rules_by_faction
from .index import CatalogueIndex, faction_name
from .roles import Roles
from .sheets.building import SheetBuilder
from .sheets.entries import unit_entry, weapon_entry
from .users import Users


class Evaluated(NamedTuple):
    """All that takes the evaluator's time. It is plain data, which a worker can hand over and the cache can keep."""

    datasheets: dict[str, Datasheet]
    scaffolding: set[str]
    factions: list[Faction]


class ArmyLists:
    def __init__(
        self,
        readings: Iterable[Reading],
        vocabulary: Vocabulary,
        earlier: "ArmyLists | None" = None,
        evaluated: Evaluated | None = None,
    ) -> None:
        """The datasheets of `earlier` are kept wherever their data is the same. `evaluated` is of these readings."""
        self.readings = [reading for reading in readings if reading.catalogue]
        self.index = CatalogueIndex(self.readings, vocabulary)
        self._kept = evaluated.datasheets if evaluated else {}
        self._scaffolding = evaluated.scaffolding if evaluated else set[str]()
        self._factions = evaluated.factions if evaluated else None
        if earlier:
            changed = touched(self.index, earlier.index)
            self._kept = {id_: own for id_, own in earlier.datasheets.items() if id_ not in changed}
            self._scaffolding = earlier.scaffolding
        self.choices = Choices(self.index)
        self.users, self.roles = Users(self.index), Roles(self.choices, vocabulary)
        self._vocabulary, self._units = vocabulary, self.roles.units
        self._builder = SheetBuilder(self.choices, self.roles)
        self._own_units = {
            catalogue: [item for item in _all_within((*catalogue.offered, *catalogue.shared)) if item in self._units]
            for catalogue in self.index.catalogues
        }
        self._main_categories = self._main_category_by_unit()
        self.homes: dict[Place, Home] = {}
        self.datasheets: dict[str, Datasheet] = {}
        self.own_entries: dict[str, list[Entry]] = defaultdict(list)  # of units and of weapons with modes, by file
        self._modes: dict[str, tuple[str, ...]] = {}
        self._systems = {catalogue.file: catalogue.system for catalogue in self.index.catalogues}
        for catalogue in self.index.catalogues:
            home = Home(self._faction_of(catalogue), is_library=catalogue.is_library)
            self._place((*catalogue.offered, *catalogue.shared), home, catalogue)

    def altered(self, alter: Alter) -> "ArmyLists":
        return ArmyLists((altered(reading, alter) for reading in self.readings), self._vocabulary, self)

    def evaluated(self) -> Evaluated:
        return Evaluated(self.datasheets, self.scaffolding, self.factions)

    @property
    def scaffolding(self) -> set[str]:
        return self._scaffolding | self.roles.names_of_scaffolding()

    def listing(self, records: Sequence[Entry], homes: tuple[Home, ...], kind: str) -> Listing:
        """Of a rule that was made of these entries."""
        ids = tuple(dict.fromkeys(entry.link_id for entry in records if entry.link_id))
        units = {home.unit for home in homes}
        return Listing(
            homes,
            ids,
            next((self._systems.get(entry.place.file, "") for entry in records if entry.link_id), ""),
            self.users.of(ids),
            units.pop() if len(units) == 1 else None,
            next(filter(None, map(self._modes.get, ids)), ()),
            self.datasheets.get(ids[0]) if ids and kind == UNIT else None,
            kind in self.roles.model_kinds,
        )

    def books(self, entries: Iterable[Entry]) -> tuple[str, ...]:
        found = (", ".join(filter(None, (self.index.books.get(entry.book_id), entry.book))) for entry in entries)
        return tuple(dict.fromkeys(filter(None, found)))

    @cached_property
    def factions(self) -> list[Faction]:
        if self._factions is not None:
            return self._factions
        named = {own: name for own in self.index.catalogues if (name := self._faction_of(own))}
        gained = rules_by_faction(sheet.unit for sheet in self.datasheets.values())
        found = []
        for catalogue, name in named.items():
            is_playable = not catalogue.is_library
            offers = self.index.offered_by(catalogue) if is_playable else catalogue.offered
            targets = ((self.index.items.get(own.target, own), own) for own in offers)
            taken = [unit for unit, own in targets if unit in self._units and self._builder.is_open_to(catalogue, own)]
            if ids := tuple(dict.fromkeys(unit.id for unit in self._own_units[catalogue] + taken)):
                linked = (self.index.names[own.target] for own in catalogue.imports if self.index.sort_of(own.target))
                choices = tuple(self._builder.army_choices(catalogue)) if is_playable else ()
                found.append(Faction(name, ids, tuple(linked), choices, tuple(gained.get(name, ()))))
        return found

    def _faction_of(self, catalogue: Catalogue) -> str | None:
        is_common = catalogue.is_system or (catalogue.is_library and not self._own_units[catalogue])
        return None if is_common else faction_name(str(catalogue.name)) or None

    def _place(self, items: Sequence[Item], home: Home, catalogue: Catalogue, holders: tuple[str, ...] = ()) -> None:
        """A text is held by the nearest upgrade or group that does more than wrap it under its own name."""
        for item in items:
            if item.entry or item in self.roles.modes:
                entry = item.entry or self._add_weapon(item, catalogue)
                is_conditional = item.may_be_shown and item.is_hidden_without_army
                holder = next((name for name in holders[::-1] if not fold(item.name).startswith(fold(name))), None)
                self.homes[entry.place] = replace(home, holder=holder, is_conditional=is_conditional)
            if item in self._units:
                entry = self._add_unit(item, catalogue)
                self.homes[entry.place] = home
                self._place(item.children, replace(home, unit=str(entry.heading)), catalogue)
            elif item.children:
                holds = item.name and item.sort in ("upgrade", "link", "model", "group")
                self._place(item.children, home, catalogue, (*holders, item.name) if holds else holders)

    def _add_unit(self, unit: Item, catalogue: Catalogue) -> Entry:
        category = self._main_categories.get(unit, "")
        sheet = self.datasheets[unit.id] = self._kept.get(unit.id) or self._builder.datasheet(unit, catalogue, category)
        role = self.index.names.get(category, "").strip(" :")
        entry = unit_entry(unit, sheet.unit, role, catalogue, self.index.cost_name, self._vocabulary)
        entry = replace(entry, is_hidden=unit.is_hidden and not unit.may_be_shown and not self._units[unit])
        self.own_entries[catalogue.file].append(entry)
        return entry

    def _add_weapon(self, weapon: Item, catalogue: Catalogue) -> Entry:
        self._modes[weapon.id] = self.roles.modes[weapon]
        self.own_entries[catalogue.file].append(weapon_entry(weapon, self._modes[weapon.id], catalogue, self.index))
        return self.own_entries[catalogue.file][-1]

    def _main_category_by_unit(self) -> dict[Item, str]:
        """The one that its own catalogue gives it. Another may borrow it under a category of its own."""
        given: dict[Item, Counter[str]] = {unit: Counter() for unit in self._units}
        for catalogue in self.index.catalogues:
            own = set(self._own_units[catalogue])
            for offer in catalogue.offered:
                unit = self.index.items.get(offer.target or offer.id)
                if unit and unit in given and (role := offer.role or unit.role):
                    given[unit][role] += len(self.index.catalogues) if unit in own else 1
        given = {unit: roles or Counter(filter(None, [unit.role])) for unit, roles in given.items()}
        return {unit: roles.most_common(1)[0][0] for unit, roles in given.items() if roles}


def _all_within(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        yield item
        if item.children:
            yield from _all_within(item.children)

"""Sets each unit alone in a force of its faction, and makes its datasheet."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from rulekb.army_lists.evaluating.army import Node
from rulekb.army_lists.evaluating.choices import Choice, Choices, Slot
from rulekb.army_lists.evaluating.defaults import fill
from rulekb.army_lists.evaluating.values import is_hidden
from rulekb.army_lists.roles import Roles
from rulekb.model.datasheet import Datasheet, Option
from rulekb_ingest.model.catalogue import Catalogue, Item

from .facts import Fingerprints, facts_of
from .holding import ways_to_show
from .options import Known, OptionTrier
from .setting import Setting


class SheetBuilder:
    def __init__(self, choices: Choices, roles: Roles) -> None:
        self._choices, self._roles, index = choices, roles, choices.index
        self._fingerprints = Fingerprints(index, roles.units)
        self._known: Known = {}
        self._settings: dict[object, Setting] = {}
        self._unfolded = 0
        self._takers: dict[Item, dict[Catalogue, Item]] = defaultdict(dict)  # each faction, with its link
        for faction in (own for own in index.catalogues if not own.is_library and not own.is_system):
            for offer in index.offered_by(faction):
                self._takers[index.items.get(offer.target, offer)].setdefault(faction, offer)

    def datasheet(self, unit: Item, home: Catalogue, role: str) -> Datasheet:
        takers = self._takers[unit]
        factions = [home] if home in takers and self._is_own(unit, home) else list(takers)
        links = {takers[faction] for faction in factions}
        choice = self._choices.of(links.pop() if len(links) == 1 else unit)
        assert choice
        self._unfolded += self._choices.reach(choice).size
        self._choices.check_size(self._unfolded // 4, unit)
        if role and role not in choice.categories:
            choice = choice.in_role(role)
        with self._standing(self.setting(home, factions), choice) as trier:
            option, sizes, is_plain = trier.whole_unit(), trier.growth.sizes(), trier.is_priced_plainly()
        return Datasheet(option, sizes, is_plain, partial(facts_of, option), self._fingerprints.of(choice))

    def _is_own(self, unit: Item, home: Catalogue) -> bool:
        """Others may borrow it, but none takes over all that its catalogue offers."""
        return not any(
            link.imports and link.target == home.id for other in self._takers[unit] for link in other.imports
        )

    def setting(self, home: Catalogue, factions: list[Catalogue]) -> Setting:
        key = tuple(factions) if len(factions) == 1 else (home, *factions)
        if key not in self._settings:
            self._settings[key] = Setting(self._choices, home, factions)
        return self._settings[key]

    def army_choices(self, faction: Catalogue) -> Iterator[Option]:
        """What a force of this faction chooses besides its units."""
        setting = self.setting(faction, [faction])
        for offer in filter(None, map(self._choices.of, self._choices.index.offered_by(faction))):
            is_choice = offer.target not in self._roles.units and not offer.is_group
            if is_choice and not self._roles.is_scaffolding(offer) and self.is_open_to(faction, offer.item):
                with self._standing(setting, offer) as trier:
                    option = trier.whole_unit()
                yield option

    def is_open_to(self, faction: Catalogue, offer: Item) -> bool:
        setting, choice = self.setting(faction, [faction]), self._choices.of(offer)
        place = choice and setting.force.at(choice)
        return bool(place and (not is_hidden(place) or ways_to_show(setting, place, within="army")))

    @contextmanager
    def _standing(self, setting: Setting, choice: Choice) -> Iterator[OptionTrier]:
        node = setting.force.add(Slot(choice))
        try:
            fill(node)
            self._add_absent_models(node)
            setting.take(node)
            yield OptionTrier(setting, node, self._roles, self._known)
        finally:
            node.remove()

    def _add_absent_models(self, unit: Node) -> None:
        """None of each, which nothing counts: so an option's effect on their stat lines is seen too."""
        assert unit.choice
        taken = {node.choice for node in unit.children}
        for slot in unit.choice.slots:
            target = slot.choice.target
            is_absent = target.sort == "model" and slot.choice not in taken and target not in self._roles.units
            if is_absent and not any(is_hidden(unit.at(own)) for own in (*slot.groups, slot.choice)):
                fill(unit.add(slot, 0))

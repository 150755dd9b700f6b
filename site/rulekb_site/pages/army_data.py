"""An edition's units and their options, as the handout needs them to follow an army list. army-tree.js reads it."""

from collections import Counter, defaultdict
from typing import Any

from rulekb.army_lists.index import CatalogueIndex
from rulekb.compendium import Compendium
from rulekb.model.datasheet import Held, Option
from rulekb.model.rule import Rule
from rulekb_ingest.model.catalogue import Item, modified, number_in

_SORTS = ("upgrade", "group", "model", "unit")
_HEADINGS = ("category", "force")
_CHOSEN, _FIXED, _DEFAULT, _CONDITIONAL = range(4)


class ArmyData:
    """Options that are alike are written once, however many units have them."""

    def __init__(self, kb: Compendium, edition: str, number: dict[str, int]) -> None:
        self._kb, self._edition, self._number = kb, edition, number
        self._lists = kb.provenance.editions[edition].army_lists
        self._rows: dict[tuple[Any, ...], int] = {}
        self._written: dict[Option, int] = {}
        self._preselected = _preselected(self._lists.index)

    def json(self) -> dict[str, Any]:
        offers: dict[str, dict[int, None]] = {}
        for faction, option in self._lists.offers():
            offers.setdefault(faction, {})[self._add(option)] = None
        units = [
            (self._number[rule.id], self._add(rule.datasheet))
            for rule in self._kb.rules_in(self._edition)
            if rule.datasheet
        ]
        return {
            "sorts": _SORTS,
            "options": list(self._rows),
            "units": units,
            "modelKinds": self._kinds_of_models(),
            "headings": sorted({item.name for item in self._lists.index.items.values() if item.sort in _HEADINGS}),
            "offers": [(faction, list(options)) for faction, options in offers.items()],
        }

    def _add(self, option: Option, is_preselected: bool = False) -> int:
        if option not in self._written:
            unit = self._rule(option.unit_id)
            texts = option.held + option.by_category
            preselected = self._preselected_in(option)
            row = (
                option.name,
                _SORTS.index(option.sort),
                _presence(option, is_preselected),
                tuple(self._held(held, rule) for held in texts if (rule := self._rule(held.link_id))),
                tuple(self._add(child, child in preselected) for child in option.options + option.folded),
                self._number[unit.id] if unit else -1,
            )
            self._written[option] = self._rows.setdefault(row, len(self._rows))
        return self._written[option]

    def _kinds_of_models(self) -> list[str]:
        """The kinds of stat line that mostly stand in units and models.

        One line's place says little: authors type a vehicle as an upgrade, and put a weapon straight into a model.
        """
        lead: Counter[str] = Counter()
        for option in self._written:
            is_bearer = option.sort in ("unit", "model") or bool(option.unit_id)
            for held in option.held:
                if held.has_stats and (rule := self._rule(held.link_id)):
                    lead[rule.kind] += 1 if is_bearer else -1
        return sorted({"model", *(kind for kind, count in lead.items() if count > 0)})

    def _preselected_in(self, group: Option) -> list[Option]:
        """Only if the group needs them all, besides its default."""
        found = [child for child in group.options if (group.name, child.name) in self._preselected]
        starting = [child for child in group.options if child in found or child.is_default or child.is_fixed]
        return found if len(starting) <= group.minimum else []

    def _held(self, held: Held, rule: Rule) -> tuple[Any, ...]:
        changed = tuple(
            (field.name, value)
            for field in (rule.fields if held.modifiers else ())
            if (value := modified(field.value.plain, field.type_id, held.modifiers)) != field.value.plain
        )
        return self._number[rule.id], "" if held.name == rule.title else held.name, int(held.is_conditional), changed

    def _rule(self, data_id: str) -> Rule | None:
        return self._kb.by_data_id.get((self._edition, data_id))


def _preselected(index: CatalogueIndex) -> set[tuple[str, str]]:
    """By the names of a group and its option, where all groups of that name agree."""
    verdicts: dict[tuple[str, str], set[bool]] = defaultdict(set)
    for group in index.items.values():
        for child in group.children if group.sort == "group" else ():
            name = index.items.get(child.target, child).name
            verdicts[group.name.strip(), name.strip()].add(_has_lifted_minimum(child))
    return {names for names, found in verdicts.items() if all(found)}


def _has_lifted_minimum(item: Item) -> bool:
    """A group has only one default. Authors get a second by a minimum that a modifier takes away again."""
    minimums = (limit for limit in item.limits if limit.is_minimum and number_in(limit.count))
    return any(number_in(modified(limit.count, limit.id, item.modifiers)) == 0 for limit in minimums)


def _presence(option: Option, is_preselected: bool) -> int:
    """Whether its parent has it without a choice being made."""
    if option.is_conditional:
        return _CONDITIONAL
    if option.sort == "group":
        return _FIXED if option.minimum else _CHOSEN
    if option.is_fixed:
        return _FIXED
    return _DEFAULT if option.is_default or is_preselected else _CHOSEN

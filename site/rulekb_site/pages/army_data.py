"""An edition's units and their options, as the handout needs them to follow an army list. army-tree.js reads it."""

from typing import Any

from rulekb.compendium import Compendium
from rulekb.model.datasheet import Held, Option
from rulekb.model.rule import Rule
from rulekb_ingest.model.catalogue import modified

_SORTS = ("upgrade", "group", "model", "unit")
_HEADINGS = ("category", "force")
_FIXED, _DEFAULT, _CONDITIONAL = 1, 2, 3


class ArmyData:
    """Options that are alike are written once, however many units have them."""

    def __init__(self, kb: Compendium, edition: str, number: dict[str, int]) -> None:
        self._kb, self._edition, self._number = kb, edition, number
        self._lists = kb.provenance.editions[edition].army_lists
        self._rows: dict[tuple[Any, ...], int] = {}
        self._written: dict[Option, int] = {}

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
            "headings": sorted({item.name for item in self._lists.index.items.values() if item.sort in _HEADINGS}),
            "offers": [(faction, list(options)) for faction, options in offers.items()],
        }

    def _add(self, option: Option) -> int:
        if option not in self._written:
            unit = self._rule(option.unit_id)
            texts = option.held + option.by_category
            row = (
                option.name,
                _SORTS.index(option.sort),
                _presence(option),
                tuple(self._held(held, rule) for held in texts if (rule := self._rule(held.link_id))),
                tuple(map(self._add, option.options + option.folded)),
                self._number[unit.id] if unit else -1,
            )
            self._written[option] = self._rows.setdefault(row, len(self._rows))
        return self._written[option]

    def _held(self, held: Held, rule: Rule) -> tuple[Any, ...]:
        changed = tuple(
            (field.name, value)
            for field in (rule.fields if held.modifiers else ())
            if (value := modified(field.value.plain, field.type_id, held.modifiers)) != field.value.plain
        )
        return self._number[rule.id], "" if held.name == rule.title else held.name, int(held.is_conditional), changed

    def _rule(self, data_id: str) -> Rule | None:
        return self._kb.by_data_id.get((self._edition, data_id))


def _presence(option: Option) -> int:
    """Whether its parent has it without a choice being made."""
    if option.is_conditional:
        return _CONDITIONAL
    if option.sort == "group":
        return _FIXED if option.minimum else 0
    return _FIXED if option.is_fixed else _DEFAULT if option.is_default else 0

"""An edition's units and their options, as the handout needs them to follow an army list. army-tree.js reads it.

Every figure and every effect is worked out here, so the script evaluates nothing.
"""

from typing import Any

from rulekb.compendium import Compendium
from rulekb.model.datasheet import Effect, Held, Option, Ways
from rulekb.model.rule import Rule
from rulekb_site.writers.labels import points_of

_SORTS = ("upgrade", "group", "model", "unit")
_HEADINGS = ("category", "force")


class ArmyData:
    """Options that are alike are written once, however many units have them. So are their needs."""

    def __init__(self, kb: Compendium, edition: str, number: dict[str, int]) -> None:
        self._kb, self._edition, self._number = kb, edition, number
        self._lists = kb.army_lists(edition)
        self._rows: dict[tuple[Any, ...], int] = {}
        self._written: dict[Option, int] = {}
        self._ways: dict[Ways, int] = {(): 0}

    def json(self) -> dict[str, Any]:
        sheets = {rule: own.unit for rule in self._kb.rules_in(self._edition) if (own := rule.listing.datasheet)}
        units = {rule: self._add(unit, rule) for rule, unit in sheets.items()}
        offers: list[tuple[str | None, list[int]]] = []
        for faction in self._lists.factions:
            rows = (units[rule] for id_ in faction.unit_ids if (rule := self._rule(id_)) in units and rule)
            offers.append((faction.name, list(dict.fromkeys([*rows, *map(self._add, faction.choices)]))))
        offered = {row for _, found in offers for row in found}
        offers.append((None, [row for row in units.values() if row not in offered]))
        return {
            "sorts": _SORTS,
            "options": list(self._rows),
            "ways": list(self._ways),
            "units": [(self._number[rule.id], row) for rule, row in units.items()],
            "headings": sorted({item.name for item in self._lists.index.items.values() if item.sort in _HEADINGS}),
            "scaffolding": sorted(self._lists.scaffolding),
            "offers": offers,
        }

    def _add(self, option: Option, unit: Rule | None = None) -> int:
        if option not in self._written:
            page = unit or self._rule(option.page_id)
            texts = option.held + option.by_category
            row = (
                option.name,
                _SORTS.index(option.sort),
                option.starts_with,
                option.minimum,
                option.maximum or 0,
                self._needs(option.needs),
                tuple(self._held(held, rule) for held in texts if (rule := self._rule(held.link_id))),
                tuple(map(self._add, option.options)),
                self._number[page.id] if page else -1,
                tuple(self._effect(effect, rule) for effect in option.effects if (rule := self._rule(effect.link_id))),
                int(option.is_open),
                points_of(unit) if unit else option.price,
            )
            self._written[option] = self._rows.setdefault(row, len(self._rows))
        return self._written[option]

    def _needs(self, ways: Ways) -> int:
        return self._ways.setdefault(ways, len(self._ways))

    def _held(self, held: Held, rule: Rule) -> tuple[Any, ...]:
        written = {field.name: str(field.value) for field in rule.fields}
        changed = tuple(cell for cell in held.cells if written.get(cell[0]) != cell[1])
        varies = tuple((own.field, own.value, self._needs(own.ways)) for own in held.varies)
        return (
            self._number[rule.id],
            "" if held.name == rule.title else held.name,
            self._needs(held.needs),
            changed,
            varies,
        )

    def _effect(self, effect: Effect, rule: Rule) -> tuple[Any, ...]:
        return self._number[rule.id], effect.field, effect.old, effect.new, int(effect.is_step)

    def _rule(self, data_id: str) -> Rule | None:
        return self._kb.by_data_id.get((self._edition, data_id))

"""A datasheet as a list of facts, and a fingerprint for whatever else its data says."""

from collections import defaultdict
from collections.abc import Container, Iterator
from functools import lru_cache

from rulekb.army_lists.evaluating.choices import Choice
from rulekb.army_lists.index import CatalogueIndex
from rulekb.army_lists.wording import effect_words, limit_words, ways_words
from rulekb.language.names import digest
from rulekb.model.datasheet import BARRED, DEFAULT, EFFECT, LIMIT, NEEDS, PRICE, Fact, Option, Ways
from rulekb_ingest.model.catalogue import Item
from rulekb_ingest.model.modifiers import ALWAYS, Condition, Modifier, Query, number_in

from .entries import rules_brought

_FINGERPRINT = 12  # characters


def facts_of(unit: Option) -> tuple[Fact, ...]:
    """What several groups say of one option is one fact, so that regrouping changes none."""
    found: dict[tuple[str, str | None, str], dict[str, None]] = defaultdict(dict)
    for held in (held for bearer in standard_bearers(unit) for held in bearer.held if not held.needs):
        for field, value in held.cells:
            found[held.name, None, field][value] = None
    has_several_models = len(list(unit.models())) > 1

    def add(parent: Option, model: str | None, seen: set[Option]) -> None:
        for option in parent.options:
            if option not in seen:
                seen.add(option)
                for aspect, value in _aspects(option):
                    found[option.name, model, aspect][value] = None
                is_own_scope = option.sort == "model" and has_several_models
                add(option, option.name if is_own_scope else model, set() if is_own_scope else seen)

    add(unit, None, set())
    return tuple(
        Fact(*key, " or ".join(sorted(values, key=lambda own: (len(own), own)))) for key, values in found.items()
    )


def standard_bearers(unit: Option) -> list[Option]:
    """The unit, its models, and all that they start with."""
    models = list(unit.models())
    return list(dict.fromkeys((unit, *models, *(part for own in (unit, *models) for part in own.all_standard()))))


def _aspects(option: Option) -> list[tuple[str, str]]:
    if option.sort == "group":
        return [(LIMIT, limit_words(option))] * bool(limit_words(option))
    prices = ", ".join((option.price, *option.other_costs))
    found = {
        PRICE: "" if option.is_fixed and option.minimum == option.maximum and prices == "0" else prices,
        LIMIT: limit_words(option),
        DEFAULT: str(option.starts_with or ""),
        EFFECT: "; ".join(
            [*effect_words(option.effects), *(own.name for own in rules_brought(option) if not option.starts_with)]
        ),
        NEEDS: _in_order(option.needs),
        BARRED: _in_order(option.barred),
    }
    return [(aspect, value) for aspect, value in found.items() if value]


def _in_order(ways: Ways) -> str:
    return ways_words(tuple(sorted(tuple(sorted(way)) for way in ways)), most=None)


@lru_cache(maxsize=1 << 16)
def _digest(logic: str) -> str:
    return digest(logic, _FINGERPRINT)


class Fingerprints:
    """Of names, limits, categories and modifiers, as a set. Ids, order and grouping are left out."""

    def __init__(self, index: CatalogueIndex, units: Container[Item]) -> None:
        self._index, self._units = index, units
        self._own: dict[Choice, frozenset[str]] = {}
        self._modifiers: dict[Modifier, object] = {}

    def of(self, unit: Choice) -> str:
        reached = [unit]
        seen = {unit}
        for choice in reached:
            inner = choice.options if choice is unit or choice.target not in self._units else ()
            reached += [own for own in inner if own not in seen]
            seen.update(inner)
        for choice in seen.difference(self._own):
            self._own[choice] = frozenset(map(_digest, map(repr, self._logic(choice))))
        return digest("".join(sorted(frozenset[str]().union(*map(self._own.__getitem__, seen)))), _FINGERPRINT)

    def _logic(self, choice: Choice) -> Iterator[object]:
        name = "" if choice.is_group else choice.target.name
        limits = {own.id: (own.is_minimum, number_in(own.value), self._query(own.query)) for own in choice.limits}
        yield from ((name, limit) for limit in limits.values() if limit[1] or not limit[0])
        yield from ((name, self._name(id_)) for id_ in choice.categories)
        yield from ((name, self._name(id_), number_in(choice.costs[id_])) for id_ in choice.priced)
        yield from [(name, "hidden")] * choice.is_hidden
        for bearer in (choice, *(own for writing in choice.writings for own in (writing.text, *writing.groups))):
            fields = {id_: label for id_, label, _ in bearer.target.cells} | limits
            for own in (*bearer.relative, *(own for found in bearer.modifiers.values() for own in found)):
                if own.gate != ALWAYS or own.field != "name":
                    yield name, bearer is not choice and bearer.target.name, fields.get(own.field), self._modifier(own)

    def _name(self, id_: str) -> str:
        return self._index.names.get(id_) or self._index.cost_names.get(id_) or id_

    def _query(self, query: Query | None) -> object:
        return query and (*map(self._name, query[:3]), query.is_deep and query.scope != "parent", query.is_percent)

    def _modifier(self, own: Modifier) -> object:
        if own not in self._modifiers:
            self._modifiers[own] = self._in_names(own)
        return self._modifiers[own]

    def _in_names(self, own: Modifier) -> object:
        field = self._name(own.field) if own.field in self._index.cost_names or own.field.isalpha() else ""
        repeats = [[(self._query(repeat.query), *repeat[1:]) for repeat in level] for level in own.gate.repeats]
        value = number_in(own.value) or self._name(own.value)
        return own.type, field, value, own.old, own.affects, self._conditions(own.gate.conditions), repeats

    def _conditions(self, conditions: tuple[Condition, ...]) -> list[str]:
        return sorted(repr((c.type, c.value, self._query(c.query), self._conditions(c.members))) for c in conditions)

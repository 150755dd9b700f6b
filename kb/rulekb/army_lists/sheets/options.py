"""Tries each option of a unit: what it costs there, how many it may take, and what it changes."""

from collections.abc import Callable, Iterator
from typing import Literal

from rulekb.army_lists.evaluating.army import Node
from rulekb.army_lists.evaluating.choices import Choice, Slot, asked_by
from rulekb.army_lists.evaluating.conditions import categories_of, cost, role_of, scope_of
from rulekb.army_lists.evaluating.defaults import leads_back, number_of
from rulekb.army_lists.evaluating.values import (
    binds_its_parent,
    bounds,
    counts_selections,
    is_hidden,
    limit_of,
    name_of,
    writings_by_category,
    writings_of,
    written_hidden,
)
from rulekb.army_lists.index import shown_name
from rulekb.army_lists.roles import Roles
from rulekb.model.datasheet import POINTS, Option, Varying, Ways, not_worked_out
from rulekb_ingest.model.modifiers import format_number, number_in

from .holding import alternatives, held_by, ways_to_show
from .scene import Scene, displaced_by, ids_in, one_less, one_more
from .setting import Setting, Within, simplest
from .sizes import Growth

Known = dict[object, Option | None]


class OptionTrier:
    """`known` holds the options that came out alike wherever they stand, and lasts from unit to unit."""

    def __init__(self, setting: Setting, unit: Node, roles: Roles, known: Known) -> None:
        self._setting, self._unit, self._roles, self._known = setting, unit, roles, known
        self._choices, self._index = unit.army.choices, unit.army.index
        self.growth = Growth(unit)
        present = (node.choice for node in unit.subtree() if node.choice and node.total)
        self._own_kinds = frozenset[str]().union(*map(roles.kinds_of_lines, present))

    def whole_unit(self) -> Option:
        unit = self._unit
        varies = {own: None for node in unit.subtree() if node.number for own in self._other_prices(node, unit)}
        own = Option(
            shown_name(name_of(unit)),
            "unit",
            format_number(cost(unit, self._index.cost_type)),
            self._other_costs(unit),
            other_limits=tuple(self._other_limits(unit)),
            needs=ways_to_show(self._setting, unit, within="army") if is_hidden(unit) else (),
            barred=self._barred(unit, "army"),
            varies=tuple(varies),
        )
        return self._with_contents(own, unit)

    def is_priced_plainly(self) -> bool:
        points = self._index.cost_type
        for node in self._unit.subtree():
            for own in filter(None, (node.choice, *node.groups)):
                is_limited_plainly = all(limit.query.scope == "parent" for limit in own.limits if limit.is_minimum)
                is_paid = node is not self._unit and node.choice and points in node.choice.priced
                if points in own.modifiers or (is_paid and not is_limited_plainly):
                    return False
        return True

    def _with_contents(self, option: Option, node: Node) -> Option:
        assert node.choice
        scene = Scene(self._unit) if node.choice.options else None
        role = role_of(node) if node is self._unit else ""
        categories = (self._index.items.get(id_) for id_ in categories_of(node) if id_ != role)
        return option.but(
            held=tuple(dict.fromkeys(held_by(self._setting, node, writings_of(node)))),
            by_category=tuple(dict.fromkeys(held_by(self._setting, node, writings_by_category(node)))),
            keywords=tuple(own.name.strip(" :") for own in categories if own and self._roles.is_a_keyword(own)),
            options=self._options_of(node, node.choice, (), scene) if scene else (),
        )

    def _options_of(self, parent: Node, holder: Choice, groups: tuple[Choice, ...], scene: Scene) -> tuple[Option, ...]:
        choices = (own for own in holder.options if not leads_back(parent, own, groups))
        return tuple(filter(None, (self._option(parent, Slot(own, groups), scene) for own in choices)))

    def _option(self, parent: Node, slot: Slot, scene: Scene) -> Option | None:
        reach = self._choices.reach(slot.choice)
        displaced = None if slot.choice.is_group else displaced_by(parent, slot)
        rivals = (own for own in parent.children if own is displaced or not set(own.groups).isdisjoint(slot.groups))
        is_alike_anywhere = (
            not reach.is_relative
            and not parent.army.senders
            and reach.asks.isdisjoint(scene.present)
            and reach.ids.isdisjoint(scene.watched)
            and not number_of(parent, slot.choice)
            and not any(group.writings for group in slot.groups)
            and all(own.choice and own.choice.may_answer_to.isdisjoint(scene.watched) for own in rivals)
        )
        if not is_alike_anywhere:
            return self._tried(parent, slot, scene, displaced)
        key = slot.choice, self._own_kinds, reach.asks and self._setting, reach.asks & self._setting.in_unit
        if key not in self._known:
            self._known[key] = self._tried(parent, slot, scene, displaced)
        return self._known[key]

    def _tried(self, parent: Node, slot: Slot, scene: Scene, displaced: Node | None) -> Option | None:
        choice, place = slot.choice, parent.at(*slot)
        least, most = bounds(place)
        needs = self._needs(place, most)
        if needs is None or self._roles.is_scaffolding(choice):
            return None
        taken = [own for own in parent.children if (own.choice is choice or choice in own.groups) and own.number]
        limits = tuple(self._other_limits(place))
        option = Option(
            shown_name(name_of(place)),
            "group",
            "0",
            (),
            least,
            most or None,
            limits,
            needs=needs,
            barred=self._barred(place, "unit"),
        )
        if choice.is_group:
            inner = self._options_of(parent, choice, (*slot.groups, choice), scene)
            return option.but(options=inner, is_open=any(own.is_assumed for own in taken)) if inner else None
        starts_with = int(sum(own.number for own in taken if not own.is_assumed))
        reach = self._choices.reach(choice)
        scene.remember(reach.ids.union(ids_in(displaced), *(own.ids for own in slot.groups)), reach.is_relative)
        with one_less(displaced):
            return self._taken(option.but(starts_with=starts_with), parent, slot, scene, displaced)

    def _needs(self, place: Node, most: int | None) -> Ways | None:
        """None if it can never be taken here."""
        assert place.choice
        if is_hidden(place):
            return ways_to_show(self._setting, place) or None
        for limit in place.choice.limits if most == 0 else ():
            if not limit.is_minimum and binds_its_parent(place, limit) and limit_of(place, limit) == 0:
                others = alternatives(self._setting, place, limit.id, limit.value)
                return tuple(way for count, ways in others.items() if number_in(count) for way in ways) or None
        return ()

    def _barred(self, place: Node, within: Within) -> Ways:
        assert place.choice
        fields = [("hidden", written_hidden(place.choice))]
        fields += ((own.id, own.value) for own in place.choice.limits if not own.is_minimum)
        modified = (own for own in fields if own[0] in place.choice.modifiers)
        found = (
            alternatives(self._setting, place, field, written, within=within).items() for field, written in modified
        )
        return simplest(
            tuple(
                way for own in found for value, ways in own if value == "true" or number_in(value) == 0 for way in ways
            )
        )

    def _taken(self, option: Option, parent: Node, slot: Slot, scene: Scene, displaced: Node | None) -> Option:
        choice, points, reach = slot.choice, self._index.cost_type, self._choices.reach(slot.choice)
        sort: Literal["model", "upgrade"] = "model" if self._is_own_model(choice, option) else "upgrade"
        # A model's effect on the unit's price is in the price at each size.
        moves_prices = choice.target.sort != "model" and (
            reach.is_relative or not reach.ids.isdisjoint(scene.price_asks)
        )

        def price_now(node: Node) -> float:
            if not moves_prices:
                return cost(node, points)
            with_it = cost(self._unit, points)
            with one_less(node):
                return (with_it - cost(self._unit, points)) / parent.total

        with one_more(parent, slot) as node:
            is_same_again = displaced and displaced.choice is choice and not displaced.is_assumed
            effects = () if is_same_again else scene.effects(ids_in(node, displaced), reach.is_relative, displaced)
            may_grow = choice.target.sort != "model" and (moves_prices or points in choice.modifiers or reach.asks)
            option = option.but(
                sort=sort,
                price=self._by_size(lambda: price_now(node)) if may_grow else format_number(price_now(node)),
                other_costs=self._other_costs(node),
                varies=tuple(self._other_prices(node, node)),
                effects=effects,
                page_id=choice.target.id if self._roles.has_a_page(choice.target) else "",
            )
            is_unit = choice.target in self._roles.units and not option.starts_with
            return option.but(is_unit=True) if is_unit else self._with_contents(option, node)

    def _is_own_model(self, choice: Choice, option: Option) -> bool:
        """Unlike a transport that a squad may add, whose stat line is of another kind than the squad's."""
        kinds = self._roles.kinds_of_lines(choice)
        is_alike = not kinds or not self._own_kinds or not kinds.isdisjoint(self._own_kinds)
        return self._roles.is_a_model(choice) and (is_alike or option.starts_with > 0)

    def _by_size(self, price: Callable[[], float]) -> str:
        with self.growth.by(0) as fewest:
            first = price()
        if not self.growth.most_more:
            return format_number(first)
        with self.growth.by(self.growth.most_more) as most:
            last = price()
        if round(last - first, 2) == 0 or most == fewest:
            return format_number(first)
        with self.growth.by(1) as next_size:
            step, is_even = (last - first) / (most - fewest), next_size > fewest
            is_even = is_even and round((price() - first) / (next_size - fewest) - step, 2) == 0
        if is_even and round(first - step * fewest, 2) == 0:
            return f"{format_number(step)} a model"
        if is_even:
            return f"{format_number(first)}, and {format_number(step)} a further model"
        return f"{format_number(first)}, or {format_number(last)} at {most} models"

    def _other_prices(self, node: Node, whole: Node) -> Iterator[Varying]:
        """What `whole` costs in the armies in which this part of it has another price."""
        assert node.choice
        points = self._index.cost_type
        if points in node.choice.unknown_fields:
            yield not_worked_out(POINTS)
        if points in node.choice.modifiers:
            # What grows with the unit is in the price, and what its choices do to the unit's own is in theirs.
            is_counted = any(own.gate.repeats or "model" in asked_by([own]) for own in node.choice.modifiers[points])
            within: Within = "army" if whole is self._unit or is_counted else "anywhere"
            others = alternatives(self._setting, node, points, node.choice.costs.get(points) or "0", within=within)
            parts = sum(own.number * cost(own, points) for own in node.children)
            for value, ways in others.items():
                step = ((number_in(value) or 0) + parts - cost(node, points)) * node.total / whole.total
                yield Varying(POINTS, format_number(cost(whole, points) + step), ways)

    def _other_costs(self, node: Node) -> tuple[str, ...]:
        choices = [own.choice for own in node.subtree() if own.choice]
        priced = {id_ for own in choices for id_ in (*own.priced, *own.modifiers)} - {self._index.cost_type}
        names = self._index.cost_names
        amounts = ((cost(node, id_), name) for id_, name in names.items() if id_ in priced)
        return tuple(f"{format_number(amount)} {name.strip()}" for amount, name in amounts if amount)

    def _other_limits(self, place: Node) -> Iterator[str]:
        """Those on a whole unit or army, and one that grows with the unit."""
        assert place.choice
        for limit in place.choice.limits:
            if limit.is_minimum or not counts_selections(limit) or not (count := limit_of(place, limit)):
                continue
            scope = scope_of(place, limit.query.scope)
            if scope and not scope.is_selection:
                yield f"{count} in {'an army' if scope.sort == 'roster' else 'a force'}"
            elif limit.query.scope not in ("parent", "self", "model") and scope is not place:
                yield f"{count} in the unit"
            if limit.id in place.choice.modifiers and self.growth.most_more and place is not self._unit:
                with self.growth.by(self.growth.most_more) as models:
                    later = limit_of(place, limit) or count
                if later != count:
                    is_one_each = later - count == self.growth.most_more
                    yield "and 1 more for each further model" if is_one_each else f"or {later} at {models} models"

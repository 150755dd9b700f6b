"""What the data offers, with its links followed. Shared entries stay shared, so this is a graph and no tree."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from rulekb.army_lists.index import CatalogueIndex
from rulekb.model.datasheet import Held
from rulekb_ingest.files import limits
from rulekb_ingest.model.catalogue import Item
from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.modifiers import Modifier, in_order, number_in

SELECTABLE = ("unit", "model", "upgrade", "group", "link")
# A datasheet shows a shared list wherever it is linked, so links that fork again and again multiply its size.
# Real data unfolds to about three options for each of its own.
_UNFOLDED_FOR_EACH = 30
_UNFOLDED_BY_ANY = 20_000


class Layered:
    """An item under the link that leads to it."""

    def __init__(self, layers: tuple[Item, ...]) -> None:
        self.layers, self.target, self.item = layers, layers[0], layers[-1]
        self.is_hidden = any(layer.is_hidden for layer in layers)
        modifiers = in_order(modifier for layer in layers for modifier in layer.modifiers)
        self.relative = [modifier for modifier in modifiers if modifier.is_relative]
        self.modifiers: dict[str, list[Modifier]] = {}  # by field
        for modifier in modifiers:
            if not modifier.is_relative:
                self.modifiers.setdefault(modifier.field, []).append(modifier)
        self.unknown_fields = {own.field for own in modifiers if not own.is_worked_out}
        self.asks = asked_by(modifiers) if modifiers else frozenset[str]()


class Writing(NamedTuple):
    """A rule or a profile, and the groups of texts that it stands in."""

    text: Layered
    groups: tuple[Layered, ...]


class Reach(NamedTuple):
    """Of a choice with all that is below it."""

    ids: frozenset[str]  # that its selections may answer to
    asks: frozenset[str]  # the ids that its conditions and repeats count
    size: int
    depth: int
    is_relative: bool  # it changes other selections


class Choice(Layered):
    """Something that a list can take, or a group of such."""

    def __init__(self, layers: tuple[Item, ...], choices: "Choices") -> None:
        super().__init__(layers)
        self._choices = choices
        self.is_group = self.target.sort == "group"
        self.ids = frozenset(filter(None, (self.target.id, self.item.id)))
        self.categories = tuple(dict.fromkeys(id_ for layer in layers for id_ in layer.categories))
        self.role = self.item.role or self.target.role
        self.limits = tuple(limit for layer in layers for limit in layer.limits)
        self.costs = {type_id: cost for layer in layers for type_id, cost in layer.costs.items()}  # a link's wins
        self.priced = [type_id for type_id, cost in self.costs.items() if number_in(cost)]
        self.has_plain_limits = all(
            own.query[:3] == ("selections", "parent", "") and not own.query.is_percent for own in self.limits
        )
        self.has_fixed_limits = self.has_plain_limits and not any(own.id in self.modifiers for own in self.limits)
        added = (own.value for own in (*self.modifiers.get("category", ()), *self.relative) if own.field == "category")
        self.may_answer_to = self.ids.union(self.categories, added, (self.target.sort, "any"))

    def in_role(self, category: str) -> "Choice":
        """As the links that offer it would have it."""
        link = replace(self.item, id="", target=self.target.id, role=category, categories=(category,))
        bare = replace(link, modifiers=(), limits=(), costs={}, children=[], is_hidden=False)
        return Choice((*self.layers, bare), self._choices)

    @cached_property
    def options(self) -> list["Choice"]:
        inner = (child for layer in self.layers for child in layer.children if child.sort in SELECTABLE)
        return list(filter(None, map(self._choices.of, inner)))

    @cached_property
    def starting_options(self) -> list["Choice"]:
        """Most options have no minimum and no default, so a new selection cannot start with them."""

        def may_start(own: Choice) -> bool:
            has_amount = own.item.default_amount or own.target.default_amount or "defaultAmount" in own.modifiers
            return bool(has_amount or own.is_group or any(limit.is_minimum for limit in own.limits))

        return list(filter(may_start, self.options))

    @cached_property
    def sends(self) -> bool:
        """It has modifiers for other selections."""
        return bool(self.relative) or any(writing.text.relative for writing in self.writings)

    @cached_property
    def slots(self) -> list["Slot"]:
        """What it can take, through its groups. An option that leads back to itself is left out."""
        self._choices.reach(self)
        return list(self._slots(()))

    def _slots(self, groups: tuple["Choice", ...]) -> Iterator["Slot"]:
        for option in self.options:
            if not option.is_group:
                yield Slot(option, groups)
            elif all(option.target is not group.target for group in groups):
                yield from option._slots((*groups, option))

    @cached_property
    def category_changes(self) -> list[tuple[frozenset[str], str]]:
        """Each category that a modifier gives or takes, after the ids that it asks for."""
        return [(asked_by([own]), own.value) for own in self.modifiers.get("category", ())]

    @cached_property
    def writings(self) -> list[Writing]:
        return list(self._choices.writings_in(self.layers, (), set()))


class Slot(NamedTuple):
    """A choice in its place."""

    choice: Choice
    groups: tuple[Choice, ...] = ()


class Choices:
    def __init__(self, index: CatalogueIndex) -> None:
        self.index = index
        self._choices: dict[Item, Choice | None] = {}
        self._reaches: dict[Choice, Reach] = {}
        self._texts: dict[Item, Layered] = {}
        self.fixed_texts: dict[Item, Held] = {}  # those without modifiers, which read alike wherever they stand
        self.circular: set[Item] = set()  # those that lead back to themselves
        self._open: list[Item] = []
        self.most_unfolded = _UNFOLDED_BY_ANY + _UNFOLDED_FOR_EACH * (len(index.items) + len(index.links))

    def of(self, item: Item) -> Choice | None:
        """None for a link that leads nowhere."""
        if item not in self._choices:
            layers = self.index.layers(item)
            self._choices[item] = Choice(layers, self) if layers else None
        return self._choices[item]

    def with_id(self, id_: str) -> Choice | None:
        return self.of(item) if (item := self.index.items.get(id_)) else None

    def reach(self, choice: Choice) -> Reach:
        """Refuses links that go on too long, before anything follows them."""
        if choice in self._reaches:
            return self._reaches[choice]
        if choice.target in self._open:
            self.circular.update(self._open[self._open.index(choice.target) :])
            return Reach(choice.may_answer_to, choice.asks, 1, 1, bool(choice.relative))
        _check_depth(len(self._open), choice.item)
        self._open.append(choice.target)
        inner = list(map(self.reach, choice.options))
        self._open.pop()
        categories = filter(None, map(self.with_id, choice.categories))
        writings = [writing for bearer in (choice, *categories) for writing in bearer.writings]
        texts = [own for writing in writings for own in (writing.text, *writing.groups)]
        reach = self._reaches[choice] = Reach(
            choice.may_answer_to.union(*(own.ids for own in inner)),
            choice.asks.union(*(own.asks for own in texts), *(own.asks for own in inner)),
            1 + sum(own.size for own in inner),
            1 + max((own.depth for own in inner), default=0),
            any(own.relative for own in (choice, *texts)) or any(own.is_relative for own in inner),
        )
        _check_depth(reach.depth, choice.item)
        self.check_size(reach.size, choice.item)
        return reach

    def check_size(self, size: int, item: Item) -> None:
        if size > self.most_unfolded:
            limit = f"the limit of {self.most_unfolded:,} options for data of this size"
            raise InputError(f"{_named(item)} unfold past {limit}.")

    def writings_in(self, layers: Iterable[Item], groups: tuple[Layered, ...], seen: set[object]) -> Iterator[Writing]:
        for child in (child for layer in layers for child in layer.children if child.sort.startswith("text")):
            _check_depth(len(groups), child)
            if not (found := self.index.layers(child)):
                continue
            text = self._texts[child] = self._texts.get(child) or Layered(found)
            if text.target.entry:
                yield Writing(text, groups)
            elif (key := (text.target, child.is_hidden, child.modifiers)) not in seen:
                seen.add(key)
                yield from self.writings_in(found, (*groups, text), seen)


def asked_by(modifiers: Iterable[Modifier]) -> frozenset[str]:
    return frozenset(query.child or "any" for gate in {own.gate for own in modifiers} for query in gate.queries())


def _check_depth(depth: int, item: Item) -> None:
    if depth > limits.NESTING:
        raise InputError(f"{_named(item)} are nested past the limit of {limits.NESTING} levels.")


def _named(item: Item) -> str:
    return f'{item.file}: the links of "{item.name}"'

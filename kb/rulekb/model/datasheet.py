"""What army-list data says of an entry; and of a unit, what it holds, what it may take, and at what price."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

POINTS = "Points"


@dataclass(frozen=True)
class Home:
    """Where army-list data has a rule."""

    faction: str | None = None  # None in the game system, and in a library without units
    unit: str | None = None
    holder: str | None = None  # the weapon, upgrade or group that it stands in, unless that only wraps it
    is_library: bool = False
    is_conditional: bool = False  # it takes the place of another in some armies, or with some choices

    @property
    def rank(self) -> tuple[bool, ...]:
        """The commonest comes first."""
        in_one_faction = bool(self.faction) and not self.is_library
        return bool(self.unit), in_one_faction, bool(self.faction), bool(self.holder), self.is_conditional


COMMON = Home()


# What something needs: any one of these, each with all its names. A name may start with "no ".
Ways = tuple[tuple[str, ...], ...]


class Varying(NamedTuple):
    """What a figure is in some armies."""

    field: str
    value: str
    ways: Ways


def not_worked_out(field: str) -> Varying:
    return Varying(field, "?", (("a modifier that rulekb cannot work out",),))


class Held(NamedTuple):
    """A rule or a profile, as one selection has it."""

    link_id: str
    name: str  # with its value: "Bulky (4)"
    has_stats: bool
    cells: tuple[tuple[str, str], ...] = ()  # all its fields
    needs: Ways = ()  # it has it only then
    varies: tuple[Varying, ...] = ()


class Effect(NamedTuple):
    """What taking an option changes elsewhere in its unit: a figure of a stat line, or with no field a rule."""

    link_id: str
    name: str
    field: str
    old: str | None
    new: str | None
    is_step: bool = False  # it adds to the figure, and does not set it


@dataclass(frozen=True, eq=False)
class Option:
    """A unit, a model, an upgrade, or a group to choose among. Shared lists are one object in all their units."""

    name: str
    sort: Literal["unit", "model", "upgrade", "group"]
    price: str = "0"  # of one, with all that it must have: "10", or "25 a model"
    other_costs: tuple[str, ...] = ()
    minimum: int = 0
    maximum: int | None = None
    other_limits: tuple[str, ...] = ()  # such as "2 in the unit"
    starts_with: int = 0  # how many its parent has by default
    is_open: bool = False  # a choice must be made in this group, and it has no default
    needs: Ways = ()  # it can only be taken then
    barred: Ways = ()  # it cannot be taken then
    varies: tuple[Varying, ...] = ()  # its price
    effects: tuple[Effect, ...] = ()
    held: tuple[Held, ...] = ()
    by_category: tuple[Held, ...] = ()  # the rules of the categories that it is in
    keywords: tuple[str, ...] = ()
    options: tuple["Option", ...] = ()
    page_id: str = ""  # of a unit, or of a weapon with several modes, that has a page of its own
    is_unit: bool = False  # then its options are on that page

    def but(self, **changes: object) -> "Option":
        """As `dataclasses.replace`, which would take a twentieth of the evaluator's time."""
        changed = object.__new__(Option)
        changed.__dict__.update(self.__dict__, **changes)
        return changed

    @property
    def is_fixed(self) -> bool:
        """Every one of its parents has it."""
        return self.starts_with > 0 and self.minimum > 0 and self.sort != "group"

    def standard_parts(self) -> Iterator["Option"]:
        """What it starts with, through its groups but no deeper."""
        for option in self.options:
            if option.sort == "group":
                yield from option.standard_parts()
            elif option.starts_with:
                yield option

    def all_standard(self) -> Iterator["Option"]:
        for part in self.standard_parts():
            yield part
            yield from part.all_standard()

    def descendants(self, conditional_too: bool = True) -> list["Option"]:
        """Each once, however many ways lead to it."""
        found: dict[Option, None] = {}

        def add(parent: Option) -> None:
            for option in parent.options:
                if option not in found and (conditional_too or not option.needs):
                    found[option] = None
                    add(option)

        add(self)
        return list(found)

    def models(self) -> Iterator["Option"]:
        """The models that it has or may have. Those of another unit that it may add are that unit's."""
        for option in self.options:
            if not option.needs and not option.is_unit:
                yield from [option] * (option.sort == "model")
                yield from option.models() if option.sort == "group" or option.starts_with else ()


class Fact(NamedTuple):
    """One thing that a datasheet says, as diffs and exports have it."""

    subject: str  # a stat line or an option
    model: str | None  # whose option it is, in a unit with several models
    aspect: str  # a field of a stat line, or one of `ASPECTS`
    value: str


PRICE, LIMIT, DEFAULT, EFFECT, NEEDS, BARRED = ASPECTS = ("points", "limit", "default", "gives", "needs", "not with")


@dataclass(frozen=True, eq=False)
class Datasheet:
    """What a unit is and may become, alone in a force of its faction."""

    unit: Option  # empty if it is read from an export
    sizes: tuple[tuple[str, str], ...]  # each with its points, if it has more than one
    is_priced_plainly: bool  # its points are a sum of written costs, as an export without datasheets had them
    facts: Callable[[], tuple[Fact, ...]]  # only diffs and exports ask for these
    fingerprint: str  # of the logic in its data, whatever its order and its ids


class User(NamedTuple):
    """A unit, weapon or upgrade that has a rule."""

    name: str
    is_unit: bool
    value: str | None


@dataclass(frozen=True, eq=False)
class Listing:
    """All that army-list data says of an entry besides its words."""

    homes: tuple[Home, ...] = ()
    ids: tuple[str, ...] = ()  # the data's own, which last within one game system
    system: str = ""
    users: tuple[User, ...] = ()
    owner: str | None = None  # the one unit that has it
    modes: tuple[str, ...] = ()  # of a weapon with several: their ids
    datasheet: Datasheet | None = None
    is_model: bool = False  # the stat line of a model, and not of its equipment

    @cached_property
    def factions(self) -> tuple[str, ...]:
        """Empty for what is common to all."""
        named = [home.faction for home in self.homes if home.faction]
        return tuple(dict.fromkeys(named)) if len(named) == len(self.homes) else ()


UNLISTED = Listing()

"""What army-list data says of a unit: what it holds, what it may take, and at what price."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from rulekb_ingest.model.catalogue import Modifier

POINTS = "Points"


@dataclass(frozen=True, slots=True)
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


@dataclass(frozen=True, slots=True)
class Held:
    """A rule or a profile, as one selection has it."""

    link_id: str
    name: str  # with its value: "Bulky (4)"
    has_stats: bool
    is_conditional: bool = False  # only in some armies, or with some choices
    modifiers: tuple[Modifier, ...] = ()  # of its fields


@dataclass(frozen=True, slots=True, eq=False)
class Option:
    """A unit, a model, an upgrade, or a group to choose among. Shared lists are one object in all their units."""

    name: str
    sort: Literal["unit", "model", "upgrade", "group"]
    points: float = 0  # of one, with all that it must have; of a group, of the choices that must be made
    minimum: int = 0
    maximum: int | None = None
    is_default: bool = False
    is_conditional: bool = False
    held: tuple[Held, ...] = ()
    options: tuple["Option", ...] = ()
    unit_id: str = ""  # of a unit that has a datasheet of its own
    by_category: tuple[Held, ...] = ()  # the rules of the categories that it is in
    folded: tuple["Option", ...] = ()  # of a shared list that only some armies have, which a datasheet only names

    @property
    def is_fixed(self) -> bool:
        """Every one of its parents has it."""
        return self.minimum > 0 and not self.is_conditional and self.sort != "group"

    def fixed_parts(self) -> Iterator["Option"]:
        """What it always holds or starts with, through its groups but no deeper."""
        for option in self.options:
            starts_with_it = option.is_default and self.minimum > 0 and not option.is_conditional
            if option.sort == "group" and not option.is_conditional:
                yield from option.fixed_parts()
            elif option.is_fixed or starts_with_it:
                yield option

    def all_fixed(self) -> Iterator["Option"]:
        for part in self.fixed_parts():
            yield part
            yield from part.all_fixed()

    def descendants(self, conditional_too: bool = True) -> list["Option"]:
        """Each once, however many ways lead to it."""
        found: dict[Option, None] = {}

        def add(parent: Option) -> None:
            for option in parent.options:
                if option not in found and (conditional_too or not option.is_conditional):
                    found[option] = None
                    add(option)

        add(self)
        return list(found)


@dataclass(frozen=True, slots=True)
class Price:
    """What one option of a unit costs."""

    name: str
    model: str | None  # the model that takes it, in a unit with several
    points: str

"""What one file of army-list data says besides its texts. Its links may lead into other files."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from .entry import Entry
from .modifiers import ALWAYS, Limit, Modifier
from .text import Text

Sort = Literal["unit", "model", "upgrade", "group", "link", "text", "text link", "text group", "force", "category"]


@dataclass(slots=True, eq=False)
class Item:
    """Something that an army list can hold, a group of such, or a link to one."""

    file: str
    sort: Sort
    id: str
    name: str
    written: Callable[[], Text]  # the name with its place, which few items ever need
    target: str = ""
    link_type: str = ""
    entry: Entry | None = None  # of a text
    costs: Mapping[str, str] = field(default_factory=dict)  # by the cost's type
    limits: tuple[Limit, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    slot_modifiers: tuple[Modifier, ...] = ()  # of a force: those of its slots, one for each category
    cells: tuple[tuple[str, str, str], ...] = ()  # of a text, before any modifier: each one's id, label and value
    default: str = ""  # the id of the child that a group starts with
    default_amount: str = ""
    role: str = ""  # the id of its main category
    categories: tuple[str, ...] = ()  # the ids of all
    is_hidden: bool = False  # before any modifier
    imports: bool = False  # of a link to a catalogue: it brings what that one offers
    children: list["Item"] = field(default_factory=list)

    @property
    def may_be_shown(self) -> bool:
        """Some army or choice changes whether it is hidden."""
        return any(own.field == "hidden" and own.gate != ALWAYS for own in self.modifiers)

    @property
    def is_hidden_without_army(self) -> bool:
        """With nothing chosen anywhere."""
        setting = [own for own in self.modifiers if own.field == "hidden" and own.gate.is_open_without_army]
        return setting[-1].value == "true" if setting else self.is_hidden


@dataclass(frozen=True, eq=False)
class Catalogue:
    file: str
    id: str
    name: Text
    system: str  # the id of the game system, whose ids it shares
    is_system: bool
    is_library: bool
    offered: list[Item]  # what an army can start with
    shared: list[Item]
    imports: list[Item]  # links to other catalogues
    books: Mapping[str, str]
    kinds: Mapping[str, str]  # the names of the profiles' types, by id
    cost_names: Mapping[str, str]
    digest: str  # of its file without the words of its named rules, on which no datasheet depends


class Saved(NamedTuple):
    """A list as an app saved it, or one of its forces or selections."""

    id: str
    name: str
    entry_ids: tuple[str, ...]  # of the links that led to its entry, and last of that entry
    number: float  # in all, and not for each one of its parent
    selections: tuple["Saved", ...]
    forces: tuple["Saved", ...]
    catalogue: str  # a force's, by its id; or the list's game system
    catalogue_name: str
    cost_limits: Mapping[str, float] | None = None

"""An edition's catalogues as one. Only a link's target id counts, and only within its edition."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from rulekb.language.names import fold
from rulekb.model.datasheet import POINTS
from rulekb_ingest.evidence.vocabulary import Vocabulary, any_of
from rulekb_ingest.model.catalogue import Catalogue, Item
from rulekb_ingest.model.entry import RULE, UNIT, Entry
from rulekb_ingest.model.reading import Reading

# A year, a legion's number or an abbreviation, by which authors sort their files: "LA - XX: Alpha Legion".
_SORTING_PREFIX = re.compile(r"^(?:\([A-Z\d ]+\) *|[A-Z\d]{1,5}(?: +- +| *: +))+")
_BUILDERS_NOTES = re.compile(r"^\d{1,2}[a-z]?\) ?| \([Dd]efault\)$| ?:$")


class CatalogueIndex:
    def __init__(self, readings: Iterable[Reading], vocabulary: Vocabulary) -> None:
        self.catalogues = [reading.catalogue for reading in readings if reading.catalogue]
        self.items: dict[str, Item] = {}
        self.links: list[tuple[Item, Catalogue, Item | None]] = []  # each with where it stands
        self.names = {catalogue.id: faction_name(str(catalogue.name)) for catalogue in self.catalogues}  # by any id
        self.books: dict[str, str] = {}
        self.kinds: dict[str, str] = {}
        self.cost_names: dict[str, str] = {}
        # The game system names the kinds and the costs, so it is asked first.
        for catalogue in sorted(self.catalogues, key=lambda catalogue: not catalogue.is_system):
            self._add((*catalogue.offered, *catalogue.shared), catalogue, None)
            self.books = {**catalogue.books, **self.books}
            self.kinds = {**catalogue.kinds, **self.kinds}
            self.cost_names |= {id_: name for id_, name in catalogue.cost_names.items() if id_ not in self.cost_names}
        self.cost_type, self.cost_name = _main_cost(self.cost_names, vocabulary)
        self.names |= {link.id: link.name for link, _, _ in self.links} | {k: v.name for k, v in self.items.items()}
        self._by_id = {catalogue.id: catalogue for catalogue in self.catalogues}

    def layers(self, item: Item) -> tuple[Item, ...]:
        """A link's target, and then the link, which adds to it. Empty if the target is missing."""
        if not item.target:
            return (item,)
        target = self.items.get(item.target)
        return (target, item) if target else ()

    def sort_of(self, id_: str) -> str:
        return "catalogue" if id_ in self._by_id else item.sort if (item := self.items.get(id_)) else ""

    def offered_by(self, catalogue: Catalogue) -> list[Item]:
        """What a force of this catalogue can start with: its own offers, those that it imports, and the game's."""
        sources = [catalogue]
        for source in sources:
            imported = (self._by_id.get(link.target) for link in source.imports if link.imports)
            sources += [other for other in dict.fromkeys(imported) if other and other not in sources]
        sources += [other for other in self.catalogues if other.is_system and other not in sources]
        return [item for source in sources for item in source.offered]

    def names_of_choices(self) -> set[str]:
        """Folded. A text may call a choice or a keyword a rule, and the data has it, though with no text."""
        return {fold(item.name) for item in self.items.values() if item.sort in ("upgrade", "group", "category")}

    def kind_of(self, entry: Entry) -> str:
        """By the type's id, since its name in a profile may be stale or missing."""
        kind = self.kinds.get(entry.type_id) or entry.kind
        if not entry.type_id and entry.kind == RULE:
            return RULE
        # "Unit" is the kind of a whole datasheet, and a profile of that type is one model's line.
        return "model" if kind in (UNIT, "profile") and entry.fields else kind

    def _add(self, items: Iterable[Item], catalogue: Catalogue, parent: Item | None) -> None:
        for item in items:
            if item.target:
                self.links.append((item, catalogue, parent))
            elif item.id:
                self.items.setdefault(item.id, item)
            if item.children:
                self._add(item.children, catalogue, parent if item.sort == "group" else item)


def faction_name(catalogue: str) -> str:
    return _SORTING_PREFIX.sub("", catalogue) or catalogue


@lru_cache(maxsize=1 << 14)
def shown_name(name: str, is_sorted: bool = False) -> str:
    """Without the number by which a list builder sorts it, nor its note that it is the default."""
    name = _BUILDERS_NOTES.sub("", " ".join(name.split())) or name
    return faction_name(name) if is_sorted else name


def _main_cost(names: Mapping[str, str], vocabulary: Vocabulary) -> tuple[str, str]:
    """The type of cost that is points, and what to call it. A game without points has its first type."""
    points = re.compile(any_of(vocabulary.costs), re.IGNORECASE)
    for type_id, name in names.items():
        if points.fullmatch(name.replace("(s)", "").strip(" .:")):
            return type_id, POINTS
    return next(iter(names.items()), ("", POINTS))

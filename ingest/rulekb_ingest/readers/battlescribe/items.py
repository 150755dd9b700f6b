"""A file's selections, links and costs as items."""

from dataclasses import replace
from functools import partial

from rulekb_ingest.evidence.kinds import SCAFFOLDING
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.catalogue import Item, Sort
from rulekb_ingest.model.document import Dropped
from rulekb_ingest.model.entry import KEYWORD, RULE, Entry

from .modifiers import limits_of, modifiers_of
from .texts import blocks_with_tables, cells_of, profile_entry, rule_entry, text_spans
from .tree import Node

_SORTS: dict[str, Sort] = {
    "selectionEntry": "upgrade",
    "entry": "upgrade",
    "selectionEntryGroup": "group",
    "entryGroup": "group",
    "entryLink": "link",
    "rule": "text",
    "profile": "text",
    "infoLink": "text link",
    "link": "text link",
    "infoGroup": "text group",
    "forceEntry": "force",
    "forceEntryLink": "force",
    "categoryEntry": "category",
}
_TYPES: dict[str, Sort] = {"unit": "unit", "unit-group": "unit", "model": "model", "mount": "model", "crew": "model"}
# No item stands inside these, and they are most of a file.
_NO_ITEMS = frozenset(("modifiers", "modifierGroups", "constraints", "costs", "characteristics", "profileTypes"))


class ItemReader:
    def __init__(self, file: str, root: Node, vocabulary: Vocabulary) -> None:
        self._file, self._vocabulary = file, vocabulary
        self.name = root.written()
        lead, _, note = self.name.plain.rpartition(" (")
        if lead and SCAFFOLDING(vocabulary).search(note):
            self.name = self.name.cut(0, len(lead))
        self._groups = tuple(filter(None, [self.name]))
        self.entries: list[Entry] = []
        self.spans: list[tuple[int, int]] = []  # of the words that must reach an entry
        self.wordings: list[tuple[int, int]] = []  # those of them that are the text of a named rule
        self.dropped: list[Dropped] = []  # the markup among those words
        self._blocks = partial(blocks_with_tables, dropped=self.dropped, vocabulary=vocabulary)
        self.cost_names = {cost.get("id"): cost.name for cost in root.under("costTypes")}

    def items_in(self, node: Node) -> list[Item]:
        """The nearest items below a node, through whatever lists wrap them."""
        found = []
        for child in node.children:
            if child.tag in _SORTS:
                found.append(self.item(child))
            elif child.children and child.tag not in _NO_ITEMS:
                found += self.items_in(child)
        return found

    def item(self, node: Node) -> Item:
        sort, kind = _SORTS.get(node.tag, "link"), node.get("type") or node.get("linkType")
        if sort == "upgrade":
            sort = _TYPES.get(kind, sort)
        item = Item(self._file, sort, node.get("id"), node.name, node.name_finder(), node.get("targetId"), kind)
        item.is_hidden = node.get("hidden") == "true"
        item.default, item.default_amount = node.get("defaultSelectionEntryId"), node.get("defaultAmount")
        item.imports = node.get("importRootEntries") == "true"
        if node.children:
            self._add_details(item, node)
        if sort == "text" or (sort == "category" and any(child.tag == "description" for child in node.children)):
            item.entry, item.cells = self._entry(node, item), cells_of(node)
        return item

    def _add_details(self, item: Item, node: Node) -> None:
        item.modifiers, item.limits = modifiers_of(node), tuple(limits_of(node))
        costs = {cost.get("typeId") or cost.get("costTypeId") or cost.name: cost for cost in node.under("costs")}
        item.costs = {type_id: cost.get("value") for type_id, cost in costs.items()}
        for type_id, cost in costs.items():
            self.cost_names.setdefault(type_id, cost.name)
        links = node.under("categoryLinks")
        item.categories = tuple(link.get("targetId") for link in links)
        item.role = next((link.get("targetId") for link in links if link.get("primary") == "true"), "")
        if item.sort == "force":
            item.slot_modifiers = tuple(modifier for link in links for modifier in modifiers_of(link))
        item.children = self.items_in(node)

    def _entry(self, node: Node, item: Item) -> Entry | None:
        self.spans += (spans := list(text_spans(node)))
        self.wordings += spans if node.tag == "rule" and node.name else ()
        if node.tag == "profile":
            entry = profile_entry(node, self._groups, self._vocabulary, self._blocks)
        else:
            entry = rule_entry(node, self._groups, KEYWORD if item.sort == "category" else RULE, self._blocks)
        if entry:
            entry = replace(entry, is_hidden=True) if item.is_hidden and not item.may_be_shown else entry
            self.entries.append(entry)
        return entry

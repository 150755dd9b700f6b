"""BattleScribe and New Recruit game systems and catalogues."""

import hashlib
import re

from rulekb_ingest.evidence.kinds import kind_named
from rulekb_ingest.model.catalogue import Catalogue, Item
from rulekb_ingest.model.document import DATA, Document, Dropped
from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.source import Source
from rulekb_ingest.syntax.signs import HTML_STRUCTURE, PAGE_SIGN, opening_of
from rulekb_ingest.text.request import Request

from .items import ItemReader
from .tree import from_json, from_xml

_CATALOGUE = re.compile(r'<(?:\w+:)?(?:gameSystem|catalogue)\b|\A\{\s*"(?:gameSystem|catalogue)"\s*:')


def recognises(request: Request) -> bool:
    """Any other XML that is no web page comes here too, to be refused by name."""
    opening = opening_of(request.source)
    if not opening.startswith(("<", "{")) or PAGE_SIGN.search(opening):
        return False
    return bool(_CATALOGUE.search(opening)) or (opening.startswith("<?xml") and not HTML_STRUCTURE.search(opening))


def read(request: Request) -> Document:
    source = request.source
    root = from_json(source) if source.text.lstrip().startswith("{") else from_xml(source)
    if root.tag not in ("gameSystem", "catalogue"):
        raise InputError(
            f"{source.name}: this is XML with the root <{root.tag}>, not a BattleScribe game system or catalogue."
        )
    reader = ItemReader(source.name, root, request.vocabulary)
    offered: list[Item] = []
    shared: list[Item] = []
    for wrapper in root.children:
        items = [reader.item(wrapper)] if wrapper.tag in ("rule", "profile") else reader.items_in(wrapper)
        (offered if wrapper.tag in ("selectionEntries", "entries", "entryLinks") else shared).extend(items)
    is_system = root.tag == "gameSystem"
    catalogue = Catalogue(
        file=source.name,
        id=root.get("id"),
        name=reader.name,
        system=root.get("id" if is_system else "gameSystemId"),
        is_system=is_system,
        is_library=root.get("library") == "true",
        offered=offered,
        shared=shared,
        imports=[reader.item(link) for link in root.under("catalogueLinks")],
        books={book.get("id"): book.name for book in root.under("publications")},
        kinds={kind.get("id"): kind_named(kind.name) for kind in root.under("profileTypes")},
        cost_names=reader.cost_names,
        digest=_digest_without(reader.wordings, source),
    )
    dropped = [*Dropped.around(reader.spans, source, DATA), *reader.dropped]
    return Document(dropped=dropped, entries=reader.entries, catalogue=catalogue, syntax="^")


def _digest_without(spans: list[tuple[int, int]], source: Source) -> str:
    rest = (source.text[piece.start : piece.end] for piece in Dropped.around(spans, source, DATA))
    return hashlib.sha256("\0".join(rest).encode(errors="replace")).hexdigest()

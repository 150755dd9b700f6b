"""Links in army-list data that lead nowhere, and files that it needs and lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from rulekb.army_lists.index import CatalogueIndex
from rulekb.graph.rules import RuleGraph
from rulekb.model.finding import Finding
from rulekb_ingest.model.catalogue import Catalogue, Item
from rulekb_ingest.model.source import Place

from .placing import finding_at
from .provenance import Provenance

_TARGETS = {"rule": "rule", "profile": "profile", "infoGroup": "group of rules", "selectionEntryGroup": "group"}


def check_army_lists(kb: RuleGraph, provenance: Provenance) -> Iterator[Finding]:
    """Only in a complete edition: the sources of any other may well be a few files of many."""
    for edition in kb.editions:
        index = provenance.editions[edition.id].army_lists.index
        if edition.complete:
            yield from _missing_files(index)
            yield from _dangling_links(index, edition.id)


def files_cut_off(index: CatalogueIndex) -> set[str]:
    """The sources whose names may well be defined in a file that is missing."""
    return {catalogue.file for needing in _lacking(index).values() for catalogue in needing}


def _dangling(index: CatalogueIndex) -> list[tuple[Item, Catalogue, Item | None]]:
    return [found for found in index.links if found[0].target not in index.items]


def _lacking(index: CatalogueIndex) -> dict[str, list[Catalogue]]:
    """Each missing file, with the catalogues that need it and have links that lead nowhere."""
    present = {catalogue.id for catalogue in index.catalogues}
    dangling = _dangling(index)
    uses = Counter(link.target for link, _, _ in dangling)
    # What a game system holds is rules, and things that many share. A lone link to anything else was just left behind.
    needs_system = any(link.link_type == "rule" or uses[link.target] > 1 for link, _, _ in dangling)
    lacking: dict[str, list[Catalogue]] = defaultdict(list)
    for catalogue in dict.fromkeys(catalogue for _, catalogue, _ in dangling):
        if needs_system and catalogue.system and catalogue.system not in present:
            lacking["the game system file"].append(catalogue)
        for link in catalogue.imports:
            if link.target not in present:
                lacking[f'the catalogue "{link.name}"'].append(catalogue)
    return lacking


def _missing_files(index: CatalogueIndex) -> Iterator[Finding]:
    for what, needing in _lacking(index).items():
        count = sum(catalogue in needing for _, catalogue, _ in _dangling(index))
        message = f"{what} is missing, and {count:,} of the data's links lead nowhere"
        hint = "add it to this edition's sources"
        yield Finding("missing-file", "error", message, Place(needing[0].file, 1, 1), name=what, hint=hint)


def _dangling_links(index: CatalogueIndex, edition: str) -> Iterator[Finding]:
    cut_off = files_cut_off(index)
    for link, catalogue, holder in _dangling(index):
        written = link.written() or (holder.written() if holder else catalogue.name)
        if written and catalogue.file not in cut_off:
            user, target = holder.name if holder else catalogue.name, _TARGETS.get(link.link_type, "entry")
            message = f'{user} links to "{written}" by the id {link.target}, which no {target} of {edition} has'
            yield finding_at("broken-reference", message, None, written, (0, len(written.plain)), str(written))

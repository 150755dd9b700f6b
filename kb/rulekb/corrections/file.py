"""Reads corrections.toml."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, repeat

from rulekb.project.opening import Project
from rulekb.project.toml import check_keys, parse_toml, refusals_at, structure, tables_under
from rulekb_ingest.files.opening import read_text
from rulekb_ingest.model.source import Place, Source

from .kinds import KINDS, Correction


def read_corrections(project: Project) -> list[Correction]:
    """In the order in which they are applied: by kind, then as written."""
    if not project.has_corrections:
        return []
    present = {edition.id for edition in project.editions}
    borrowed = [c for lender in project.lenders() for c in _read_file(lender)]
    corrections = [replace(correction, is_borrowed=True) for correction in borrowed] + _read_file(project)
    order = list(KINDS)
    kept = (correction for correction in corrections if correction.concerns(present))
    return sorted(kept, key=lambda correction: order.index(correction.table))


def _read_file(project: Project) -> list[Correction]:
    path = project.corrections_path
    if not path.exists():
        return []
    source = Source(path.name, read_text(path))
    file = parse_toml(source.text, path)
    with refusals_at(path):
        check_keys(file, KINDS)
        tables = {name: tables_under(name, file.get(name, [])) for name in KINDS}
    editions: list[str] = [edition.id for edition in project.settings.edition]
    corrections = []
    for name, kind in KINDS.items():
        for table, place in zip(tables[name], _places_of(name, source), strict=False):
            where = f"{path}:{place.line}: [[{name}]]"
            with refusals_at(where):
                corrections.append(replace(structure(table, kind, where), place=place).among(editions))
    return corrections


def _places_of(name: str, source: Source) -> Iterator[Place]:
    """tomllib gives no lines, so the headers are found again. An inline table has none, and gets the first line."""
    headers = re.finditer(rf"^[ \t]*\[\[?\s*{name}\s*\]", source.text, re.MULTILINE)
    return map(source.place, chain((header.start() for header in headers), repeat(0)))

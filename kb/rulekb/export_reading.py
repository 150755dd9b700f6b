"""Reads a JSON export back, as far as a diff needs it."""

import json
from pathlib import Path
from typing import Any

from rulekb_ingest.blocks import Block
from rulekb_ingest.entry import Entry, Section
from rulekb_ingest.errors import InputError
from rulekb_ingest.files import read_text
from rulekb_ingest.lines import Line, blocks_of
from rulekb_ingest.source import Place, Source
from rulekb_ingest.text import Text

from .export import FORMAT
from .model import Reference, Rule


def read_export(path: Path) -> dict[str, Any]:
    try:
        data = json.loads(read_text(path, any_size=True))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path}: this is not valid JSON: {error}.") from None
    if not isinstance(data, dict) or not isinstance(data.get("format"), int) or not isinstance(data.get("rules"), list):
        raise InputError(f"{path}: this is not a rulekb export. Make one with `rulekb export -o {path.name}`.")
    if data["format"] > FORMAT:
        raise InputError(
            f"{path}: export format {data['format']} is newer than this rulekb reads ({FORMAT}). Upgrade rulekb."
        )
    return data


def rule_from(row: dict[str, Any], file: str) -> Rule:
    def text(content: str | None) -> Text:
        return Text.at(Source(file, content), 0, len(content)) if content else Text()

    def blocks(content: str) -> tuple[Block, ...]:
        paragraphs = [paragraph.split("\n") for paragraph in content.split("\n\n")]
        lines = [Line(text(line).strip(), not index) for lines in paragraphs for index, line in enumerate(lines)]
        return tuple(blocks_of([line for line in lines if line.text]))

    sections = [Section(text(section["name"]), blocks(section["text"])) for section in row["sections"]]
    # A second text for the rule is compared too: an erratum may be in either.
    sections += [Section(text("Conflicting text"), blocks(conflict["text"])) for conflict in row["conflicts"]]
    sections += [Section(text("Tags"), blocks(", ".join(row["tags"])))] if row["tags"] else []
    entry = Entry(
        Place(file, 1, 1),
        None,
        blocks(row["text"]),
        tuple(sections),
        text(row["flavour"]) or None,
        text(row["summary"]) or None,
    )
    names = [row["id"], row["name"] or "", row["parameter"] or "", *row["aliases"], *row["formerly"]]
    if not all(isinstance(name, str) for name in names):
        raise ValueError("names must be text")
    return Rule(
        id=row["id"],
        edition=row["edition"],
        name=row["name"],
        named_by=row["named_by"],
        parameter=row["parameter"],
        qualifier=row.get("qualifier"),
        aliases=tuple(row["aliases"]),
        formerly=tuple(row["formerly"]),
        tags=tuple(row["tags"]),
        sources=(),
        _entry=entry,
    )


def reference_from(row: dict[str, Any]) -> Reference:
    return Reference(
        source=row["from"],
        target=row["to"],
        name=row.get("name") or row["text"],
        text=row["text"],
        section=row["section"],
        value=row["value"],
        broken=bool(row.get("broken")),
        _passage=Text(),
        _start=0,
        _explicit=True,
    )

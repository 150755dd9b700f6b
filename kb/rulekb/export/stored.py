"""Reads a JSON export back, as far as a diff needs it."""

import json
from pathlib import Path
from typing import Any

from rulekb.model.reference import Reference
from rulekb.model.rule import Rule
from rulekb_ingest.cutting.lines import Line, blocks_of
from rulekb_ingest.files.opening import read_text
from rulekb_ingest.model.blocks import Block
from rulekb_ingest.model.entry import Entry, Section
from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.source import Place, Source
from rulekb_ingest.model.text import Text

from .rows import FORMAT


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
    """The rule as far as an export knows it: its words without styles, and its tags without their origin."""

    def text(content: str | None) -> Text:
        return Text.at(Source(file, content), 0, len(content)) if content else Text()

    def blocks(content: str) -> tuple[Block, ...]:
        paragraphs = [paragraph.split("\n") for paragraph in content.split("\n\n")]
        lines = [Line(text(line).strip(), not index) for lines in paragraphs for index, line in enumerate(lines)]
        return tuple(blocks_of([line for line in lines if line.text]))

    names = [row["id"], row["name"] or "", row["parameter"] or "", *row["aliases"], *row["formerly"], *row["tags"]]
    if not all(isinstance(name, str) for name in names):
        raise ValueError("names must be text")
    place = Place(file, 1, 1)
    entry = Entry(
        place,
        heading=None,
        body=blocks(row["text"]),
        sections=tuple(Section(text(section["name"]), blocks(section["text"])) for section in row["sections"]),
        flavour=text(row["flavour"]) or None,
        summary=text(row["summary"]) or None,
    )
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
        own_tags=tuple(row["tags"]),
        sources=(),
        entry=entry,
        conflicts=tuple(Entry(place, None, blocks(conflict["text"])) for conflict in row["conflicts"]),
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
        passage=Text(),
        start=0,
        explicit=True,
    )

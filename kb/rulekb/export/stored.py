"""Reads a JSON export back, as far as a diff needs it."""

import json
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rulekb.language.names import fold
from rulekb.model.reference import Reference
from rulekb.model.rule import Rule
from rulekb_ingest.evidence.numbers import number_key
from rulekb_ingest.files.opening import read_text
from rulekb_ingest.model.blocks import Block, Clause
from rulekb_ingest.model.entry import RULE, Entry, Field, Mark, Section
from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.picture import Picture
from rulekb_ingest.model.source import Place, Source
from rulekb_ingest.model.text import Text
from rulekb_ingest.text.lines import Line, blocks_of, with_sentences_rejoined

from .listings import listing_from
from .rows import FORMAT

# JSON can spell half of a character, which no report could then print.
_HALF_A_CHARACTER = re.compile(r"[\ud800-\udfff]")


def read_export(path: Path) -> dict[str, Any]:
    try:
        data = json.loads(read_text(path, any_size=True))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this is not valid JSON: {error}.") from None
    if not isinstance(data, dict) or not isinstance(data.get("format"), int) or not isinstance(data.get("rules"), list):
        raise InputError(f"{path}: this is not a rulekb export. Make one with `rulekb export -o {path.name}`.")
    if data["format"] > FORMAT:
        raise InputError(
            f"{path}: export format {data['format']} is newer than this rulekb reads ({FORMAT}). Upgrade rulekb."
        )
    return data


def rule_from(row: dict[str, Any], file: str) -> Rule:
    """The rule as far as an export knows it: its words without styles."""

    text, blocks = partial(_text, file), partial(_blocks, file)
    _check_texts(row["id"], row.get("kind", RULE), *row["aliases"], *row["formerly"], *row["tags"])
    _check_texts(*(row.get(key) or "" for key in ("name", "parameter", "qualifier", "number", "owner", "variant")))
    for number in filter(None, (row.get("number"), *(clause["number"] for clause in row.get("clauses", ())))):
        if not number_key(number):
            raise ValueError(f"{json.dumps(number)} must be a rule's number")
    place = Place(file, 1, 1)
    stats = {field["name"]: field["value"] for field in row.get("fields", ())}
    _check_texts(*stats, *row.get("factions", ()))
    groups = row.get("groups", ())
    fields = {name: Field(name, text(value)) for name, value in stats.items()}
    sections: list[Section] = []
    for section in row["sections"]:
        name = section["name"]
        if stats.get(name) == section["text"]:
            fields[name] = replace(fields[name], label=text(name), position=len(sections))
        else:
            sections.append(Section(text(name), blocks(section["text"])))
    number_of_heading = {clause["text"]: clause["number"] for clause in row.get("clauses", ())}
    lead, clauses = _lead_and_clauses(row)
    sources = tuple(Place(source["file"], source["line"], 1) for source in row.get("sources", ()))
    entry = Entry(
        # Its file says whether it is part of a numbered book, and its line where.
        sources[0] if sources else place,
        heading=None,
        number=row.get("number"),
        body=(*blocks(lead), *(Clause(clause["number"], blocks(clause["text"])) for clause in clauses)),
        sections=tuple(replace(section, number=number_of_heading.get(section.heading.plain)) for section in sections),
        flavour=text(row["flavour"]) or None,
        summary=text(row["summary"]) or None,
        groups=tuple(map(text, groups)),
        kind=row.get("kind", RULE),
        marks=_marks(row),
        pictures=_pictures(row),
        fields=tuple(
            fields[own["name"]] if stats[own["name"]] == own["value"] else Field(own["name"], text(own["value"]))
            for own in row.get("fields", ())
        ),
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
        own_tags=tuple(tag for tag in row["tags"] if fold(tag) not in map(fold, groups)),
        sources=sources,
        kind=entry.kind,
        variant=row.get("variant"),
        listing=listing_from(row),
        entry=entry,
        conflicts=tuple(
            Entry(place, None, blocks(conflict["text"]), marks=_marks(conflict)) for conflict in row["conflicts"]
        ),
    )


def amendment_from(row: dict[str, Any], file: str) -> Entry:
    entry = introduction_from({"name": row["heading"] or None, "sections": [], "marks": [], **row}, file)
    return replace(entry, kind=row["kind"])


def introduction_from(row: dict[str, Any], file: str) -> Entry:
    sections = tuple(Section(_text(file, own["name"]), _blocks(file, own["text"])) for own in row["sections"])
    return Entry(
        place_from(row["source"]),
        _text(file, row["name"]) or None,
        _blocks(file, row["text"]),
        sections,
        marks=_marks(row),
        pictures=_pictures(row),
    )


def place_from(row: dict[str, Any]) -> Place:
    _check_texts(row["file"])
    return Place(row["file"], int(row["line"]), 1, row["page"] and int(row["page"]))


def _marks(row: dict[str, Any]) -> tuple[Mark, ...]:
    marks = tuple(Mark(mark["kind"], mark["where"], mark["what"]) for mark in row.get("marks", ()))
    _check_texts(*(words for mark in marks for words in mark))
    return marks


def _pictures(row: dict[str, Any]) -> tuple[Picture, ...]:
    marks = (own for own in row.get("marks", ()) if "fingerprint" in own)
    return tuple(Picture(own["what"], fingerprint=str(own["fingerprint"])) for own in marks)


def _text(file: str, content: str | None) -> Text:
    _check_texts(content or "")
    return Text.at(Source(file, content), 0, len(content)) if content else Text()


def _blocks(file: str, content: str) -> tuple[Block, ...]:
    paragraphs = [paragraph.split("\n") for paragraph in content.split("\n\n")]
    lines = [Line(_text(file, line).strip(), not index) for lines in paragraphs for index, line in enumerate(lines)]
    return tuple(blocks_of(with_sentences_rejoined([line for line in lines if line.text])))


def _check_texts(*values: object) -> None:
    """Here, since any other value would only fail in the middle of a diff."""
    for value in values:
        if not isinstance(value, str):
            raise ValueError(f"{json.dumps(value)} must be text")
        if half := _HALF_A_CHARACTER.search(value):
            raise ValueError(f"{json.dumps(half[0])} must be a whole character")


def _lead_and_clauses(row: dict[str, Any]) -> tuple[str, list[dict[str, str]]]:
    """The text before the first clause, and the clauses in the text. The others are numbered sections."""

    def as_printed(clause: dict[str, str]) -> str:
        return f"{clause['number']} {clause['text']}"

    clauses = [clause for clause in row.get("clauses", ()) if as_printed(clause) in row["text"]]
    lead = row["text"].partition(as_printed(clauses[0]))[0] if clauses else row["text"]
    return lead, clauses


def reference_from(row: dict[str, Any]) -> Reference:
    _check_texts(row["text"], *(row.get(key) or "" for key in ("to", "name", "section", "value", "field", "number")))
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
        field=row.get("field"),
        is_optional=bool(row.get("optional")),
        number=row.get("number"),
    )

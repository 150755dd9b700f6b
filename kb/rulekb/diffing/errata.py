"""What changed within each edition since an earlier JSON export."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from rulekb_ingest.blocks import Block
from rulekb_ingest.entry import Entry, Section
from rulekb_ingest.errors import InputError
from rulekb_ingest.files import read_text
from rulekb_ingest.lines import Line, blocks_of
from rulekb_ingest.source import Place, Source
from rulekb_ingest.text import Text

from ..export import FORMAT
from ..lineage import pair_by_name, pair_by_text
from ..model import Lineage, Reference, Rule
from ..project import Edition
from .editions import Side, diff_editions
from .model import Change, Diff


def errata(path: Path, now: dict[str, Any], editions: tuple[Edition, ...], rules: dict[str, Rule]) -> list[Diff]:
    """Both sides are read back from their export, so that nothing differs merely by having been through one."""
    then = _read_export(path)
    diffs = []
    known = [edition.id for edition in editions]
    try:
        dropped = [
            Edition(id_, id_) for id_ in dict.fromkeys(row["edition"] for row in then["rules"]) if id_ not in known
        ]
        sides = [(_side(then, edition, path.name), _side(now, edition, "")) for edition in (*editions, *dropped)]
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise InputError(
            f"{path}: this is not a rulekb export: a rule has a missing or wrong field ({error})."
        ) from None
    for old, new in sides:
        diff = diff_editions(old, new, _pairs(old.rules, new.rules, rules))
        changes = [c for c in diff.changes if c.status != "unchanged" or c.renamed or c.indirect]
        diffs.append(replace(diff, changes=tuple(_with_live_rule(change, rules) for change in changes)))
    return diffs


def _read_export(path: Path) -> dict[str, Any]:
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


def _side(export: dict[str, Any], edition: Edition, file: str) -> Side:
    rules = [_rule(row, file) for row in export["rules"] if row["edition"] == edition.id]
    ids = {rule.id for rule in rules}
    references = [
        Reference(
            row["from"],
            row["to"],
            row.get("name") or row["text"],
            row["text"],
            row["section"],
            row["value"],
            False,
            Text(),
            0,
            (),
            True,
        )
        for row in export.get("references", [])
        if row["from"] in ids
    ]
    return Side(edition, rules, references)


def _rule(row: dict[str, Any], file: str) -> Rule:
    def text(content: str | None) -> Text:
        return Text.at(Source(file, content), 0, len(content)) if content else Text()

    def blocks(content: str) -> tuple[Block, ...]:
        paragraphs = [paragraph.split("\n") for paragraph in content.split("\n\n")]
        lines = [Line(text(line).strip(), not index) for lines in paragraphs for index, line in enumerate(lines)]
        return tuple(blocks_of([line for line in lines if line.text]))

    sections = [Section(text(section["name"]), blocks(section["text"])) for section in row["sections"]]
    # A second text for the rule is compared too: an erratum may be in either.
    sections += [Section(text("Conflicting text"), blocks(conflict["text"])) for conflict in row["conflicts"]]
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
        row["id"],
        row["edition"],
        row["name"],
        row["named_by"],
        row["parameter"],
        row.get("qualifier"),
        tuple(row["aliases"]),
        tuple(row["formerly"]),
        tuple(row["tags"]),
        (),
        entry,
    )


def _pairs(old: list[Rule], new: list[Rule], live: dict[str, Rule]) -> Iterator[tuple[Rule, Rule, Lineage | None]]:
    """By address, which follows a correction's rename; then what is left by name and by text."""
    now = {address: rule for rule in new for address in (*live[rule.id]._old_ids, rule.id)}
    same = [(rule, now[rule.id]) for rule in old if rule.id in now]
    yield from ((a, b, None) for a, b in same)
    taken = {rule for pair in same for rule in pair}
    left, right = ({rule.id: rule for rule in side if rule not in taken} for side in (old, new))
    links = list(pair_by_name(list(left.values()), list(right.values()), {}))
    links += pair_by_text(list(left.values()), list(right.values()), [(link.old, link.new) for link in links])
    yield from ((left[link.old], right[link.new], link) for link in links)


def _with_live_rule(change: Change, rules: dict[str, Rule]) -> Change:
    return replace(change, new=rules[change.new.id]) if change.new else change

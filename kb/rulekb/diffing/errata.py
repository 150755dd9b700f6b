"""What changed within each edition since an earlier JSON export."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from rulekb_ingest.errors import InputError

from ..export_reading import read_export, reference_from, rule_from
from ..lineage import pair_by_name, pair_by_text
from ..model import Lineage, Rule
from ..project import Edition
from .editions import Side, diff_editions
from .model import Change, Diff


def errata(path: Path, now: dict[str, Any], editions: tuple[Edition, ...], rules: dict[str, Rule]) -> list[Diff]:
    """Both sides are read back from their export, so that nothing differs merely by having been through one."""
    then = read_export(path)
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


def _side(export: dict[str, Any], edition: Edition, file: str) -> Side:
    rules = [rule_from(row, file) for row in export["rules"] if row["edition"] == edition.id]
    ids = {rule.id for rule in rules}
    return Side(edition, rules, [reference_from(row) for row in export.get("references", []) if row["from"] in ids])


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

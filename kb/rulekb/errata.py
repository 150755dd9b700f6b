"""What changed within each edition since an earlier JSON export."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rulekb_ingest.model.errors import InputError

from .diffing.editions import Pairing, Side, diff_editions
from .export.rows import export_json
from .export.stored import read_export, reference_from, rule_from
from .graph.dependencies import Dependencies
from .graph.rules import RuleGraph
from .lineage.by_name import pair_by_name
from .lineage.by_text import pair_by_text
from .model.diff import Change, Diff
from .model.edition import Edition
from .model.rule import Rule


def errata(path: Path, kb: RuleGraph) -> list[Diff]:
    """Today's rules are cut down to what an export holds too, so that nothing differs for having been through one."""
    then, now = read_export(path), export_json(kb)
    editions, rules = kb.editions, kb.by_id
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
        diff = diff_editions(old, new, list(_pairs(old.rules, new.rules, kb)), kb.vocabulary)
        changes = [c for c in diff.changes if c.status != "unchanged" or c.renamed or c.indirect]
        diffs.append(replace(diff, changes=tuple(_with_live_rule(change, rules) for change in changes)))
    return diffs


def _side(export: dict[str, Any], edition: Edition, file: str) -> Side:
    rules = [rule_from(row, file) for row in export["rules"] if row["edition"] == edition.id]
    ids = {rule.id for rule in rules}
    references = [reference_from(row) for row in export.get("references", []) if row["from"] in ids]
    return Side(edition, rules, Dependencies(len(rules), references))


def _pairs(old: Sequence[Rule], new: Sequence[Rule], kb: RuleGraph) -> Iterator[Pairing]:
    """By address, which follows a correction's rename; then what is left by name and by text."""
    now = {address: rule for rule in new for address in (*kb.by_id[rule.id].old_ids, rule.id)}
    same = [(rule, now[rule.id]) for rule in old if rule.id in now]
    yield from ((a, b, None) for a, b in same)
    taken = {rule for pair in same for rule in pair}
    left, right = ({rule.id: rule for rule in side if rule not in taken} for side in (old, new))
    links = list(pair_by_name(list(left.values()), list(right.values()), {}))
    links += pair_by_text(
        list(left.values()), list(right.values()), [(link.old, link.new) for link in links], kb.vocabulary
    )
    yield from ((left[link.old], right[link.new], link) for link in links)


def _with_live_rule(change: Change, rules: dict[str, Rule]) -> Change:
    return replace(change, new=rules[change.new.id]) if change.new else change

"""What changed within each edition since an earlier JSON export."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.source import Place

from .diffing.editions import Pairing, Side, diff_editions
from .export.rows import export_json
from .export.stored import read_export, reference_from, rule_from
from .export.without_kinds import lacks_kinds, on_equal_terms
from .graph.dependencies import Dependencies
from .graph.rules import RuleGraph
from .lineage.by_id import pair_by_id
from .lineage.by_text import pair_by_text
from .lineage.pairing import pair_by_identity
from .model.diff import Change, Diff
from .model.edition import Edition
from .model.lineage import Lineage
from .model.rule import Rule


def errata(path: Path, kb: RuleGraph) -> list[Diff]:
    """Today's rules are cut down to what an export holds too, so that nothing differs for having been through one."""
    then, now = read_export(path), export_json(kb)
    editions, rules = kb.editions, kb.by_id
    diffs = []
    known = [edition.id for edition in editions]
    try:
        is_older = lacks_kinds(then)
        if is_older:
            then, now = on_equal_terms(then, now)
        dropped = [
            Edition(id_, id_) for id_ in dict.fromkeys(row["edition"] for row in then["rules"]) if id_ not in known
        ]
        sides = [(_side(then, edition, path.name), _side(now, edition, "")) for edition in (*editions, *dropped)]
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise InputError(
            f"{path}: this is not a rulekb export: a rule has a missing or wrong field ({error})."
        ) from None
    for old, new in sides:
        diff = diff_editions(old, new, _pairs(old.rules, new.rules, kb, is_older), kb.project)
        changes = [c for c in diff.changes if c.status != "unchanged" or c.renamed or c.indirect]
        diffs.append(replace(diff, changes=tuple(_with_live_rule(change, rules) for change in changes)))
    return diffs


def _side(export: dict[str, Any], edition: Edition, file: str) -> Side:
    rules = [rule_from(row, file) for row in export["rules"] if row["edition"] == edition.id]
    ids = {rule.id for rule in rules}
    references = [reference_from(row) for row in export.get("references", []) if row["from"] in ids]
    return Side(edition, rules, Dependencies(len(rules), references))


def _pairs(old: Sequence[Rule], new: Sequence[Rule], kb: RuleGraph, lacks_ids: bool) -> list[Pairing]:
    """By the data's ids; by address, which follows a correction's rename; then what is left by name and by text."""
    left, right = ({rule.id: rule for rule in side} for side in (old, new))
    pairs: list[Pairing] = []

    def take(links: Iterable[Lineage], is_news: bool = True) -> None:
        found = [(left[link.old], right[link.new], link if is_news or link.basis == "id" else None) for link in links]
        pairs.extend(found)
        for a, b, _ in found:
            left.pop(a.id, None)
            right.pop(b.id, None)

    take(pair_by_id(old, new), is_news=False)
    now_at = {address: id_ for id_ in right for address in (*kb.by_id[id_].old_ids, id_)}
    take([Lineage(id_, now_at[id_], "name") for id_ in left if id_ in now_at], is_news=False)
    take(pair_by_identity(list(left.values()), list(right.values()), {}))
    take(pair_by_text(list(left.values()), list(right.values()), [], kb.vocabulary))
    if lacks_ids:
        take(_in_same_place(left.values(), [kb.by_id[id_] for id_ in right]))
    return pairs


def _in_same_place(old: Iterable[Rule], new: Iterable[Rule]) -> list[Lineage]:
    """Failing its id, an element of army-list data is known by its file and line, if it is alone there."""
    at: dict[Place, tuple[list[Rule], list[Rule]]] = defaultdict(lambda: ([], []))
    for side, rules in enumerate((old, [rule for rule in new if rule.data_ids])):
        for rule in rules:
            for place in rule.sources[:1]:
                at[replace(place, column=1)][side].append(rule)
    return [Lineage(then[0].id, now[0].id, "place") for then, now in at.values() if len(then) == len(now) == 1]


def _with_live_rule(change: Change, rules: dict[str, Rule]) -> Change:
    return replace(change, new=rules[change.new.id]) if change.new else change

"""A diff as JSON."""

from collections.abc import Sequence
from typing import Any

from rulekb.model.diff import Change, Diff
from rulekb_site.writers import labels


def diff_json(diffs: Sequence[Diff]) -> dict[str, Any]:
    return {
        "changes": [_change(change) for diff in diffs for change in diff.changes],
        "sweeping": [{"old": s.old, "new": s.new, "rules": s.rules} for diff in diffs for s in diff.sweeping],
    }


def _change(change: Change) -> dict[str, Any]:
    link = change.lineage
    return {
        "old": change.old and change.old.id,
        "new": change.new and change.new.id,
        "kind": change.rule.kind,
        "factions": list(change.rule.factions),
        "renamed": change.renamed,
        "status": change.status,
        "changes_play": change.changes_play,
        "values": [
            {"old": v.old, "new": v.new, "context": v.context, "kind": v.kind, "field": v.field, "minor": v.is_minor}
            for v in change.values
        ],
        "basis": link and link.basis,
        "note": link and link.note,
        "false_friend": bool(link and link.false_friend),
        "debatable": bool(link and link.debatable),
        "conflicting": bool(labels.conflict_note(change)),
        "indirect": [{"path": [rule.id for rule in chain.path], "status": chain.status} for chain in change.indirect],
    }

"""A diff as JSON, or as one self-contained HTML file."""

from collections.abc import Sequence
from typing import Any

from rulekb import Change, Diff, KnowledgeBase

from .. import labels


def diff_json(diffs: Sequence[Diff]) -> dict[str, Any]:
    return {"changes": [_change(change) for diff in diffs for change in diff.changes]}


def _change(change: Change) -> dict[str, Any]:
    link = change.lineage
    return {
        "old": change.old and change.old.id,
        "new": change.new and change.new.id,
        "renamed": change.renamed,
        "status": change.status,
        "values": [{"old": v.old, "new": v.new, "context": v.context, "kind": v.kind} for v in change.values],
        "basis": link and link.basis,
        "note": link and link.note,
        "false_friend": bool(link and link.false_friend),
        "debatable": bool(link and link.debatable),
        "conflicting": bool(labels.conflict_note(change)),
        "indirect": [{"path": [rule.id for rule in chain.path], "status": chain.status} for chain in change.indirect],
    }


def diff_html(kb: KnowledgeBase, diffs: Sequence[Diff]) -> str:
    from ..pages.rule_text import RuleText
    from ..pages.site import stylesheet
    from ..pages.templating import environment

    editions = tuple(dict.fromkeys([*kb.editions, *(diff.old for diff in diffs)]))
    return (
        environment(editions)
        .get_template("standalone.jinja")
        .render(
            diffs=diffs,
            title=labels.diff_title(diffs[0]) if len(diffs) == 1 else kb.title,
            css=stylesheet(("theme", "rule", "changes", "print")),
            text=RuleText(kb, None),
        )
    )

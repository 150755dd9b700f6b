"""The versioned JSON export. export.schema.json describes it."""

from collections.abc import Iterable
from typing import Any

from rulekb_ingest.blocks import Table, walk

from .model import Lineage, Reference, Rule
from .project import Edition

FORMAT = 1


def export_json(
    title: str,
    editions: Iterable[Edition],
    rules: Iterable[Rule],
    references: Iterable[Reference],
    lineage: Iterable[Lineage],
) -> dict[str, Any]:
    distinct = dict.fromkeys((r.source, r.target, r.section, r.value, r.text, r.name, r.broken) for r in references)
    return {
        "format": FORMAT,
        "title": title,
        "editions": [{"id": edition.id, "title": edition.title, "complete": edition.complete} for edition in editions],
        "rules": [rule_json(rule) for rule in rules],
        "references": [
            dict(zip(("from", "to", "section", "value", "text", "name", "broken"), row, strict=True))
            for row in distinct
        ],
        "lineage": [
            {
                "old": link.old,
                "new": link.new,
                "basis": link.basis,
                "note": link.note,
                "false_friend": link.false_friend,
                "debatable": link.debatable,
            }
            for link in lineage
        ],
    }


def rule_json(rule: Rule) -> dict[str, Any]:
    entry = rule._entry
    blocks = walk([*entry.body, *(block for section in entry.sections for block in section.body)])
    return {
        "id": rule.id,
        "edition": rule.edition,
        "url": rule.url,
        "name": rule.name,
        "parameter": rule.parameter,
        "qualifier": rule.qualifier,
        "named_by": rule.named_by,
        "aliases": list(rule.aliases),
        "formerly": list(rule.formerly),
        "tags": list(rule.tags),
        "flavour": rule.flavour,
        "summary": rule.summary,
        "text": rule.text,
        "sections": [{"name": name, "text": text} for name, text in rule.sections],
        "tables": [[list(map(str, row)) for row in block.rows] for block in blocks if isinstance(block, Table)],
        "conflicts": [{"text": text} for text in rule.conflicts],
        "corrections": [
            {"old": run.was, "new": run.text.strip()} for text in entry.all_passages() for run in text.runs if run.was
        ],
        "books": list(rule._books),
        "used_by": [
            {"name": user.name, "kind": "unit" if user.is_unit else "upgrade", "value": user.value}
            for user in rule._users
        ],
        "sources": [
            {"file": file, "line": line} for file, line in dict.fromkeys((p.file, p.line) for p in rule.sources)
        ],
    }

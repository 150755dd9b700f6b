"""Writes the JSON export."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from rulekb.diffing.outside import Furniture, furniture_of
from rulekb.graph.rules import RuleGraph
from rulekb.language.names import digest
from rulekb.language.sameness import STRUCK, marks_of
from rulekb.language.words import cosmetic_key
from rulekb.model.amendment import Amendment
from rulekb.model.reference import Reference
from rulekb.model.rule import Rule
from rulekb.settling.edition import Settled
from rulekb_ingest.model.blocks import Table, plain_text, walk
from rulekb_ingest.model.entry import COMMENTARY, Entry
from rulekb_ingest.model.picture import picture_path

from .listings import listing_json

FORMAT = 1
_FINGERPRINT = 6  # figures: too few to confirm a guess at a name


def export_json(kb: RuleGraph, settled: Mapping[str, Settled]) -> dict[str, Any]:
    amendments = [amendment for own in settled.values() for amendment in own.amendments]
    return {
        "format": FORMAT,
        "title": kb.project.title,
        "editions": [
            {"id": edition.id, "title": edition.title, "complete": edition.complete, "base": edition.base}
            for edition in kb.editions
        ],
        "rules": [rule_json(rule) for rule in kb.rules],
        "introductions": [_introduction_json(id_, own) for id_ in settled for own in settled[id_].introductions],
        "amendments": [amendment_json(own) for own in amendments if own.kind != COMMENTARY],
        "commentary": [amendment_json(own) for own in amendments if own.kind == COMMENTARY],
        "outside": [row for id_ in settled for row in _furniture_json(id_, settled[id_])],
        "references": _references_json(kb.references),
        "lineage": [
            {
                "old": link.old,
                "new": link.new,
                "basis": link.basis,
                "note": link.note,
                "false_friend": link.false_friend,
                "debatable": link.debatable,
            }
            for link in kb.lineage
        ],
    }


def amendment_json(amendment: Amendment) -> dict[str, Any]:
    place, document = amendment.entry.place, amendment.document
    return {
        "edition": amendment.edition,
        "kind": amendment.kind,
        "heading": amendment.heading,
        "text": amendment.text,
        "rules": list(amendment.rules),
        "clause": amendment.clause,
        "status": amendment.status,
        "doubt": amendment.doubt or None,
        "changes": [{"rule": rule, "old": was or None, "new": now or None} for rule, was, now in amendment.alterations],
        "document": {"title": document.title, "version": document.version, "date": document.date},
        "source": {"file": place.file, "line": place.line, "page": place.page},
    }


def _introduction_json(edition: str, entry: Entry) -> dict[str, Any]:
    return {
        "edition": edition,
        "name": str(entry.heading) if entry.heading else None,
        "text": plain_text(entry.body),
        "sections": _sections_json(entry),
        "marks": _marks_json(entry),
        "source": {"file": entry.place.file, "line": entry.place.line, "page": entry.place.page},
    }


def _furniture_json(edition: str, settled: Settled) -> Iterator[dict[str, Any]]:
    """An export may be published, so it has only enough to tell later that something changed."""
    found: dict[str, list[Furniture]] = defaultdict(list)
    for own in furniture_of(settled.furniture()):
        found[own.reason].append(own)
    for reason, passages in found.items():
        fingerprint = digest("".join(sorted(cosmetic_key(own.words) for own in passages)), _FINGERPRINT)
        place = {"file": passages[0].place.file, "line": passages[0].place.line, "page": passages[0].place.page}
        yield {"edition": edition, "reason": reason, "count": len(passages), "fingerprint": fingerprint, **place}


def _sections_json(entry: Entry) -> list[dict[str, str]]:
    return [{"name": str(own.heading), "text": plain_text(own.body)} for own in entry.sections_and_columns()]


def _marks_json(entry: Entry) -> list[dict[str, str]]:
    """Struck words are in the text."""
    files = {own.identity: {"fingerprint": own.fingerprint} for own in entry.pictures if own.fingerprint}
    return [mark._asdict() | files.get(mark.what, {}) for mark in marks_of(entry) if mark.kind != STRUCK]


def _references_json(references: Iterable[Reference]) -> list[dict[str, Any]]:
    """A name is listed once for a rule, and a number each time that it is cited."""
    rows: dict[object, dict[str, Any]] = {}
    for reference in references:
        row = {
            "from": reference.source,
            "to": reference.target,
            "section": reference.section,
            "value": reference.value,
            "text": reference.text,
            "name": reference.name,
            "broken": reference.broken,
            "field": reference.field,
            "optional": reference.is_optional,
            "number": reference.number,
            "clause": reference.clause,
        }
        rows.setdefault(reference if reference.number else tuple(row.values()), row)
    return list(rows.values())


def clause_texts(rule: Rule) -> list[tuple[str, str]]:
    """A numbered section counts as a clause whose text is its heading."""
    clauses = [(clause.number, plain_text(clause.body)) for clause in rule.clauses]
    return clauses + [(section.number, str(section.heading)) for section in rule.entry.sections if section.number]


def rule_json(rule: Rule) -> dict[str, Any]:
    entry = rule.entry
    blocks = walk([*entry.body, *(block for section in entry.sections for block in section.body)])
    return {
        "id": rule.id,
        "edition": rule.edition,
        "url": rule.url,
        "inherited_from": rule.inherited_from,
        "replaces": rule.replaces,
        "name": rule.name,
        "parameter": rule.parameter,
        "qualifier": rule.qualifier,
        "named_by": rule.named_by,
        "kind": rule.kind,
        "number": rule.number,
        "clauses": [{"number": number, "text": text} for number, text in clause_texts(rule)],
        "variant": rule.variant,
        "hidden": rule.entry.is_hidden,
        "fields": [{"name": field.name, "value": str(field.value)} for field in rule.fields],
        **listing_json(rule.listing),
        "aliases": list(rule.aliases),
        "formerly": list(rule.formerly),
        "tags": list(rule.tags),
        "groups": list(dict.fromkeys(map(str, entry.groups))),
        "flavour": str(entry.flavour) if entry.flavour else None,
        "summary": str(entry.summary) if entry.summary else None,
        "text": rule.text,
        "sections": _sections_json(entry),
        "marks": _marks_json(entry),
        "pictures": [
            {"file": picture_path(own.image), "caption": own.caption or own.description or None}
            for own in entry.pictures
            if own.image
        ],
        "tables": [[list(map(str, row)) for row in block.rows] for block in blocks if isinstance(block, Table)],
        "conflicts": [{"text": conflict.whole_text(), "marks": _marks_json(conflict)} for conflict in rule.conflicts],
        "corrections": [
            {"old": run.was, "new": run.text.strip()} for text in entry.all_passages() for run in text.runs if run.was
        ],
        "books": list(rule.books),
        "sources": [
            {"file": file, "line": line, **({"page": page} if page else {})}
            for file, line, page in dict.fromkeys((p.file, p.line, p.page) for p in rule.sources)
        ],
    }

"""Rules for the terminal: `show` and `read`."""

from collections.abc import Iterator
from typing import Any

from rulekb import KnowledgeBase, Reference, Rule
from rulekb.export import rule_json
from rulekb_ingest import Reading
from rulekb_ingest.document import DATA, MARKUP

from .. import labels
from .terminal import Pen


def show_rule(kb: KnowledgeBase, rule: Rule, pen: Pen) -> Iterator[str]:
    yield f"{pen(rule.title, 'bold', 'cyan')}  {pen(f'{kb.edition(rule.edition).title} [{rule.id}]', 'dim')}"
    yield from _body(rule, pen)
    cited = dict.fromkeys(
        _cited(kb, reference) for reference in kb.references_from(rule) if reference.target != rule.id
    )
    citing = dict.fromkeys(kb.rule(r.source) for r in kb.references_to(rule) if r.source != rule.id)
    facts = {
        "Cites": list(cited),
        "Cited by": [
            other.title + (f" (in {other.edition})" if other.edition != rule.edition else "") for other in citing
        ],
        "Other editions": [
            f"{other.edition} {other.title} ({labels.relation_label(link)})" for other, link in kb.counterparts(rule)
        ],
    }
    yield from _facts(facts, pen)


def _cited(kb: KnowledgeBase, reference: Reference) -> str:
    if not reference.target:
        return f"{reference.name} ({'ambiguous' if reference._candidates else 'not in these sources'})"
    target = kb.rule(reference.target)
    return f"{reference.section or target.name}{f' (only in {target.edition})' if reference.broken else ''}"


def _body(rule: Rule, pen: Pen) -> Iterator[str]:
    yield from pen.wrap(rule._entry.whole_text(flavour=False), "  ")
    for conflict in rule._conflicts:
        yield ""
        yield pen(f"  The sources also give this other text, at {conflict.place.file}:{conflict.place.line}:", "yellow")
        yield from pen.wrap(conflict.whole_text(), "  ")
    yield ""
    facts: dict[str, list[str]] = {
        "Flavour": [str(rule._entry.flavour or "")],
        "Name": [rule.named_by if rule.named_by in ("inferred", "curated") else ""],
        "Also": list(rule.aliases),
        "Formerly": list(rule.formerly),
        "Tags": list(rule.tags),
        "Corrected": [
            f'"{run.was}" to "{run.text}"' for text in rule._entry.all_passages() for run in text.runs if run.was
        ],
        "Book": list(rule._books),
        "Used by": [user.name + (f" ({user.value})" if user.value else "") for user in rule._users],
        "Source": list(dict.fromkeys(f"{place.file}:{place.line}" for place in rule.sources)),
    }
    yield from _facts(facts, pen)


def _facts(facts: dict[str, list[str]], pen: Pen) -> Iterator[str]:
    for label, items in facts.items():
        if any(items):
            yield from (pen(line, "dim") for line in pen.wrap(f"{label}: {'; '.join(items)}", "  "))


def reading_summary(reading: Reading, rules: tuple[Rule, ...]) -> str:
    unnamed, inferred = (sum(rule.named_by == how for rule in rules) for how in (None, "inferred"))
    details = [f"{count} {what}" for count, what in ((inferred, "named by inference"), (unnamed, "unnamed")) if count]
    found = f"{labels.plural(len(reading.entries), 'entry')}, {labels.plural(len(rules), 'rule')}"
    return f"{reading.source.name}: {reading.format}, {found}" + (f" ({', '.join(details)})" if details else "")


def reading_text(reading: Reading, rules: tuple[Rule, ...], pen: Pen) -> Iterator[str]:
    for rule in sorted(rules, key=lambda rule: rule.sources[0]):
        yield pen(rule.title if rule.name else "(unnamed)", "bold", "cyan")
        yield from _body(rule, pen)
        yield ""
    source, counted = reading.source, dict.fromkeys((MARKUP, DATA), 0)
    for piece in reading.dropped:
        text = source.text[piece.start : piece.end]
        if piece.reason in counted:
            counted[piece.reason] += len("".join(text.split()))
        else:
            yield pen(f"Dropped at line {source.place(piece.start).line}: {piece.reason}", "bold", "yellow")
            yield from (pen(line, "dim") for line in pen.wrap(text, "  | "))
    for reason, count in counted.items():
        if count:
            yield pen(
                f"Dropped: {labels.plural(count, 'character')} of {reason}, which --format json lists", "bold", "yellow"
            )
    yield pen(reading_summary(reading, rules), "bold")


def reading_json(reading: Reading, rules: tuple[Rule, ...]) -> dict[str, Any]:
    source = reading.source
    dropped = [
        {
            "line": (place := source.place(piece.start)).line,
            "column": place.column,
            "reason": piece.reason,
            "text": source.text[piece.start : piece.end],
        }
        for piece in reading.dropped
    ]
    return {
        "source_format": reading.format,
        "rules": [rule_json(rule) for rule in sorted(rules, key=lambda r: r.sources[0])],
        "dropped": dropped,
    }

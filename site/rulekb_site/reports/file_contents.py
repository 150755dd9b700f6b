"""What one file yields, and what was dropped: `rulekb read`."""

from collections.abc import Iterator, Sequence
from typing import Any

from rulekb.export.rows import rule_json
from rulekb.model.rule import Rule
from rulekb_ingest.model.document import DATA, MARKUP
from rulekb_ingest.model.reading import Reading
from rulekb_site.writers import labels
from rulekb_site.writers.terminal import Pen

from .rule_text import rule_body


def reading_summary(reading: Reading, rules: Sequence[Rule]) -> str:
    unnamed, inferred = (sum(rule.named_by == how for rule in rules) for how in (None, "inferred"))
    details = [f"{count} {what}" for count, what in ((inferred, "named by inference"), (unnamed, "unnamed")) if count]
    found = f"{labels.plural(len(reading.entries), 'entry')}, {labels.plural(len(rules), 'rule')}"
    return f"{reading.format}, {found}" + (f" ({', '.join(details)})" if details else "")


def reading_text(reading: Reading, rules: Sequence[Rule], pen: Pen) -> Iterator[str]:
    for rule in sorted(rules, key=lambda rule: rule.sources[0]):
        yield pen(labels.titled_with_kind(rule) if rule.name else "(unnamed)", "bold", "cyan")
        yield from rule_body(rule, pen)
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
    yield pen(f"{source.name}: {reading_summary(reading, rules)}", "bold")


def reading_json(reading: Reading, rules: Sequence[Rule]) -> dict[str, Any]:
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

"""Finds some words, and makes a finding that points at them."""

import re
from collections.abc import Iterator

from rulekb.model.codes import CODES
from rulekb.model.finding import Finding
from rulekb.model.rule import Rule
from rulekb_ingest.model.text import Text

_EXCERPT_MARGIN = 45


def finding_at(
    code: str,
    message: str,
    rule: str | None,
    text: Text,
    span: tuple[int, int],
    name: str | None = None,
    suggestion: str | None = None,
    hint: str | None = None,
) -> Finding:
    start, end = span
    before, after = text.plain[max(start - _EXCERPT_MARGIN, 0) : start], text.plain[end : end + _EXCERPT_MARGIN]
    before = "…" + before.partition(" ")[2] if start > _EXCERPT_MARGIN else before
    after = after.rpartition(" ")[0] + "…" if end + _EXCERPT_MARGIN < len(text.plain) else after
    excerpt = (before.replace("\n", " "), text.plain[start:end].replace("\n", " "), after.replace("\n", " "))
    return Finding(
        code, CODES[code].severity, message, text.place(start), rule, name, suggestion, hint, excerpt=excerpt
    )


def opening_words(text: Text, count: int = 6) -> tuple[int, int]:
    match = re.match(rf"\S{{0,60}}(?:\s+\S{{1,60}}){{0,{count - 1}}}", text.plain)
    return (0, match.end() if match else 0)


def matches_in(
    rules: list[Rule], pattern: re.Pattern[str], sign: re.Pattern[str] | None = None
) -> Iterator[tuple[Rule, Text, re.Match[str]]]:
    """`sign` is a quicker pattern, which every passage with a match has."""
    for rule in rules:
        for text in filter(None, (rule.entry.heading, *rule.entry.rule_passages())):
            if not sign or sign.search(text.plain):
                yield from ((rule, text, match) for match in pattern.finditer(text.plain))


def and_more(count: int) -> str:
    return f", here and in {count:,} more place{'s' * (count > 1)}" if count else ""

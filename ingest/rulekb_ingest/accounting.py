"""Gives a reason for every character of a source that is in no entry."""

import re

from .document import MARKUP, Dropped
from .entry import Entry
from .source import Source

UNREAD = "not understood"
# A list item's number is the only markup with digits that a reader need not declare.
_SYNTAX = re.compile(r"(?:[\W_]|(?<!\d)\d{1,9}[.)](?!\S))+")


def account(source: Source, entries: list[Entry], declared: list[Dropped]) -> tuple[Dropped, ...]:
    """Everything outside the entries, in order. Words that no reader claimed are owned up to as not understood."""
    claims: list[tuple[int, int, str | None]] = [(piece.start, piece.end, piece.reason) for piece in declared]
    claims += [(run.start, run.end, None) for entry in entries for text in entry.all_passages() for run in text.runs]
    claims.append((len(source.text), len(source.text), None))
    dropped: list[Dropped] = []

    def drop(start: int, end: int, reason: str | None) -> None:
        text = source.text[start:end]
        if not text.strip():
            return
        start, end = start + len(text) - len(text.lstrip()), start + len(text.rstrip())
        reason = reason or (MARKUP if _SYNTAX.fullmatch(text) else UNREAD)
        last = dropped[-1] if dropped else None
        if last and last.reason == reason and not source.text[last.end : start].strip():
            start = dropped.pop().start
        dropped.append(Dropped(start, end, reason))

    position = 0
    for start, end, reason in sorted(claims, key=lambda claim: claim[:2]):
        drop(position, start, None)
        if reason:
            drop(max(start, position), end, reason)
        position = max(position, end)
    return tuple(dropped)

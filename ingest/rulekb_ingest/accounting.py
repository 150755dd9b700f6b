"""Gives a reason for every character of a source that is in no entry."""

import re
from itertools import pairwise

from .document import MARKUP, Dropped
from .entry import Entry
from .source import Source

UNREAD = "not understood"
# A list item's number is the only markup with digits that a reader need not declare.
_SYNTAX = re.compile(r"(?:&(?:nbsp|#\w+);|\\[nrt]|[\W_]|(?<!\d)\d{1,9}[.)](?!\S))++")
_INK = re.compile(r"\S")


def account(source: Source, entries: list[Entry], declared: list[Dropped], rest: str | None) -> tuple[Dropped, ...]:
    """Everything outside the entries, in order. Words that no reader claimed are owned up to as not understood."""
    claims: list[tuple[int, int, str | None]] = [(piece.start, piece.end, piece.reason) for piece in declared]
    claims += [(run.start, run.end, None) for entry in entries for text in entry.all_passages() for run in text.runs]
    claims.append((len(source.text), len(source.text), None))
    dropped: list[Dropped] = []

    def touch(pieces: list[Dropped]) -> bool:
        return not any(_INK.search(source.text, a.end, b.start) for a, b in pairwise(pieces))

    def drop(start: int, end: int, reason: str | None) -> None:
        text = source.text[start:end]
        if not text.strip():
            return
        start, end = start + len(text) - len(text.lstrip()), start + len(text.rstrip())
        reason = reason or rest or (MARKUP if _SYNTAX.fullmatch(text) else UNREAD)
        # Markup inside a dropped passage does not cut it in two.
        for back in (1, 2):
            chain = [*dropped[-back:], Dropped(start, end, reason)]
            if len(chain) > back and [piece.reason for piece in chain[:-1]] == [reason, MARKUP][:back] and touch(chain):
                start = chain[0].start
                del dropped[-back:]
                break
        dropped.append(Dropped(start, end, reason))

    position = 0
    for start, end, reason in sorted(claims, key=lambda claim: (claim[0], claim[2] is not None)):
        drop(position, start, None)
        if reason:
            drop(max(start, position), end, reason)
        position = max(position, end)
    return tuple(dropped)

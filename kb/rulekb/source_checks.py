"""Findings about a file as a whole, rather than about one of its rules."""

import re
from collections.abc import Iterator
from functools import cache
from html import unescape

from rulekb_ingest import Reading
from rulekb_ingest.accounting import UNREAD
from rulekb_ingest.document import CHROME, HIDDEN, INTRODUCTION
from rulekb_ingest.prose import reads_as_a_rule
from rulekb_ingest.text import Text

from .catalogues import Catalogues
from .checks import finding_at, opening_words
from .model import Finding
from .project import Edition


def source_findings(edition: Edition, readings: list[Reading]) -> Iterator[Finding]:
    # An army-list catalogue may well hold only units.
    any_rules = any(reading.entries for reading in readings)
    for reading in readings:
        yield from _doubtful_text(reading)
        if not reading.entries and not (any_rules and reading.format == "battlescribe"):
            message, hint = (
                f"no rule was found in this file, read as {reading.format}",
                "`rulekb read` shows what became of it",
            )
            yield Finding("no-rules", "warning", message, reading.source.place(0), name=reading.source.name, hint=hint)
    for use in Catalogues(readings).dangling() if edition.complete else ():
        message = f'{use.user} links to "{use.written}" by the id {use.target}, which no rule of {edition.id} has'
        if use.written:
            yield finding_at(
                "broken-reference", message, None, use.written, (0, len(use.written.plain)), str(use.written)
            )


def _doubtful_text(reading: Reading) -> Iterator[Finding]:
    def about(code: str, message: str, text: Text, hint: str) -> Finding:
        span = opening_words(text)
        return finding_at(code, message, None, text, span, " ".join(text.plain[: span[1]].split()), hint=hint)

    @cache
    def published() -> str:
        return "".join("".join(entry.whole_text().split()) for entry in reading.entries)

    def is_published(popup: str) -> bool:
        return all("".join(words.split()) in published() for words in popup.split("\n") if reads_as_a_rule(words))

    for cell in reading.ragged_rows:
        yield about(
            "ragged-row",
            "this row has too many cells, so they may be in the wrong columns",
            cell,
            "quote any cell that holds the separator",
        )
    for piece in reading.dropped:
        if piece.reason == UNREAD:
            text = Text.at(reading.source, piece.start, piece.end)
            yield about(
                "unread-text",
                "these words are in no rule",
                text,
                "set the source's format in rulekb.toml, or mend its markup",
            )
        # A saved page's markup says what is chrome; elsewhere it is a judgement.
        elif piece.reason in (INTRODUCTION, HIDDEN if reading.format == "html" else CHROME):
            for line in re.compile(r"\S.*").finditer(reading.source.text, piece.start, piece.end):
                words = unescape(re.sub("<[^<>]*>", "\n", line[0]))
                if reads_as_a_rule(words) and not (piece.reason == HIDDEN and is_published(words)):
                    message = f"this was left out as {piece.reason}, but it reads like a rule"
                    text = Text.at(reading.source, *line.span())
                    yield about("dropped-rule", message, text, "a [[keep]] correction publishes it")
                    break

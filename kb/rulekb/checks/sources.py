"""Findings about a file as a whole, rather than about one of its rules."""

import re
from collections.abc import Iterator
from functools import cache
from html import unescape

from rulekb.graph.rules import RuleGraph
from rulekb.model.finding import Finding
from rulekb_ingest.evidence.play import reads_as_a_rule
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.document import CHROME, HIDDEN, INTRODUCTION, UNNAMED_SHEET, UNREAD
from rulekb_ingest.model.reading import NOTE, Reading
from rulekb_ingest.model.text import Text

from .placing import finding_at, opening_words
from .provenance import Provenance


def check_empty_files(kb: RuleGraph, provenance: Provenance) -> Iterator[Finding]:
    for settled in provenance.editions.values():
        any_rules = any(reading.entries for reading in settled.readings)
        for reading in settled.readings:
            # An army-list catalogue, or an index of notes, may well hold only links.
            if not reading.entries and not (any_rules and reading.format in ("battlescribe", NOTE)):
                message = f"no rule was found in this file, read as {reading.format}"
                hint, source = "`rulekb read` shows what became of it", reading.source
                yield Finding("no-rules", "warning", message, source.place(0), name=source.name, hint=hint)


def check_ragged_rows(kb: RuleGraph, provenance: Provenance) -> Iterator[Finding]:
    message = "this row has too many cells, so they may be in the wrong columns"
    for reading in provenance.readings:
        for cell in reading.ragged_rows:
            yield _about("ragged-row", message, cell, "quote any cell that holds the separator")


def check_dropped_text(kb: RuleGraph, provenance: Provenance) -> Iterator[Finding]:
    for reading in provenance.readings:
        yield from _doubtful_text(reading, kb.vocabulary)


def _doubtful_text(reading: Reading, vocabulary: Vocabulary) -> Iterator[Finding]:
    @cache
    def published() -> str:
        return "".join("".join(entry.whole_text().split()) for entry in reading.entries)

    def is_a_lost_rule(line: str, reason: str) -> bool:
        words = unescape(re.sub("<[^<>]*>", "\n", line))
        if reason != HIDDEN:
            return reads_as_a_rule(words, vocabulary)
        # A pop-up that repeats a rule loses nothing.
        rule_like = (part for part in words.split("\n") if reads_as_a_rule(part, vocabulary))
        return any("".join(part.split()) not in published() for part in rule_like)

    # A saved page's markup says what is chrome; elsewhere it is a judgement.
    judged = (INTRODUCTION, UNNAMED_SHEET, HIDDEN if reading.format == "html" else CHROME)
    for piece in reading.dropped:
        if piece.reason == UNREAD:
            text = Text.at(reading.source, piece.start, piece.end)
            hint = "set the source's format in rulekb.toml, or mend its markup"
            yield _about("unread-text", "these words are in no rule", text, hint)
        elif piece.reason in judged:
            lines = re.compile(r"\S.*").finditer(reading.source.text, piece.start, piece.end)
            if line := next((line for line in lines if is_a_lost_rule(line[0], piece.reason)), None):
                message = f"this was left out as {piece.reason}, but it reads like a rule"
                text = Text.at(reading.source, *line.span())
                yield _about("dropped-rule", message, text, "a [[keep]] correction publishes it")


def _about(code: str, message: str, text: Text, hint: str) -> Finding:
    span = opening_words(text)
    return finding_at(code, message, None, text, span, " ".join(text.plain[: span[1]].split()), hint=hint)

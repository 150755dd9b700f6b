"""Findings about a file as a whole, rather than about one of its rules."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from html import unescape

from rulekb.amending.layers import removed_by_heading
from rulekb.graph.rules import RuleGraph
from rulekb.model.finding import Finding
from rulekb_ingest.evidence.play import reads_as_a_rule
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.document import CHROME, HIDDEN, INTRODUCTION, UNNAMED_SHEET, UNREAD, UNSEEN, Dropped
from rulekb_ingest.model.reading import NOTE, Reading
from rulekb_ingest.model.text import Text

from .placing import finding_at, opening_words
from .provenance import Provenance

# What the bytes of one UTF-8 character look like in Windows-1252. Decoding has made a space of the byte A0.
_LATER_BYTE = "[\u00a1-\u00bf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_GARBLED = re.compile(
    f"[ÂÃ]{_LATER_BYTE}|[âï]{_LATER_BYTE}{{2}}|ðŸ{_LATER_BYTE}{{2}}"
    f"|(?:[ÄÅÎÏÐÑ]{_LATER_BYTE}){{2,}}|(?<=[a-z])[ÄÅ]{_LATER_BYTE}|(?<=[a-z\\d ])[ÂÃ] "
)
_FIRST_BYTES = "ÂÃâïðÄÅÎÏÐÑ"  # looking for each is a hundred times quicker than the pattern
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def check_empty_files(kb: RuleGraph, provenance: Provenance) -> Iterator[Finding]:
    for edition, settled in provenance.editions.items():
        any_rules = any(reading.entries for reading in (*settled.readings, *settled.army_lists.readings))
        for reading in settled.readings:
            if kb.edition(edition).base and any(removed_by_heading(reading, kb.vocabulary)):
                continue
            # An army-list catalogue, or an index of notes, may well hold only links.
            if not reading.entries and not (any_rules and reading.format in ("battlescribe", NOTE)):
                message = f"no rule was found in this file, read as {reading.format}"
                hint, source = "`rulekb read` shows what became of it", reading.source
                yield Finding("no-rules", "warning", message, source.place(0), name=source.name, hint=hint)


def check_garbled_text(kb: RuleGraph, provenance: Provenance) -> Iterator[Finding]:
    message = "this file's accents and curly quotes are garbled, as when UTF-8 has a stray byte of another encoding"
    for source in {
        reading.source.name: reading.source for reading in (*provenance.readings, *provenance.amending)
    }.values():
        starts = [at for at in map(source.text.find, _FIRST_BYTES) if at >= 0]
        if starts and (garbled := _GARBLED.search(source.text, min(starts))):
            stray = _NOT_ASCII.search(_GARBLED.sub(lambda match: " " * len(match[0]), source.text))
            what = f"the character at {source.place(stray.start())}" if stray else "them"
            hint = f"retype {what}, and save the file as UTF-8"
            yield Finding(
                "garbled-text", "warning", message, source.place(garbled.start()), name=source.name, hint=hint
            )


def check_ragged_rows(kb: RuleGraph, provenance: Provenance) -> Iterator[Finding]:
    message = "this row has too many cells, so they may be in the wrong columns"
    dropped = {run[1:3] for entry, _ in provenance.dropped for text in entry.all_passages() for run in text.runs}
    for reading in provenance.readings:
        for cell in (cell for cell in reading.ragged_rows if cell.runs[0][1:3] not in dropped):
            yield _about("ragged-row", message, cell, "quote any cell that holds the separator")


def check_dropped_text(kb: RuleGraph, provenance: Provenance) -> Iterator[Finding]:
    for reading in provenance.readings:
        yield from _doubtful_text(reading, kb.vocabulary)


def _doubtful_text(reading: Reading, vocabulary: Vocabulary) -> Iterator[Finding]:
    @cache
    def published() -> str:
        return "".join("".join(entry.whole_text().split()) for entry in reading.entries)

    def is_a_lost_rule(line: Text, reason: str) -> bool:
        words = unescape(line.plain)
        # A pop-up that repeats a rule loses nothing.
        return reads_as_a_rule(words, vocabulary) and (reason != HIDDEN or "".join(words.split()) not in published())

    # A saved page's markup says what is chrome; elsewhere it is a judgement, as is what a page or a PDF hides.
    judged = (INTRODUCTION, UNNAMED_SHEET, HIDDEN if reading.format in ("html", "pdf") else CHROME)
    for piece in reading.dropped:
        if piece.reason == UNREAD:
            hint = "set the source's format in rulekb.toml, or mend its markup"
            finding = _about("unread-text", "these words are in no rule", piece.words(reading.source), hint)
            yield replace(finding, quotes_furniture=True)
        elif piece.reason in judged:
            lines = piece.words(reading.source, "\n" * (reading.format == "html")).split("\n")
            if line := next((line for line in lines if is_a_lost_rule(line, piece.reason)), None):
                yield _lost_rule(line, piece, reading)


def _lost_rule(line: Text, piece: Dropped, reading: Reading) -> Finding:
    message = f"this was left out as {piece.reason}, but it reads like a rule"
    hint = f"a [[keep]] correction {'makes it a rule' if piece.reason == INTRODUCTION else 'publishes it'}"
    finding = _about("dropped-rule", message, line, hint)
    # Acceptances know it by the words that open its line of the file, markup and all.
    source, at = reading.source, line.runs[0].start
    written = Text.at(source, max(source.text.rfind("\n", 0, at) + 1, piece.start), piece.end).strip()
    about = " ".join(written.plain[: opening_words(written.split("\n")[0])[1]].split())
    if piece.reason in UNSEEN:
        return replace(finding, name=None, about=about, excerpt=("", "", ""), hint="`rulekb read` shows it")
    return replace(finding, about=about, quotes_furniture=True)


def _about(code: str, message: str, text: Text, hint: str) -> Finding:
    span = opening_words(text)
    return finding_at(code, message, None, text, span, " ".join(text.plain[: span[1]].split()), hint=hint)

"""Notes on passages that may not be read as they are printed. Nothing is surely wrong with them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from rulekb.model.codes import CODES
from rulekb.model.finding import Finding
from rulekb.model.rule import Rule
from rulekb_ingest.evidence.english import is_bare, is_title_case
from rulekb_ingest.model.blocks import Paragraph
from rulekb_ingest.model.reading import Reading

from .placing import and_more, finding_at, matches_in

_CODE = "doubtful-reading"
_STRAY_NUMBER = re.compile(r"^[A-Z]?\d{1,3}(?:\.(?:\d{1,3}|[A-Z]))+[a-z]?\.?(?= [A-Z][a-z]* [a-z])")
_RUN_OF_FIGURES = re.compile(r"(?<!\S)(?:[+–-]?\d{1,3}[+\"”]? ){7}[+–-]?\d")
_IN_A_WEB_PAGE = {
    re.compile(r"<link\b[^<>]{0,500}\brel=[\"']?stylesheet", re.IGNORECASE): (
        "this style sheet is not read, so words that only it hides or strikes are published as plain text",
        "look through the rules, or save the page as a single file",
    ),
    re.compile(r"\brole=[\"']?tabpanel|\bclass=[\"'][^<>\"']{0,200}\btab-?pane", re.IGNORECASE): (
        "this page has tabs, which are read one after another, so one may have joined the rule above it",
        "look through the rules, and part or cut them with [[split]] or [[wording]] corrections",
    ),
}
_WORDS_ONLY = re.compile(r"[^\W\d_]{3}(?:[^\W\d_]|[ '’&-]){0,40}")
_SHORTEST_PROSE = 80  # characters


def doubts_about(reading: Reading, rules: list[Rule]) -> Iterator[Finding]:
    yield from _odd_figures(reading, rules)
    yield from _of_the_file(reading)
    if reading.source.printing:
        yield from filter(None, map(_missed_heading, rules))


def _odd_figures(reading: Reading, rules: list[Rule]) -> Iterator[Finding]:
    """One of each kind for a file."""
    numbered, printed = [rule for rule in rules if rule.numbers], rules if reading.source.printing else []
    for message, own, pattern in (
        ("this number is out of the book's order, so it starts no clause", numbered, _STRAY_NUMBER),
        ("these figures may be a table whose columns were not found", printed, _RUN_OF_FIGURES),
    ):
        if matches := list(matches_in(own, pattern)):
            _, text, match = matches[0]
            yield finding_at(_CODE, message + and_more(len(matches) - 1), None, text, match.span(), reading.source.name)


def _of_the_file(reading: Reading) -> Iterator[Finding]:
    source = reading.source

    def note(offset: int, message: str, hint: str) -> Finding:
        return Finding(_CODE, CODES[_CODE].severity, message, source.place(offset), name=source.name, hint=hint)

    if scanned := [page for page in source.pages if page.is_scanned]:
        message = f"this page is a scan, so its words and figures may be misread{and_more(len(scanned) - 1)}"
        yield note(scanned[0].start, message, "read the rules beside the pages, and mend them with [[wording]]")
    if flat := [page for page in source.pages if page.has_own_backdrop and not page.is_scanned]:
        message = f"one picture fills this page, so a diagram that is part of it is not shown{and_more(len(flat) - 1)}"
        yield note(flat[0].start, message, "if it has one, put that on a page of your own")
    for pattern, (message, hint) in _IN_A_WEB_PAGE.items() if reading.format == "html" else ():
        if found := pattern.search(source.text):
            yield note(found.start(), message, hint)


def _missed_heading(rule: Rule) -> Finding | None:
    """A name on a line of its own, between a finished sentence and a paragraph: a side box's title, perhaps."""
    for body in (rule.entry.body, *(section.body for section in rule.entry.sections)):
        texts = [block.text if isinstance(block, Paragraph) else None for block in body]
        for (above, line), below in zip(pairwise(texts), texts[2:], strict=False):
            if not (above and line and below and _WORDS_ONLY.fullmatch(line.plain) and is_title_case(line.plain)):
                continue
            is_prose = len(below.plain) >= _SHORTEST_PROSE and below.plain[0].isupper() and not is_bare(below.plain)
            is_a_command = line.plain.isupper() and "bold" not in line.runs[0].styles  # as an example prints it
            if is_prose and not is_a_command and above.plain.endswith((".", "!", "?")):
                message = f'"{line.plain}" may be a heading, so what follows may not belong to {rule.title}'
                hint = "if so, part them with a [[split]] correction"
                return finding_at(_CODE, message, rule.id, line, (0, len(line.plain)), line.plain, hint=hint)
    return None

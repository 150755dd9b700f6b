"""Signs that a file is in a dialect which its reader does not know. Each finding names the likely cause."""

import re
from collections import defaultdict
from collections.abc import Iterator

from rulekb.graph.rules import RuleGraph
from rulekb.model.codes import CODES
from rulekb.model.finding import Finding
from rulekb.model.rule import Rule
from rulekb_ingest.model.document import HEADING, INTRODUCTION, NO_TEXT, UNNAMED_SHEET, UNREAD
from rulekb_ingest.model.reading import Reading
from rulekb_ingest.model.source import Place
from rulekb_ingest.model.symbols import SYMBOL
from rulekb_ingest.model.text import Text
from rulekb_ingest.readers import FORMATS

from .doubts import doubts_about
from .placing import and_more, finding_at, matches_in
from .provenance import Provenance

_SET_FORMAT = 'if it was read as the wrong format, set its "format" in rulekb.toml'
_LEFTOVERS = (
    ("HTML", r"</(?:p|div|span|td|tr|li|table|b|i|a|em|strong|h\d)>|<br ?/?>|&(?:amp|nbsp|quot|lt|gt|#\d+);", "html"),
    (
        "Markdown",
        r"\*\*\w[^*\n]{0,80}\*\*|\]\((?:https?:|#|[\w/.-]+\.md)|\|-{3}|^#{2,6} \w|\[\^\w+\]|\[![a-z]+\]",
        "markdown",
    ),
    ("wiki markup", r"\[\[[^\W\d][^\]\n]{0,80}\]\]|\'{3}\w|^\{\||^={2,}[^=]+={2,}", "wikitext"),
    ("a template's tag", r"\{\{[^{}]{1,80}\}\}|\{% |<%", None),
    ("an app's tag", r"\{@\w+ |@\w+\[", None),
    ("BBCode", r"\[/(?:b|i|u|url|list|color|size|quote|table)\]", None),
    ("LaTeX", r"\\[a-z]{3,}\{", None),
)
_LEFTOVER = re.compile("|".join(f"({pattern})" for _, pattern, _ in _LEFTOVERS), re.MULTILINE)
_COULD_BE_MARKUP = re.compile(r"[<&*|#\[\]{=@\\]|\'\'")
# These sizes are in characters. A short file proves nothing, and a page may well be mostly menus.
_SHORTEST_JUDGED = 1500
_MOST_DROPPED = 0.6
_JUDGEMENTS = (INTRODUCTION, UNREAD, UNNAMED_SHEET, HEADING)
_LONGEST_RULE = 20_000
_LONGEST_OF_ANY_BOOK = 100_000
_FEWEST_UNNAMED = 5
_OPENING_NUMBER = re.compile(r"^[A-Z]{0,4}[.-]?\d+(?:[.-]\d+\S*|[a-z]\w*\)) [A-Z]")
_CITED_NUMBER = re.compile(r"\b(?:[Rr]ule|[Ss]ection|[Ss]ee|Article|Regulation) [A-Z]{0,4}[.-]?\d+(?:[.-]\d|[a-z])\w*")
_FEWEST_NUMBERED = 3


def check_misreading(kb: RuleGraph, provenance: Provenance) -> Iterator[Finding]:
    by_file: dict[str, list[Rule]] = defaultdict(list)
    for rule in kb.rules:
        by_file[rule.entry.place.file].append(rule)
    for reading in {reading.source.name: reading for reading in provenance.readings}.values():
        if not reading.catalogue:
            rules = by_file[reading.source.name]
            yield from _leftover_markup(reading, rules)
            yield from _unknown_symbols(rules)
            yield from _unread_numbering(rules)
            yield from doubts_about(reading, rules)
            yield from _as_a_whole(reading, rules)


def _leftover_markup(reading: Reading, rules: list[Rule]) -> Iterator[Finding]:
    found: dict[int, list[tuple[Rule, Text, re.Match[str]]]] = defaultdict(list)
    for rule, text, match in matches_in(rules, _LEFTOVER, _COULD_BE_MARKUP):
        is_code = "marked" in text.run_at(match.start())[0].styles
        is_reported = reading.format == "wikitext" and match[0].startswith("{{")
        if match.lastindex and not is_code and not is_reported:
            found[match.lastindex - 1].append((rule, text, match))
    for kind, ((rule, text, match), *others) in found.items():
        what, _, format = _LEFTOVERS[kind]
        message = f"{rule.title} shows {what} as text{and_more(len(others))}"
        could_be_it = format and format != reading.format and reading.format in FORMATS
        hint = "mend it in the source, or with a [[wording]] correction"
        if could_be_it:
            hint = f'if the whole file is {what}, set format = "{format}" for it in rulekb.toml; else {hint}'
        yield finding_at(
            "leftover-markup", message, None, text, match.span(), f"{reading.source.name}: {what}", hint=hint
        )


def _unknown_symbols(rules: list[Rule]) -> Iterator[Finding]:
    found: dict[str, list[tuple[Text, re.Match[str]]]] = defaultdict(list)
    for _, text, match in matches_in(rules, SYMBOL):
        found[match["code"]].append((text, match))
    for code, ((text, match), *others) in found.items():
        message = f"the file does not say what this glyph stands for{and_more(len(others))}"
        hint = f'look at the page, and say so for the source in rulekb.toml: symbols = {{ {code} = "..." }}'
        yield finding_at("unknown-symbol", message, None, text, match.span(), code, hint=hint)


def _unread_numbering(rules: list[Rule]) -> Iterator[Finding]:
    if any(rule.numbers for rule in rules):
        return
    if len(list(matches_in(rules, _OPENING_NUMBER))) < _FEWEST_NUMBERED:
        return
    if cited := next(matches_in(rules, _CITED_NUMBER), None):
        _, text, match = cited
        message = "this file seems to be numbered in a style that is not understood, so no cited number is checked"
        hint = "number it with figures, as in 1.2, 1.2a or 1-2-3"
        yield finding_at("unread-numbering", message, None, text, match.span(), text.place().file, hint=hint)


def _as_a_whole(reading: Reading, rules: list[Rule]) -> Iterator[Finding]:
    source = reading.source

    def finding(code: str, message: str, hint: str, place: Place | None = None) -> Finding:
        return Finding(code, CODES[code].severity, message, place or source.place(0), name=source.name, hint=hint)

    sizes = {entry: sum(len(text.plain) for text in entry.rule_passages()) for entry in reading.entries}
    kept = sum(sizes.values())
    lost = sum(piece.end - piece.start for piece in reading.dropped if piece.reason in _JUDGEMENTS)
    look = "`rulekb read --format html` shows what became of it"
    if kept and lost > max(_SHORTEST_JUDGED, (kept + lost) * _MOST_DROPPED):
        message = f"{lost / (kept + lost):.0%} of this file's text is in no rule, so its headings may have been missed"
        yield finding("mostly-dropped", message, f'set its "level" or its "format" in rulekb.toml; {look}')
    if len(rules) >= _FEWEST_UNNAMED and not any(rule.name for rule in rules):
        message = f"none of this file's {len(rules):,} entries has a name, so its headings may be in an unknown style"
        yield finding("nothing-named", message, f"{_SET_FORMAT}; {look}")
    published = {place for rule in rules for place in rule.sources}
    largest = max((entry for entry in sizes if entry.place in published), key=sizes.__getitem__, default=None)
    if largest and sizes[largest] > max(_LONGEST_RULE, min(kept / 2, _LONGEST_OF_ANY_BOOK)):
        name = largest.heading or "one entry"
        message = f"{name} holds {sizes[largest] / kept:.0%} of this file's text, so it may be many rules"
        cause = 'set "level" in rulekb.toml to that of their headings' if largest.sections else _SET_FORMAT
        yield finding("oversized-rule", message, f"{cause}; {look}", largest.place)
    if scans := [piece for piece in reading.dropped if piece.reason == NO_TEXT]:
        message = f"this page is a picture with no text{and_more(len(scans) - 1)}"
        yield finding(
            "page-without-text", message, "if it holds rules, give the PDF a text layer", source.place(scans[0].start)
        )

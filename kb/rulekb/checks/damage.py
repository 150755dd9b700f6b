"""What a scrape did to a rule: a lost name, a fused table, a list or a figure that is not there."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, zip_longest

from rulekb.graph.rules import RuleGraph
from rulekb.language.words import page_references
from rulekb.model.codes import CODES
from rulekb.model.finding import Finding
from rulekb.model.reference import Reference
from rulekb.model.rule import Rule
from rulekb_ingest.model.blocks import Block, FusedTable, Paragraph, Table, walk
from rulekb_ingest.model.entry import Entry
from rulekb_ingest.model.text import Text

from .placing import finding_at, opening_words
from .provenance import Provenance

_FIGURE = re.compile(
    r"\b(?:(?P<kind>diagram|chart|table|picture|illustration)s? (?:below|above|opposite|overleaf)"
    r"|see (?:the )?diagram)\b",
    re.IGNORECASE,
)
_POINTS_SOMEWHERE = re.compile(" (?:below|above|opposite|overleaf|diagram)")  # a quick first look
_ANNOUNCING_WORDS = ("follow", "presented", "listed")  # a quick first look
_ANNOUNCES_OPTIONS = re.compile(r"\b(?:one|two|any|either|each|all) of the following\b(?=[^.]*:$)")
_ANNOUNCES_MORE = re.compile(
    r"\b(?:the following \w+(?=[.:]$)|as follows(?=[.:]$)|(?:presented|listed) (?:here|below)\b)"
)
_LABEL = re.compile(r"[^.]{1,40}[:–—]")
_TEMPLATE = re.compile(r"\{\{[^{}|]{1,60}")


def check_names(kb: RuleGraph, provenance: Provenance) -> Iterator[Finding]:
    for rule in kb.rules:
        if rule.name is None:
            first = next(rule.entry.rule_passages(), None) or next(rule.entry.all_passages())
            hint = "`rulekb suggest` offers names, ready to paste"
            yield finding_at("unnamed-entry", "this entry has no name", rule.id, first, opening_words(first), hint=hint)


def check_damage(kb: RuleGraph, provenance: Provenance) -> Iterator[Finding]:
    wiki_files = {reading.source.name for reading in provenance.readings if reading.format == "wikitext"}
    for rule in kb.rules:
        for entry in rule.entries:
            yield from _damage(rule, entry, wiki_files, kb.references_from(rule))


def _damage(rule: Rule, entry: Entry, wiki_files: set[str], references: Sequence[Reference]) -> Iterator[Finding]:
    bodies = [entry.body, *(section.body for section in entry.sections)]
    blocks = [block for body in bodies for block in walk(body)]
    beside_a_table = {
        block.text
        for pair in pairwise(blocks)
        for block, other in (pair, pair[::-1])
        if isinstance(block, Paragraph) and isinstance(other, Table | FusedTable)
    }

    # In a PDF, a table floats to where it fits.
    has_a_floating_table = bool(entry.place.page) and any(isinstance(own, Table | FusedTable) for own in blocks)

    def note(code: str, message: str, text: Text, match: re.Match[str]) -> Finding:
        start = match.end() - len(match[0].lstrip())
        return finding_at(code, f"{rule.title} {message}", rule.id, text, (start, match.end()), match[0].strip(" (){"))

    for block in blocks:
        if isinstance(block, FusedTable):
            header, hint = block.lines[0], "mark the cells with a [[table]] correction"
            message = f"{rule.title} has a table whose cells ran together; it is shown as it stands"
            yield finding_at("fused-table", message, rule.id, header, (0, len(header.plain)), str(header), hint=hint)
    for picture in (own for own in entry.pictures if own.is_missing):
        code, message = "missing-figure", f'{rule.title} shows "{picture.address}", which is not found'
        place = next(entry.all_passages()).runs[0].source.place(picture.offset)
        yield Finding(code, CODES[code].severity, message, place, rule.id, picture.address)
    for text in entry.rule_passages():
        for match in page_references(text.plain):
            if not any(link.passage is text and match.start() <= link.start < match.end() for link in references):
                yield note("page-reference", "points at a page that is not in the sources", text, match)
        for match in _figures_pointed_at(text):
            kind = (match["kind"] or "diagram").lower()
            is_there = kind in ("chart", "table") and (text in beside_a_table or has_a_floating_table)
            if not is_there:
                yield note(
                    "missing-figure",
                    f"points at {'an' if kind[0] in 'aeiou' else 'a'} {kind} that is missing",
                    text,
                    match,
                )
        if text.runs[0].source.name in wiki_files:
            for match in _TEMPLATE.finditer(text.plain):
                yield note("unexpanded-template", "uses a wiki template, which is shown as typed", text, match)
    for body in bodies:
        for block, following in zip_longest(body, body[1:]):
            if isinstance(block, Paragraph) and (lost := _lost_list(block, following, body is bodies[-1])):
                yield note("missing-list", "announces a list that is missing", block.text, lost)


def _figures_pointed_at(text: Text) -> Iterable[re.Match[str]]:
    return _FIGURE.finditer(text.plain) if _POINTS_SOMEWHERE.search(text.plain.lower()) else ()


def _lost_list(paragraph: Paragraph, following: Block | None, ends_rule: bool) -> re.Match[str] | None:
    text = paragraph.text.plain
    if not any(word in text for word in _ANNOUNCING_WORDS):
        return None
    if following is None:
        return (_ANNOUNCES_OPTIONS.search(text) or _ANNOUNCES_MORE.search(text)) if ends_rule else None
    if not text.endswith(":") or _may_open_a_list(following):
        return None
    return _ANNOUNCES_OPTIONS.search(text)


def _may_open_a_list(block: Block) -> bool:
    """A paragraph may stand for an item if it starts with a label, or with emphasis."""
    if not isinstance(block, Paragraph):
        return True
    return bool(_LABEL.match(block.text.plain) or block.text.runs[0].styles)

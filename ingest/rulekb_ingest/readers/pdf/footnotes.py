"""Puts each footnote where it is called, in brackets. Its number goes, so that renumbering is no edit."""

import re
from itertools import pairwise
from typing import NamedTuple

from rulekb_ingest.evidence.english import is_bare, is_name

from .layout import Cell, Font, PrintedLine, Sheet, Span

_MARK = re.compile(r"\d{1,3}|[*†‡§]{1,3}|[a-z](?![\w'’])")
_MARK_AMONG_OTHERS = re.compile(r" ?[^ ,]+|[ ,]+?(?= ?[^ ,]|$)")
_OPENS_A_NOTE = re.compile(rf"(?P<mark>{_MARK.pattern})(?!\d|[.,]\d)[.)]?\s*")
_SMALLER = 0.97  # than the line that calls it
_NEXT_LINE = 1.6  # font sizes


class _Call(NamedTuple):
    line: PrintedLine
    cell: Cell
    span: Span


def move_footnotes(sheet: Sheet, following: Sheet | None, body: Font) -> None:
    for cell in (cell for line in sheet.lines for cell in line.cells if any(own.is_raised for own in cell.spans)):
        cell.spans = [own for span in cell.spans for own in _one_mark_each(span)]
    calls = {call.span.words.strip(): call for call in reversed(_calls(sheet, body))}
    for first in list(sheet.lines) if calls else ():
        opening = _OPENS_A_NOTE.match(first.words)
        call = calls.get(opening["mark"]) if opening and first in sheet.lines else None
        if not opening or not call or call.line not in sheet.lines or not _stands_at_the_foot(first, call, sheet, body):
            continue
        note = _lines_of_note(first, sheet.lines, calls)
        if following and is_bare(note[-1].words) and (rest := _run_over(note[-1], following, body)):
            following.lines = [line for line in following.lines if line not in rest]
            note += rest
        if spans := _without_first(len(opening[0]), _run_together(note)):
            del calls[opening["mark"]]
            sheet.lines = [line for line in sheet.lines if line not in note]
            _put_in(spans, call, sheet, body)


def _one_mark_each(span: Span) -> list[Span]:
    """Several notes may be called at one place."""
    return [span._replace(words=own) for own in _MARK_AMONG_OTHERS.findall(span.words)] if span.is_raised else [span]


def _calls(sheet: Sheet, body: Font) -> list[_Call]:
    """A mark that was wrapped to a line of its own stands above nothing, but it is still small."""
    return [
        _Call(line, cell, span)
        for line in sheet.lines
        for cell in line.cells
        for span in cell.spans
        if _MARK.fullmatch(words := span.words.strip())
        and (_is_raised_in_the_text(span, line, body) or (words == line.words and line.size < body.size))
    ]


def _is_raised_in_the_text(span: Span, line: PrintedLine, body: Font) -> bool:
    """And not the mark that opens a note."""
    return span.is_raised and (span is not line.cells[0].spans[0] or line.size >= body.size * _SMALLER)


def _stands_at_the_foot(line: PrintedLine, call: _Call, sheet: Sheet, body: Font) -> bool:
    """It is in small print, and so is all under it but a footer. One with a raised mark may end a box or a table."""
    is_marked_alike = line.cells[0].spans[0].is_raised
    if line.words[0].isalpha() and not is_marked_alike:
        return False
    under = {
        round(own.y)
        for own in sheet.lines
        if own.y > line.y and own.size >= body.size * _SMALLER and own.shares_a_column_with(line)
    }
    is_small = line.size < body.size * _SMALLER
    return is_small and line.y > call.line.y and not line.is_sideways and (len(under) <= 2 or is_marked_alike)


def _lines_of_note(first: PrintedLine, lines: list[PrintedLine], calls: dict[str, _Call]) -> list[PrintedLine]:
    note = [first]
    for line in lines[lines.index(first) + 1 :]:
        is_under = -line.size < line.y - note[-1].y < line.size * _NEXT_LINE
        opening = _OPENS_A_NOTE.match(line.words)
        is_alike = abs(line.size - note[-1].size) < 1 or _MARK.fullmatch(note[-1].words)
        if not is_under or not is_alike or (opening and (opening["mark"] in calls or line.cells[0].spans[0].is_raised)):
            break
        note.append(line)
    return note


def _run_over(last: PrintedLine, following: Sheet, body: Font) -> list[PrintedLine]:
    """The end of a note, in its own type under the text of the next page."""
    for above, line in pairwise(following.lines):
        is_under_the_text = above.size >= body.size * _SMALLER and line.y > max(above.y, following.height / 2)
        if is_under_the_text and line.size == last.size and line.words[0].islower() and line.page == last.page + 1:
            return [] if line.cells[0].spans[0].is_raised else _lines_of_note(line, following.lines, {})
    return []


def _run_together(lines: list[PrintedLine]) -> list[Span]:
    spans: list[Span] = []
    for first, *others in (cell.spans for line in lines for cell in line.cells):
        if spans and re.search("[a-z]-$", spans[-1].words) and first.words[:1].islower():
            spans[-1] = spans[-1]._replace(words=spans[-1].words[:-1])
        elif spans:
            first = first._replace(words=f" {first.words}")
        spans += (first, *others)
    return spans


def _without_first(length: int, spans: list[Span]) -> list[Span]:
    kept = []
    for span in spans:
        kept.append(span._replace(words=span.words[max(length, 0) :]))
        length -= len(span.words)
    return [span for span in kept if span.words]


def _put_in(note: list[Span], call: _Call, sheet: Sheet, body: Font) -> None:
    """A heading's note goes under it, since it is no part of a name. The layout goes by the line without either."""
    line, cell, at = call.line, call.cell, next(i for i, own in enumerate(call.cell.spans) if own is call.span)
    del cell.spans[at]
    if cell.spans[at:] and re.match(r" [.,;:)]", cell.spans[at].words):
        cell.spans[at] = cell.spans[at]._replace(words=cell.spans[at].words[1:])
    line.words = " ".join(own.words for own in line.cells)
    spans = [own._replace(is_moved=True) for own in (Span("(", body), *note, Span(")", body))]
    beside = (own for own in sheet.lines if 0 < own.y - line.y < own.size and abs(own.right - line.left) < own.size)
    if not cell.spans and (calling := next(beside, None)):  # its mark was drawn after the rest of the page
        calling.cells[-1].spans += (Span(" ", body), *spans)
        sheet.lines.remove(line)
    elif not cell.spans:
        cell.spans, line.font, line.words = spans, body, line.words.strip() or "(…)"
    elif line.size > body.size / _SMALLER or (line.font.is_bold_beside(body) and is_name(line.words)):
        under = PrintedLine([Cell(spans, line.left, line.right)], line.y + line.size, line.page)
        under.font = body
        sheet.lines.insert(sheet.lines.index(line) + 1, under)
    else:
        cell.spans[at:at] = [Span(" ", body), *spans] if at else [*spans, Span(" ", body)]

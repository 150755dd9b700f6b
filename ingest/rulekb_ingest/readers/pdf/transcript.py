"""Writes out a book's text, line by line, so that every word has a place and a page."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import groupby

from rulekb_ingest.files import limits
from rulekb_ingest.files.packed import PackedFile
from rulekb_ingest.model.document import HIDDEN, NO_TEXT, PICTURE, Dropped
from rulekb_ingest.model.picture import Image, Picture
from rulekb_ingest.model.source import PrintedBox, Printing, Source, SourcePage
from rulekb_ingest.model.text import Run, Style, Text

from .layout import Cell, Figure, Font, PrintedLine, Sheet, Span

_WITHOUT_TEXT = "[a page without text]"


def transcribe(file: PackedFile, sheets: list[Sheet], body: Font) -> tuple[Source, list[Dropped]]:
    """Gives each cell its `text`."""
    pieces: list[str] = []
    starts: dict[Cell, int] = {}
    boxes: list[PrintedBox] = []
    pages, dropped, length = [], [], 0

    def write(words: str, reason: str | None = None) -> None:
        nonlocal length
        pieces.append(words)
        dropped.extend([Dropped(length, length + len(words), reason)] if reason else [])
        length += len(words)

    def note_pictures(figures: Iterable[Figure]) -> None:
        for figure in figures:
            picture = Picture(figure.identity, image=figure.image if next(room, 0) else None)
            dropped.append(Dropped(length, length, PICTURE, holds=picture))

    # One that recurs in its place is an ornament.
    uses = Counter(place for sheet in sheets for place in {own[:4] for own in sheet.figures})
    room, ends_in_a_picture = iter(range(limits.PICTURES, 0, -1)), False
    for sheet in sheets:
        number = sheet.printed_number or sheet.index + 1
        has_own_backdrop = bool(sheet.lines) and any(own.is_backdrop and uses[own[:4]] == 1 for own in sheet.figures)
        pages.append(SourcePage(length, number, bool(sheet.printed_number), sheet.is_scanned, has_own_backdrop))
        own = [figure for figure in sheet.figures if uses[figure[:4]] == 1 and not figure.is_backdrop]
        above = {figure: _line_above(figure, sheet, body, ends_in_a_picture) for figure in own}
        note_pictures(figure for figure in above if not above[figure])
        for line in sheet.lines:
            for cell in line.cells:
                starts[cell] = length
                boxes += _boxes(sheet, line, cell, length)
                write(cell.words + ("\n" if cell is line.cells[-1] else "\t"))
            note_pictures(figure for figure in above if above[figure] is line)
        lowest_words = max((line.y - line.size for line in sheet.lines if any(map(str.isalpha, line.words))), default=0)
        ends_in_a_picture = any(figure.top > lowest_words for figure in own)
        for line, reason in sheet.left_out:
            boxes += _boxes(sheet, line, Cell([Span(line.words, body)], line.left, line.right), length)
            write(f"{line.words}\n", reason)
        write("".join(f"{line.words}\n" for line in sheet.unseen), HIDDEN)
        write(f"{_WITHOUT_TEXT}\n" * sheet.has_pictures, NO_TEXT)
        write("\n")
    source = Source(file.name, "".join(pieces), tuple(pages), Printing(file.path, tuple(boxes), _glyphs(sheets)))
    styles = cache(partial(_styles, body))
    for cell, start in starts.items():
        cell.text = _text(cell, source, start, styles)
    return source, dropped


def _boxes(sheet: Sheet, line: PrintedLine, cell: Cell, start: int) -> Iterator[PrintedBox]:
    """A footnote's box is that of its mark."""
    if sheet.left is None or line.is_sideways:
        return
    groups = groupby(cell.spans, key=lambda span: span.is_moved)
    stretches = [(sum(len(span.words) for span in spans), is_moved) for is_moved, spans in groups]
    step = (cell.right - cell.left) / max(sum(1 if is_moved else length for length, is_moved in stretches), 1)
    left, top, bottom = cell.left - sheet.left, line.y - line.size * 0.85, line.y + line.size / 4
    for length, is_moved in stretches:
        right = left + step * (1 if is_moved else length)
        yield PrintedBox(start, start + length, sheet.index, left, top, right, bottom)
        start, left = start + length, right


def _glyphs(sheets: list[Sheet]) -> dict[str, Image]:
    """A code that two fonts use may stand for two things, so it stays a code."""
    drawn = {key: image for sheet in reversed(sheets) for key, image in sheet.glyphs.items()}
    fonts = Counter(mark for mark, _ in drawn)
    return {mark: image for (mark, _), image in drawn.items() if fonts[mark] == 1}


def _line_above(picture: Figure, sheet: Sheet, body: Font, follows_a_picture: bool) -> PrintedLine | None:
    """Or the one that it stands in. None if it goes on from the page before; art over a heading is that heading's."""
    in_line = [
        line for line in sheet.lines if line.left < picture.right + line.size and picture.left < line.right + line.size
    ]
    above = [line for line in in_line if line.y - line.size * 2 < picture.top]
    nearest = min(above or in_line or sheet.lines, key=lambda own: abs(own.y - own.size - picture.top), default=None)
    tops_the_page = all(line.y - line.size * 2 >= picture.top for line in sheet.lines)
    return None if tops_the_page and nearest and (follows_a_picture or nearest.size <= body.size) else nearest


def _styles(body: Font, font: Font, is_raised: bool, is_struck: bool) -> frozenset[Style]:
    has: dict[Style, bool] = {
        "bold": font.is_bold_beside(body),
        "italic": font.is_italic,
        "raised": is_raised,
        "struck": is_struck,
    }
    return frozenset(style for style, is_so in has.items() if is_so)


def _text(cell: Cell, source: Source, start: int, styles: Callable[[Font, bool, bool], frozenset[Style]]) -> Text:
    runs = []
    for own, spans in groupby(cell.spans, key=lambda span: styles(span.font, span.is_raised, span.is_struck)):
        words = "".join(span.words for span in spans)
        runs.append(Run(words, source, start, start + len(words), own))
        start += len(words)
    return Text(tuple(runs))

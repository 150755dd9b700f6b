"""A page's characters as lines, in the order in which the file draws them."""

import ctypes
import math
import re
import sys
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from rulekb_ingest.files.decoding import tidy
from rulekb_ingest.model.symbols import OFFICE_BULLETS, is_private, sign_of

from .grids import Grid
from .layout import Cell, Dot, Font, PrintedLine, Span, Stroke
from .spacing import PlacedGlyph, at_walls, gutters, has_space_before, without_letter_spacing
from .turned_headings import with_turned_headings

_ITALIC_NAME = re.compile(r"ital|oblique|-it\b|(?:ti|sl)\d", re.IGNORECASE)
PICTURE_FONT = re.compile(r"dings|dingbat|awesome", re.IGNORECASE)
_ITALIC_FLAG = 1 << 6
_LINE_END_HYPHENS = (0x02, 0xAD, 0xFFFE)  # PDFium's own marks, and the soft hyphen
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_TEX_LIGATURES = range(0x1C, 0x20)  # in a font that gives no meanings. Python takes these codes for spaces
_INVISIBLE = (0x200B, 0x200C, 0x200D, 0x2060, 0xFEFF)
# In font sizes.
_SAME_BASELINE = 0.55
_RAISED = 0.2
_STRIKING_HEIGHTS = (0.45, 0.15)
_WIDEST_BAR = 30  # points, of a fraction
_DROP_CAPITAL = 2
_FURTHEST_BULLET = 2
_QUARTER_TURNS, _UPSIDE_DOWN = 4, 2
_DIAGONAL = 1 / 4  # of a quarter turn
_MOST_COVERED = 200  # lines of a page, against each of which every row is tried
_ONE_LETTER_WORDS = "AI"
_FIRST_PICTOGRAPH = 0x2300  # a font of pictures that gives a lower code gives that of the key which types it

Edges = tuple[float, float, float, float]  # of what a viewer shows: left, bottom, right and top


class PageText(NamedTuple):
    page: int
    edges: Edges
    strokes: list[Stroke]
    symbols: Mapping[str, str]
    typed_in: Sequence[Edges]  # the boxes of annotations
    dots: Sequence[Dot]
    grids: Sequence[Grid]

    def lines(self, text_page: Any, skipped: Container[int], covered: Sequence[PrintedLine] = ()) -> list[PrintedLine]:
        """Without the `skipped` characters. What is typed over a `covered` line takes its place."""
        glyphs = _without_drop_capitals(list(_glyphs(text_page, skipped, self.edges, self.strokes)))
        upright = Counter(glyph.turns for glyph in glyphs).most_common(1)[0][0] if glyphs else 0
        rows: list[list[PlacedGlyph]] = []
        for row in _rows(_with_fractions(glyphs, self.strokes)):
            if self._is_typed_in(row[0]) or any(_is_typed_over(row, line) for line in covered[:_MOST_COVERED]):
                _put_in_place(row, rows)
            else:
                rows.append(row)
        rows = _with_drawn_bullets(rows, self.dots) if self.dots else rows
        lines = [
            PrintedLine(_cells(row, self.symbols, self.grids), _baseline(row), self.page, row[0].turns != upright)
            for row in rows
        ]
        turned = {line: self._foot_of(row) for line, row in zip(lines, rows, strict=True) if row[0].turns % 2}
        return with_turned_headings(lines, turned) if turned and not upright else lines

    def _is_typed_in(self, glyph: PlacedGlyph) -> bool:
        x, y = (glyph.left + glyph.right) / 2, self.edges[3] - glyph.y
        boxes = () if glyph.turns else self.typed_in[:_MOST_COVERED]
        return any(left <= x <= right and bottom <= y <= top for left, bottom, right, top in boxes)

    def _foot_of(self, row: list[PlacedGlyph]) -> tuple[float, float]:
        """The middle of the lower end of a line that runs up or down the page."""
        top, aside = self.edges[3], row[0].font.size / 3
        if row[0].turns == 1:
            return row[0].y - aside, top - row[0].left
        return top - row[0].y + aside, top + row[-1].right


def _with_drawn_bullets(rows: list[list[PlacedGlyph]], dots: Sequence[Dot]) -> list[list[PlacedGlyph]]:
    """A browser draws a list's bullets, and types none. Several dots before one line are a rating."""

    def with_bullet(row: list[PlacedGlyph]) -> list[PlacedGlyph]:
        first, size = row[0], row[0].font.size
        level = (dot for dot in dots if size * _RAISED / 2 < first.y - dot.y < size * _SAME_BASELINE)
        before = [dot for dot in level if size / 4 < first.left - dot.x < size * _FURTHEST_BULLET]
        if first.turns or len(before) != 1:
            return row
        bullet = first._replace(code=ord("•"), left=before[0].x - size / 6, right=first.left - size / 3)
        return [bullet._replace(is_struck=False), first._replace(after_space=True), *row[1:]]

    return list(map(with_bullet, rows))


def _is_typed_over(row: list[PlacedGlyph], covered: PrintedLine) -> bool:
    is_level = abs(row[0].y - covered.y) < covered.size * _SAME_BASELINE
    is_as_large = covered.size / 2 < row[0].font.size < covered.size * 2  # unlike a watermark
    return is_level and is_as_large and not row[0].turns and covered.left - covered.size < row[0].left < covered.right


def _put_in_place(row: list[PlacedGlyph], rows: list[list[PlacedGlyph]]) -> None:
    """A patch is drawn last. It goes into the line that it mends, or else under the line above it."""
    size, y = row[0].font.size, row[0].y
    left, right = row[0].left - size, row[-1].right + size
    above = [
        i for i, own in enumerate(rows) if own[0].left < right and left < own[-1].right and own[0].y < y + size / 2
    ]
    above = above or [i for i, own in enumerate(rows) if own[0].y < y + size / 2]  # it stands in the margin
    above = [index for index in above if not rows[index][0].turns]
    nearest = max(above, key=lambda index: rows[index][0].y, default=None)
    if nearest is None:
        rows.append(row)
    elif y - rows[nearest][0].y < size * _SAME_BASELINE:
        patch = [glyph._replace(y=rows[nearest][0].y) for glyph in row]
        patch[0] = patch[0]._replace(after_space=False)  # its gap says whether it starts a word
        rows[nearest] = sorted(rows[nearest] + patch, key=lambda glyph: glyph.left)
    else:
        rows.insert(nearest + 1, row)


def _glyphs(text_page: Any, skipped: Container[int], edges: Edges, strokes: list[Stroke]) -> Iterator[PlacedGlyph]:
    from pypdfium2 import raw

    handle, box = text_page.raw, raw.FS_RECTF()
    left_edge, bottom, right_edge, top = edges
    after_space, after_typed_space, last_object = False, False, None
    for index in range(text_page.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        if code in _INVISIBLE or code > sys.maxunicode or (chr(code).isspace() and code not in _TEX_LIGATURES):
            after_space = after_space or code not in _INVISIBLE
            after_typed_space = after_typed_space or (after_space and not raw.FPDFText_IsGenerated(handle, index))
            continue
        if index in skipped:
            continue
        # Asking for the font costs most, and it only changes with the text object.
        text_object = bytes(raw.FPDFText_GetTextObject(handle, index))
        if text_object != last_object:
            (font, turns, y), last_object = _setting(handle, index, top), text_object
            through = [] if turns else _strokes_through(y, font, strokes)
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        left, right = box.left, box.right
        if right < left_edge or left > right_edge or box.top < bottom or box.bottom > top:
            continue  # it is cropped away: a printer's note, or the other half of a spread
        if turns:
            left, right = _along(box, turns)
        is_struck = bool(through) and any(stroke.left < (left + right) / 2 < stroke.right for stroke in through)
        yield PlacedGlyph(code, font, turns, left, right, y, after_space, is_struck, after_typed_space)
        after_space = after_typed_space = False


def _strokes_through(baseline: float, font: Font, strokes: list[Stroke]) -> list[Stroke]:
    """`strokes` are sorted. An underline is below the baseline, and a table's line above the capitals."""
    first, last = (bisect_right(strokes, (baseline - font.size * height,)) for height in _STRIKING_HEIGHTS)
    return strokes[first:last]


def _setting(handle: Any, index: int, top: float) -> tuple[Font, int, float]:
    """A character's font, direction and baseline."""
    from pypdfium2 import raw

    name, flags, matrix = ctypes.create_string_buffer(256), ctypes.c_int(), raw.FS_MATRIX()
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), flags)
    raw.FPDFText_GetMatrix(handle, index, matrix)
    raw.FPDFText_GetCharOrigin(handle, index, x, y)
    # InDesign gives every font the size 1, and scales it.
    size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
    face = name.value.decode(errors="replace").rpartition("+")[2]
    is_italic = bool(flags.value & _ITALIC_FLAG or _ITALIC_NAME.search(face))
    font = Font(face, max(round(size, 1), 0.1), raw.FPDFText_GetFontWeight(handle, index), is_italic)
    angle = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    # A watermark runs across the lines, and is part of none.
    turns = _UPSIDE_DOWN if abs(angle - round(angle)) > _DIAGONAL else round(angle) % _QUARTER_TURNS
    return font, turns, (top - y.value, x.value, y.value, top - x.value)[turns]


def _along(box: Any, turns: int) -> tuple[float, float]:
    """Where a turned character starts and ends, in its direction of reading."""
    edges: dict[int, tuple[float, float]] = {
        1: (box.bottom, box.top),
        2: (-box.right, -box.left),
        3: (-box.top, -box.bottom),
    }
    return edges[turns]


def _without_drop_capitals(glyphs: list[PlacedGlyph]) -> list[PlacedGlyph]:
    """A capital that is some lines high is set as the first letter of the line beside its top."""
    for index, (capital, following) in enumerate(pairwise(glyphs)):
        size = capital.font.size
        if size < following.font.size * _DROP_CAPITAL or (index and glyphs[index - 1].y == capital.y):
            continue
        is_beside = abs(following.left - capital.right) < size / 2 and 0 < capital.y - following.y < size
        if is_beside and chr(capital.code).isupper() and chr(following.code).isalpha():
            width = following.right - following.left
            glyphs[index] = following._replace(code=capital.code, left=following.left - width, right=following.left)
            may_be_a_word = chr(capital.code) in _ONE_LETTER_WORDS
            glyphs[index + 1] = following._replace(after_space=following.after_space and may_be_a_word)
    return glyphs


def _with_fractions(glyphs: list[PlacedGlyph], strokes: list[Stroke]) -> list[PlacedGlyph]:
    """Figures over and under a short bar go on their line, with a stroke between them."""
    if not any(stroke.right - stroke.left < _WIDEST_BAR for stroke in strokes):
        return glyphs
    groups = [list(group) for _, group in groupby(glyphs, key=lambda glyph: (glyph.y, glyph.font))]
    for index, (upper, lower) in enumerate(pairwise(groups)):
        size, left, right = upper[0].font.size, min(upper[0].left, lower[0].left), max(upper[-1].right, lower[-1].right)
        is_stacked = 0 < lower[0].y - upper[0].y < size * 2 and abs(lower[0].left - upper[0].left) < size
        if not index or not is_stacked or not all(chr(glyph.code).isdigit() for glyph in (*upper, *lower)):
            continue
        bars = strokes[bisect_right(strokes, (upper[0].y,)) : bisect_right(strokes, (lower[0].y,))]
        if any(abs(bar.left - left) < size / 2 and abs(bar.right - right) < size / 2 for bar in bars):
            setting = groups[index - 1][-1]._replace(left=left, right=right, after_space=False)
            codes = (*(own.code for own in upper), ord("/"), *(own.code for own in lower))
            upper[:] = [setting._replace(code=code, after_space=not at) for at, code in enumerate(codes)]
            lower[:] = [upper.pop()]
    return [glyph for group in groups for glyph in group]


def _rows(glyphs: list[PlacedGlyph]) -> Iterator[list[PlacedGlyph]]:
    start = 0
    for index in range(1, len(glyphs)):
        last, glyph = glyphs[index - 1], glyphs[index]
        size = max(last.font.size, glyph.font.size)
        if abs(glyph.y - last.y) > size * _SAME_BASELINE or glyph.left < last.left - size or glyph.turns != last.turns:
            yield glyphs[start:index]
            start = index
    if glyphs:
        yield glyphs[start:]


def _baseline(row: list[PlacedGlyph]) -> float:
    return max(row[0].y, row[len(row) // 2].y)


def _cells(row: list[PlacedGlyph], symbols: Mapping[str, str], grids: Sequence[Grid]) -> list[Cell]:
    y = _baseline(row) - row[0].font.size / 3
    grids = [] if row[0].turns else [own for own in grids if own.ys[0] < y < own.ys[-1]]
    starts = set(gutters(row))
    if walls := sorted(wall for grid in grids for wall in grid.walls_at(y)):
        starts.update(at_walls(row, walls))

    def cell(glyphs: list[PlacedGlyph]) -> Cell:
        x = (glyphs[0].left + glyphs[0].right) / 2
        box = next((grid.box_at(x, y) for grid in grids if grid.holds(x, y)), None)
        spans = _spans(glyphs, _baseline(glyphs), symbols, glyphs[0] is row[0])
        return Cell(spans, glyphs[0].left, glyphs[-1].right, box)

    return [cell(row[start:end]) for start, end in pairwise([0, *sorted(starts), len(row)])]


def _spans(glyphs: list[PlacedGlyph], baseline: float, symbols: Mapping[str, str], opens_line: bool) -> list[Span]:
    spans: list[Span] = []
    last = glyphs[0]
    for (font, y, is_struck), group in groupby(glyphs, key=lambda glyph: (glyph.font, glyph.y, glyph.is_struck)):
        is_symbol_font = bool(PICTURE_FONT.search(font.name))
        letters: list[str] = []
        for glyph in without_letter_spacing(list(group)):
            letters.append(" " * (bool(spans or letters) and has_space_before(glyph, last, letters)))
            is_plain = 0x20 < glyph.code < 0x7F and not is_symbol_font
            is_first = opens_line and not spans and len(letters) == 1
            letters.append(chr(glyph.code) if is_plain else _letter(glyph.code, font.name, is_first, symbols))
            last = glyph
        # PDFium gives a character past the first 65,536 as two halves.
        words = "".join(letters).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        spans.append(Span(tidy(words), font, baseline - y > font.size * _RAISED, is_struck))
    for at in range(1, len(spans) - 1):
        is_a_numerator = spans[at].is_raised and spans[at].words.isdigit() and spans[at + 1].words[:1] in ("/", "⁄")
        if is_a_numerator:  # of "1½", which is no eleven halves and calls no footnote
            spans[at] = spans[at]._replace(
                words=" " * spans[at - 1].words[-1:].isdigit() + spans[at].words, is_raised=False
            )
    return spans


def _letter(code: int, font: str, opens_line: bool, symbols: Mapping[str, str]) -> str:
    if code in _LINE_END_HYPHENS:
        return "-"
    if opens_line and code in OFFICE_BULLETS:
        return "•"
    is_unknown = is_private(code) or unicodedata.category(chr(code)) == "Cc" or code == 0xFFFD
    if is_unknown or (code < _FIRST_PICTOGRAPH and PICTURE_FONT.search(font)):
        return sign_of(code, font, symbols)
    return _LIGATURES.get(code, chr(code))

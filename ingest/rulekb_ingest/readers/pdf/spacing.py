"""What the gap between two glyphs is: nothing, a space between words, or a gutter between cells."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from .layout import Font

# In font sizes. A ligature is often followed by a space that takes no room.
_NARROWEST_SPACE = 0.08
_WIDEST_KERNING = 0.16  # by which gaps of one kind may differ
_UNMARKED_SPACE = 0.25
_WIDEST_SPACE = 0.95
_NARROWEST_GUTTER = 0.55
_LETTER_SPACING = (0.05, 0.45)
_OVER_TWO_SPACES = 2.2
_LETTERS_MEASURED = 16
_TIED = ("ff", "fi", "fl", "ft", "fj", "st", "Th", "tt", "ti")
_TWO_CELLS = re.compile(r"[\w)%+][^-.,;a-z]")  # the last sign of one, and the first of the next


class PlacedGlyph(NamedTuple):
    code: int
    font: Font
    turns: int  # quarter turns to the left
    left: float
    right: float
    y: float
    after_space: bool
    is_struck: bool = False
    after_typed_space: bool = False  # and not one that PDFium made of a gap


def gutters(row: list[PlacedGlyph]) -> list[int]:
    """Where its cells start: after a wide gap, or after a narrower one that is still over two of its spaces."""
    gaps = ((at, (row[at].left - row[at - 1].right) / row[at].font.size) for at in range(1, len(row)))
    spaces = {at: gap for at, gap in gaps if gap > _WIDEST_KERNING}
    widths = sorted(spaces.values())
    if not widths or widths[-1] < _NARROWEST_GUTTER:
        return []
    is_even = len(widths) > 1 and widths[-1] - widths[0] < _WIDEST_KERNING
    if is_even and sum(chr(row[at].code).islower() for at in spaces) * 2 >= len(spaces):
        return []  # a justified line of few words
    usual = widths[len(widths) // 4]
    if usual > _NARROWEST_GUTTER:
        narrowest = _NARROWEST_GUTTER if widths[-1] > _WIDEST_SPACE * 2 else _WIDEST_SPACE  # each cell is one word
    else:
        is_letter_spaced = len(widths) * 2 > len(row)
        narrowest = _WIDEST_SPACE if is_letter_spaced else max(_NARROWEST_GUTTER, usual * _OVER_TWO_SPACES)
    return [
        at
        for at, gap in spaces.items()
        if gap > _WIDEST_SPACE or (gap > narrowest and _may_part(*row[at - 1 : at + 1]))
    ]


def at_walls(row: list[PlacedGlyph], walls: list[float]) -> Iterator[int]:
    """Where its cells start after a table's lines. A word that is too long for its cell stays whole."""
    sides = [bisect_right(walls, (glyph.left + glyph.right) / 2) for glyph in row]
    start = 0
    for at, (last, glyph) in enumerate(pairwise(row), 1):
        if sides[at] != sides[start] and abs(glyph.left - last.right) > glyph.font.size * _NARROWEST_SPACE:
            yield (start := at)


def _may_part(last: PlacedGlyph, first: PlacedGlyph) -> bool:
    """Not in mid-sentence, after typed spaces, or before a footnote's mark."""
    return (
        last.y == first.y and not first.after_typed_space and bool(_TWO_CELLS.match(chr(last.code) + chr(first.code)))
    )


def without_letter_spacing(glyphs: list[PlacedGlyph]) -> list[PlacedGlyph]:
    """In a heading whose letters are set apart, only a wider gap than theirs parts two words."""
    size, (least, most) = glyphs[0].font.size, _LETTER_SPACING
    pairs = (own for own in pairwise(glyphs[:_LETTERS_MEASURED]) if (chr(own[0].code) + chr(own[1].code)).isalpha())
    gaps = [(b.left - a.right) / size for a, b in pairs if not b.after_typed_space]
    spacing = median_low(gaps) if len(gaps) > 1 else 0
    # As wide as a space, it might be a row of single letters. Then the file must have spaces of its own.
    if spacing < least or spacing > (most if any(own.after_typed_space for own in glyphs) else _UNMARKED_SPACE):
        return glyphs
    closed = glyphs[:1]
    for last, glyph in pairwise(glyphs):
        is_apart = glyph.after_typed_space or (glyph.left - last.right) / size > spacing + _WIDEST_KERNING
        closed[-1] = closed[-1]._replace(right=last.right if is_apart else glyph.left)
        closed.append(glyph._replace(after_space=is_apart))
    return closed


def has_space_before(glyph: PlacedGlyph, last: PlacedGlyph, letters: list[str]) -> bool:
    gap = (glyph.left - last.right) / glyph.font.size
    if not glyph.after_space:
        return gap > _UNMARKED_SPACE
    return gap > _NARROWEST_SPACE or not (chr(glyph.code).islower() and "".join(letters[-4:]).endswith(_TIED))

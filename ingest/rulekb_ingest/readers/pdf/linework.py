"""What a page draws that bears on its text: lines through words, bullets, and the lines of tables."""

import ctypes
from itertools import islice
from typing import Any

from .figures import MOST_PATHS, on_the_page
from .grids import Grid, Line, grids_of
from .layout import Dot, Stroke

# In points.
_THICKEST_STROKE = 2.5
_DOT_SIZES = (2, 5.5)


def linework_of(page: Any) -> tuple[list[Stroke], list[Dot], list[Grid]]:
    from pypdfium2 import raw

    strokes, dots, across, down = [], [], [], []
    upper_edge = page.get_bbox()[3]
    paths = list(islice(page.get_objects([raw.FPDF_PAGEOBJ_PATH]), MOST_PATHS))
    for drawn in paths:
        left, bottom, right, top = on_the_page(drawn)
        top, bottom = upper_edge - top, upper_edge - bottom
        width, height, x, y = right - left, bottom - top, (left + right) / 2, (top + bottom) / 2
        if height < min(_THICKEST_STROKE, width):
            strokes.append(Stroke(y, left, right))
            across.append(Line(y, left, right))
        elif width < _THICKEST_STROKE:
            down.append(Line(x, top, bottom))
        elif _is_a_frame(drawn):
            across += (Line(top, left, right), Line(bottom, left, right))
            down += (Line(left, top, bottom), Line(right, top, bottom))
        if _DOT_SIZES[0] < width < _DOT_SIZES[1] and abs(width - height) < 1 / 2:
            dots.append(Dot(x, y))
    # Past the limit some lines are unknown, and their cells would seem merged.
    return sorted(strokes), dots, list(grids_of(across, down)) if len(paths) < MOST_PATHS else []


def _is_a_frame(drawn: Any) -> bool:
    from pypdfium2 import raw

    fill, is_stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(drawn.raw, fill, is_stroked)
    return bool(is_stroked.value) and raw.FPDFPath_CountSegments(drawn.raw) == 5

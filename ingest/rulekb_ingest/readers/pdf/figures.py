"""A page's pictures and drawings. Each is cut from the page as it is shown, so nothing covered or clipped comes out."""

import ctypes
from collections.abc import Container, Iterator
from dataclasses import replace
from functools import reduce
from itertools import islice
from typing import Any, NamedTuple

from rulekb_ingest.files import limits
from rulekb_ingest.files.images import LONGEST_SIDE, published
from rulekb_ingest.model.picture import DRAWN, Image
from rulekb_ingest.model.symbols import SYMBOL
from rulekb_ingest.syntax.pictures import fingerprint

from .glyphs import PICTURE_FONT, Edges
from .layout import Figure, PrintedLine
from .marks import is_plain

MOST_PATHS = 2000
_BACKDROP = 0.7  # of the page
# In points.
_THIN = 2.5
_MARGIN = 0.5  # more would take in the top of a caption
_TOUCHING = 6
_SMALLEST_DRAWING = 30
_FEWEST_PATHS = 3
_SEGMENTS_OF_A_BOX = (4, 5)
_SHAPED_SHARE = 0.1  # less is a bullet beside a rule
# With more letters on it, it is the ground of a text. A diagram has only labels.
_LETTERS_A_SQUARE_INCH = 12
_SHARPEST = 3  # pixels a point
_PIXELS_A_POINT = 4 / 3  # in a browser


class _Path(NamedTuple):
    edges: Edges
    segments: int
    colour: tuple[int, ...]


def figures_of(page: Any, text_page: Any, seen: set[tuple[str, Edges]]) -> Iterator[Figure]:
    """`seen` are those of other pages. One that recurs in its place is an ornament, and is drawn only once."""
    from pypdfium2 import raw

    whole = page.get_bbox()
    images = islice(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]), MOST_PATHS)
    found = [(fingerprint(bytes(own.get_data())), on_the_page(own)) for own in images]
    found += (own for own in _drawings(page) if not _holds_text(own[1], text_page))
    for count, (identity, edges) in enumerate(found):
        is_backdrop = _area(edges) > _area(whole) * _BACKDROP
        is_wanted = count < limits.PICTURES_OF_A_PAGE and not is_backdrop and (identity, edges) not in seen
        image = _cut_from(page, edges) if is_wanted and not _holds_text(edges, text_page) else None
        seen.add((identity, edges))
        yield Figure(identity, edges[0], edges[2], whole[3] - edges[3], is_backdrop, image)


def glyphs_of(
    page: Any, text_page: Any, lines: list[PrintedLine], unseen: Container[int]
) -> dict[tuple[str, str], Image]:
    """How each unknown glyph of these lines is drawn, by its mark and its font."""
    from pypdfium2 import raw

    marks = {int(own["code"], 16): own[0] for line in lines for own in SYMBOL.finditer(line.words)}
    found: dict[tuple[str, str], Image | None] = {}
    name = ctypes.create_string_buffer(256)
    for index in range(text_page.count_chars()) if marks else ():
        code = raw.FPDFText_GetUnicode(text_page.raw, index)
        if code in marks and index not in unseen:
            raw.FPDFText_GetFontInfo(text_page.raw, index, name, len(name), None)
            key = marks[code], name.value.decode(errors="replace").rpartition("+")[2]
            # A font of pictures gives letters too, which other fonts have as letters.
            is_unknown = not chr(code).isprintable() or PICTURE_FONT.search(key[1])
            if is_unknown and key not in found and len(found) < limits.PICTURES_OF_A_PAGE:
                found[key] = _cut_from(page, text_page.get_charbox(index), _SHARPEST * 2)
    return {key: image for key, image in found.items() if image}


def on_the_page(drawn: Any) -> Edges:
    """An object inside a form has the form's own coordinates."""
    edges: Edges = drawn.get_bounds()
    while drawn := drawn.container:
        edges = drawn.get_matrix().on_rect(*edges)
    return edges


def _area(edges: Edges) -> float:
    return (edges[2] - edges[0]) * (edges[3] - edges[1])


def _holds_text(edges: Edges, text_page: Any) -> bool:
    letters = len("".join(text_page.get_text_bounded(*edges).split()))
    return letters > _LETTERS_A_SQUARE_INCH * max(_area(edges) / 72**2, 1 / 4)


def _drawings(page: Any) -> Iterator[tuple[str, Edges]]:
    """Paths that touch: shapes, or boxes too large for a table's rows. They tell it, wherever it stands."""
    from pypdfium2 import raw

    whole, groups = page.get_bbox(), list[tuple[Edges, list[_Path]]]()
    for path in map(_path, islice(page.get_objects([raw.FPDF_PAGEOBJ_PATH]), MOST_PATHS)):
        edges, paths = path.edges, [path]
        if _area(edges) < _area(whole) * _BACKDROP:
            for group in [group for group in groups if _touch(group[0], edges)]:
                groups.remove(group)
                edges, paths = _around(edges, group[0]), group[1] + paths
            groups.append((edges, paths))
    for (left, bottom, right, top), paths in groups:
        shaped = [
            own.edges for own in paths if own.segments not in _SEGMENTS_OF_A_BOX and min(_size(own.edges)) > _THIN
        ]
        is_shaped = shaped and _area(reduce(_around, shaped)) > (right - left) * (top - bottom) * _SHAPED_SHARE
        zones = {own.edges for own in paths if min(_size(own.edges)) >= _SMALLEST_DRAWING}
        is_a_plan = len({tuple(map(round, own)) for own in zones}) >= _FEWEST_PATHS
        if (
            (is_shaped or is_a_plan)
            and len(paths) >= _FEWEST_PATHS
            and min(right - left, top - bottom) >= _SMALLEST_DRAWING
        ):
            shapes = [
                (*map(_in_points, (own.edges[0] - left, own.edges[1] - bottom, *_size(own.edges))), *own[1:])
                for own in paths
            ]
            identity = fingerprint(repr(sorted(shapes)).encode(), DRAWN)
            yield identity, (left - _MARGIN, bottom - _MARGIN, right + _MARGIN, top + _MARGIN)


def _in_points(length: float) -> int:
    """Many lengths end in a half, which the slightest error would round either way."""
    return round(length + 0.1)


def _path(drawn: Any) -> _Path:
    from pypdfium2 import raw

    colour = [ctypes.c_uint() for _ in range(4)]
    raw.FPDFPageObj_GetFillColor(drawn.raw, *colour)
    return _Path(on_the_page(drawn), raw.FPDFPath_CountSegments(drawn.raw), tuple(own.value for own in colour))


def _size(edges: Edges) -> tuple[float, float]:
    return edges[2] - edges[0], edges[3] - edges[1]


def _touch(a: Edges, b: Edges) -> bool:
    return a[0] - _TOUCHING < b[2] and b[0] - _TOUCHING < a[2] and a[1] - _TOUCHING < b[3] and b[1] - _TOUCHING < a[3]


def _around(a: Edges, b: Edges) -> Edges:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])


def _cut_from(page: Any, edges: Edges, sharpest: float = _SHARPEST) -> Image | None:
    """None if nothing of it shows."""
    whole, rotation = page.get_bbox(), page.get_rotation()
    crop = [max(own, 0) for own in (edges[0] - whole[0], edges[1] - whole[1], whole[2] - edges[2], whole[3] - edges[3])]
    width, height = whole[2] - whole[0] - crop[0] - crop[2], whole[3] - whole[1] - crop[1] - crop[3]
    scale = min(sharpest, LONGEST_SIDE / max(width, height, 1))
    if min(width, height) * scale < _THIN * _SHARPEST:
        return None
    page.set_rotation(0)
    pixels = page.render(scale, crop=crop, may_draw_forms=False).to_pil().rotate(-rotation, expand=True)
    page.set_rotation(rotation)
    if is_plain(pixels.convert("L")):
        return None
    return replace(published(pixels, pixels.width / scale * _PIXELS_A_POINT), is_cut_from_a_page=True)

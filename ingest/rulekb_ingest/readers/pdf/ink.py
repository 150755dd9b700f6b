"""Which of a page's characters a viewer shows. The page is drawn with and without them, and the two are compared.

That finds every way to hide text at once: a cover, its colour, a clipping path, a layer, or an invisible mode.
"""

import ctypes
import math
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from .marks import Box, Glyph, around, difference, is_plain, levels, unmarked, with_specks_settled, words_of

if TYPE_CHECKING:
    from PIL.Image import Image

_PIXELS_A_POINT = 1.5
_MOST_PIXELS = 8_000_000
_OVERLAP = 0.3  # of the smaller text's height: more than accents and kerning give
_MOST_LAYERS = 6
_CELL = 40  # pixels, of the grid in which neighbours are looked for
_MOST_NEIGHBOURS = 100  # in one cell of it
# A scan may have a stamp or a page number in real type.
_TYPE_ON_A_SCAN = 0.2
_DARK = 64
_INVISIBLE, _ONLY_CLIPS = 3, 7  # modes of drawing text
_DEEPEST_FORM = 64
# In font sizes. PDFium takes two letters for one if they are nearer than 0.07.
_ASIDE, _OFF_THE_PAGE = 0.08, 10_000


class Ink:
    """Drawing switches the page's objects on and off. The file is never saved."""

    def __init__(self, page: Any) -> None:
        from pypdfium2 import raw

        page.set_rotation(0)
        self._page, self._edges = page, page.get_bbox()
        width, height = page.get_size()
        self._scale = min(_PIXELS_A_POINT, math.sqrt(_MOST_PIXELS / max(width * height, 1)))
        self._texts: dict[int, Any] = {}
        self._pictures: list[Any] = []
        self._shapes: list[Any] = []
        for drawn, kind in _objects(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, 0):
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self._texts[_address(drawn)] = drawn
            else:
                (self._pictures if kind == raw.FPDF_PAGEOBJ_IMAGE else self._shapes).append(drawn)
        self.is_a_scan = False  # known once `unseen` has looked
        self._drawings: dict[frozenset[int], Image] = {}
        self._judged: dict[int, list[bool]] = {}  # of a text that was moved: whether each of its glyphs is unseen

    def unseen(self, text_page: Any) -> set[int]:
        """The numbers of the characters that leave no ink."""
        glyphs = list(self._glyphs(text_page))
        verdicts = {owner: iter(own) for owner, own in self._judged.items()}
        moved = {glyph.number for glyph in glyphs if glyph.owner in verdicts and next(verdicts[glyph.owner], True)}
        return moved | self._unseen_of([glyph for glyph in glyphs if glyph.owner not in verdicts], text_page)

    def _unseen_of(self, glyphs: list[Glyph], text_page: Any) -> set[int]:
        if not glyphs:
            return set()
        blank = [glyph for layer in self._layers(glyphs) for glyph in self._without_ink(layer)]
        if self._is_a_scan(glyphs, blank):
            self.is_a_scan = True
            return {glyph.number for word in words_of(blank) if self._is_struck_from_the_scan(word) for glyph in word}
        blank = [glyph for glyph in blank if not self._shows_otherwise(glyph, text_page)]
        return with_specks_settled(glyphs, {glyph.number for glyph in blank})

    def uncover(self, text_page: Any, unseen: Collection[int]) -> None:
        """Moves unseen text out of the way, after which the page's text must be loaded again.

        Of two like letters in one place PDFium gives only the first, and that may be the one under the cover.
        """
        from pypdfium2 import raw

        by_owner: dict[int, list[bool]] = defaultdict(list)
        for glyph in self._glyphs(text_page):
            by_owner[glyph.owner].append(glyph.number in unseen)
        self._judged = {owner: verdicts for owner, verdicts in by_owner.items() if any(verdicts)}
        size, matrix = ctypes.c_float(), raw.FS_MATRIX()
        for owner, verdicts in self._judged.items():
            raw.FPDFTextObj_GetFontSize(self._texts[owner], size)
            raw.FPDFPageObj_GetMatrix(self._texts[owner], matrix)
            step = size.value * (_OFF_THE_PAGE if all(verdicts) else _ASIDE)
            raw.FPDFPageObj_Transform(self._texts[owner], 1, 0, 0, 1, matrix.c * step, matrix.d * step)

    def _glyphs(self, text_page: Any) -> Iterator[Glyph]:
        from pypdfium2 import raw

        handle, scale = text_page.raw, self._scale
        left_edge, _, _, top_edge = self._edges
        left, right, bottom, top = (ctypes.c_double() for _ in range(4))
        for number, owner in _inked_characters(text_page):
            if owner in self._texts:
                raw.FPDFText_GetCharBox(handle, number, left, right, bottom, top)
                x, y = (left.value - left_edge) * scale, (top_edge - top.value) * scale
                across, down = (right.value - left_edge) * scale, (top_edge - bottom.value) * scale
                yield Glyph(number, owner, (int(x), int(y), int(across) + 1, int(down) + 1))

    def _layers(self, glyphs: list[Glyph]) -> list[list[Glyph]]:
        """Texts that lie on each other go to different layers, so that one's ink is not taken for the other's."""
        by_owner: dict[int, list[Glyph]] = defaultdict(list)
        for glyph in glyphs:
            by_owner[glyph.owner].append(glyph)
        layers: list[list[Glyph]] = [[] for _ in range(_MOST_LAYERS)]
        nearby: dict[tuple[int, int], list[tuple[Box, int]]] = defaultdict(list)
        for own in by_owner.values():
            box = around(own)
            cells = _cells(box, self._bare.size)
            taken = {
                layer for cell in cells for other, layer in nearby[cell][-_MOST_NEIGHBOURS:] if _overlap(box, other)
            }
            layer = min(set(range(_MOST_LAYERS)) - taken, default=_MOST_LAYERS - 1)
            layers[layer] += own
            for cell in cells:
                nearby[cell].append((box, layer))
        return list(filter(None, layers))

    def _without_ink(self, layer: list[Glyph]) -> list[Glyph]:
        """A glyph shows if it marks the bare page, or else the page with all the other text, as white on a bullet."""
        owners, everything = frozenset(glyph.owner for glyph in layer), frozenset(self._texts)
        blank = unmarked(layer, difference(self._drawn(owners), self._bare))
        if blank and owners != everything:
            blank = unmarked(blank, difference(self._drawn(everything), self._drawn(everything - owners)))
        return blank

    @cached_property
    def _bare(self) -> "Image":
        return self._drawn(frozenset())

    def _drawn(self, texts: frozenset[int]) -> "Image":
        if texts not in self._drawings:
            self._drawings[texts] = self._drawn_without(
                [drawn for owner, drawn in self._texts.items() if owner not in texts]
            )
        return self._drawings[texts]

    def _drawn_without(self, objects: list[Any], with_annotations: bool = True) -> "Image":
        from pypdfium2 import raw

        for drawn in objects:
            raw.FPDFPageObj_SetIsActive(drawn, False)
        bitmap = self._page.render(self._scale, draw_annots=with_annotations, may_draw_forms=False, rev_byteorder=True)
        for drawn in objects:
            raw.FPDFPageObj_SetIsActive(drawn, True)
        image: Image = bitmap.to_pil()
        return image

    @cached_property
    def _only_pictures(self) -> "Image":
        return self._drawn_without([*self._texts.values(), *self._shapes], with_annotations=False)

    def _is_a_scan(self, glyphs: list[Glyph], blank: list[Glyph]) -> bool:
        """Hardly any of its text shows, and a picture stands where that text is."""
        if not self._pictures or len(glyphs) - len(blank) > len(glyphs) * _TYPE_ON_A_SCAN:
            return False
        left, top, right, bottom = around(blank)
        area = sum(_area(drawn) for drawn in self._pictures) * self._scale**2
        return area >= (right - left) * (bottom - top) / 2

    def _is_struck_from_the_scan(self, word: list[Glyph]) -> bool:
        """It is under a plain cover, or blacked out in the picture itself."""
        box = around(word)
        shown, scanned = (page.crop(box).convert("L") for page in (self._bare, self._only_pictures))
        return is_plain(shown) and (levels(shown)[1] < _DARK or bool(difference(shown, scanned).getbbox()))

    def _shows_otherwise(self, glyph: Glyph, text_page: Any) -> bool:
        """A picture is seen through it, or its font is one that this machine lacks and a reader's may have."""
        from pypdfium2 import raw

        text = self._texts[glyph.owner]
        mode, font = raw.FPDFTextObj_GetTextRenderMode(text), raw.FPDFTextObj_GetFont(text)
        if mode == _ONLY_CLIPS:
            return not is_plain(self._bare.crop(glyph.box).convert("L"))
        if mode == _INVISIBLE or raw.FPDFFont_GetIsEmbedded(font):
            return False
        code = raw.FPDFText_GetUnicode(text_page.raw, glyph.number)
        return code > 0x7F and not raw.FPDFFont_GetGlyphPath(font, code, 1)


def _objects(parent: Any, count: Any, child: Any, depth: int) -> Iterator[tuple[Any, int]]:
    from pypdfium2 import raw

    for index in range(count(parent)):
        kind = raw.FPDFPageObj_GetType(drawn := child(parent, index))
        if kind != raw.FPDF_PAGEOBJ_FORM:
            yield drawn, kind
        elif depth < _DEEPEST_FORM:
            yield from _objects(drawn, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, depth + 1)


def _address(pointer: Any) -> int:
    return int.from_bytes(pointer, "little")


def _inked_characters(text_page: Any) -> Iterator[tuple[int, int]]:
    from pypdfium2 import raw

    for number in range(text_page.count_chars()):
        code = raw.FPDFText_GetUnicode(text_page.raw, number)
        if code > 0xFFFF or not chr(code).isspace():
            yield number, _address(raw.FPDFText_GetTextObject(text_page.raw, number))


def _area(picture: Any) -> float:
    from pypdfium2 import raw

    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    raw.FPDFPageObj_GetBounds(picture, left, bottom, right, top)
    return (right.value - left.value) * (top.value - bottom.value)


def _cells(box: Box, size: tuple[int, int]) -> list[tuple[int, int]]:
    left, top, right, bottom = (min(max(edge, 0), most) // _CELL for edge, most in zip(box, size * 2, strict=True))
    return [(x, y) for x in range(left, right + 1) for y in range(top, bottom + 1)]


def _overlap(a: Box, b: Box) -> bool:
    across, down = min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1])
    return min(across, down) > max(min(a[3] - a[1], b[3] - b[1]) * _OVERLAP, 2)

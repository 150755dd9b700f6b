"""Pictures by Pillow: made fit for a phone, and compared by how they look."""

import warnings
from collections.abc import Sequence
from functools import lru_cache, reduce
from io import BytesIO
from typing import TYPE_CHECKING

from rulekb_ingest.model.picture import Image

from . import limits
from .svg import drawn_svg

if TYPE_CHECKING:
    from PIL.Image import Image as Pixels

LONGEST_SIDE = 1400  # pixels
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_COMPARED_SIDE = 400
_FAINTEST_CHANGE = 40  # of 255. Another encoder moves an edge by less, and another figure by more
_A_SPOT = 0.01  # of a picture

Margins = tuple[float, float, float, float]  # the shares that are cropped off: left, top, right and bottom


def image_from(data: bytes, margins: Margins = (0, 0, 0, 0), shown_width: int | None = None) -> Image | None:
    """None if it is damaged, of another format, or over the limit."""
    from PIL import Image as Pillow
    from PIL import ImageOps

    if drawing := drawn_svg(data, LONGEST_SIDE):
        data, shown_width = drawing.png, shown_width or drawing.width
    try:
        with warnings.catch_warnings(action="ignore"), Pillow.open(BytesIO(data), formats=_FORMATS) as opened:
            if opened.width * opened.height > limits.PICTURE_PIXELS:
                return None
            upright = (ImageOps.exif_transpose(opened) or opened).convert("RGBA")
            (left, top, right, bottom), (width, height) = margins, upright.size
            kept = upright.crop((left * width, top * height, (1 - right) * width, (1 - bottom) * height))
            # What is transparent may hide colours, and a dark page would hide black lines.
            return published(Pillow.alpha_composite(Pillow.new("RGBA", kept.size, "white"), kept), shown_width)
    except (OSError, ValueError, SyntaxError, Pillow.DecompressionBombError):
        return None


def published(pixels: "Pixels", shown_width: float | None = None) -> Image:
    from PIL import Image as Pillow

    bare, encoded = Pillow.new("RGB", pixels.size), BytesIO()  # a new one has no metadata
    bare.paste(pixels.convert("RGB"))
    bare.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    bare.save(encoded, "WEBP", quality=80, method=2)
    width = max(min(round(shown_width or bare.width), LONGEST_SIDE), 1)
    return Image(encoded.getvalue(), width, max(round(width * bare.height / bare.width), 1))


@lru_cache(maxsize=1024)
def look_alike(a: Image, b: Image) -> bool:
    from PIL import Image as Pillow

    if a.webp == b.webp:
        return True
    first, second = (Pillow.open(BytesIO(own.webp)) for own in (a, b))
    is_as_wide = abs(first.width / first.height - second.width / second.height) < first.width / first.height / 30
    has_slack = a.is_cut_from_a_page or b.is_cut_from_a_page
    if not is_as_wide or differ(first, second, has_slack):
        return False
    # One figure of a label shows only at full size. Encoders keep brightness sharper than colour.
    size, sides = min(first.size, second.size), (first.convert("L"), second.convert("L"))
    spot = _where_they_differ(size, *sides, has_slack=False)
    if not spot or not has_slack:
        return not spot
    # A shift shows along every edge, and an edit in one spot.
    is_one_spot = (spot[2] - spot[0]) * (spot[3] - spot[1]) < size[0] * size[1] * _A_SPOT
    return not is_one_spot and not _where_they_differ(size, *sides, has_slack=True)


def differ(a: "Pixels", b: "Pixels", has_slack: bool = False) -> bool:
    """At a glance. With slack, an edge may shift by a pixel."""
    scale = min(_COMPARED_SIDE, max(a.size), max(b.size)) / max(a.size)
    size = max(round(a.width * scale), 1), max(round(a.height * scale), 1)
    return bool(_where_they_differ(size, a.convert("RGB"), b.convert("RGB"), has_slack))


def _where_they_differ(size: tuple[int, int], a: "Pixels", b: "Pixels", has_slack: bool) -> Sequence[int] | None:
    from PIL import ImageChops, ImageFilter

    first, second = (own.resize(size).filter(ImageFilter.BoxBlur(1 if has_slack else 0.5)) for own in (a, b))
    difference = ImageChops.difference(first, second)
    if has_slack:
        beyond = []
        for own, other in ((first, second), (second, first)):
            beyond.append(ImageChops.subtract(own, other.filter(ImageFilter.MaxFilter(3))))
            beyond.append(ImageChops.subtract(other.filter(ImageFilter.MinFilter(3)), own))
        difference = reduce(ImageChops.lighter, beyond)
    return difference.point(lambda level: level >= _FAINTEST_CHANGE).getbbox()

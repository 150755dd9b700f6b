"""An SVG as pixels, by resvg. So no script, comment or covered text of it is ever published."""

import re
from typing import NamedTuple

_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")
# resvg takes any other address for a path, and opens it.
_INSIDE = re.compile(r"#|data:image/(?:png|jpe?g|gif|webp)[;,]")
_PIXELS = re.compile(r"(\d{1,6})(?:\.\d*)?(?:px)?")
_USUAL_WIDTH = 300  # which a browser gives one that states none
_SHARPNESS = 3


class Drawing(NamedTuple):
    png: bytes
    width: int  # as a browser would show it


def drawn_svg(data: bytes, longest_side: int) -> Drawing | None:
    """None if it is no SVG, or cannot be drawn whole."""
    if not _OPENING.match(data):
        return None
    from lxml import etree
    from resvg_py import svg_to_bytes

    try:
        svg = etree.fromstring(data, etree.XMLParser(resolve_entities="internal"))
        pictures = svg.iter("{*}image", "{*}feImage")
        addresses = (value for own in pictures for key, value in own.items() if key.endswith("href"))
        if next(svg.iter("{*}foreignObject"), None) is not None or not all(map(_INSIDE.match, addresses)):
            return None
        stated = _PIXELS.fullmatch(svg.get("width", ""))
        width = max(int(stated[1]), 1) if stated else _USUAL_WIDTH
        side = min(width * _SHARPNESS, longest_side)

        def draw() -> bytes:
            return svg_to_bytes(etree.tostring(svg, encoding="unicode"), width=side, height=longest_side, dpi=96)

        png, has_words = draw(), any("".join(own.itertext()).strip() for own in svg.iter("{*}text"))
        etree.strip_elements(svg, "{*}text")
        # On a machine without fonts, its labels would be left out with no sign.
        return None if has_words and draw() == png else Drawing(png, width)
    except (etree.XMLSyntaxError, ValueError):
        return None

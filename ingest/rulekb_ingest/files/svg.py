"""An SVG as pixels, by resvg. So no script, comment or covered text of it is ever published."""

import os
import re
from typing import NamedTuple

_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")
# resvg takes any other address for a path, and opens it.
_INSIDE = re.compile(r"#|data:image/(?:png|jpe?g|gif|webp)[;,]")
_LENGTH = re.compile(r"(\d{1,6}(?:\.\d*)?)(px|in|cm|mm|pt|pc|)")
_PIXELS_IN = {"in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "pt": 96 / 72, "pc": 16}
_USUAL_WIDTH = 300  # which a browser gives one that states none
_SHARPNESS = 3
_LABEL = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><text y="9">{}</text></svg>'
_FONT_FOLDERS = (
    *("/usr/share/fonts", "/usr/local/share/fonts", "~/.fonts", "~/.local/share/fonts"),
    *("/Library/Fonts", "~/Library/Fonts", "C:/Windows/Fonts"),
)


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
        for switch in list(svg.iter("{*}switch")):
            if switch.find("{*}text") is not None:  # which says what the HTML beside it does, as draw.io writes it
                etree.strip_elements(switch, "{*}foreignObject")
        pictures = svg.iter("{*}image", "{*}feImage")
        addresses = (value for own in pictures for key, value in own.items() if key.endswith("href"))
        if next(svg.iter("{*}foreignObject"), None) is not None or not all(map(_INSIDE.match, addresses)):
            return None
        has_words = any("".join(own.itertext()).strip() for own in svg.iter("{*}text"))
        if has_words and svg_to_bytes(_LABEL.format("M")) == svg_to_bytes(_LABEL.format("")):
            return None  # on a machine without fonts, its labels would be left out with no sign
        stated = _LENGTH.fullmatch(svg.get("width", ""))
        width = max(round(float(stated[1]) * _PIXELS_IN.get(stated[2], 1)), 1) if stated else _USUAL_WIDTH
        side = min(width * _SHARPNESS, longest_side)
        png = svg_to_bytes(etree.tostring(svg, encoding="unicode"), width=side, height=longest_side, dpi=96)
        return Drawing(png, width)
    except (etree.XMLSyntaxError, ValueError):
        return None


def installed_fonts() -> list[str]:
    """The files in the usual folders. A label's looks depend on them."""
    folders = (os.walk(os.path.expanduser(folder)) for folder in _FONT_FOLDERS)  # noqa: PTH111 - never raises
    return sorted(name for walked in folders for _, _, names in walked for name in names)

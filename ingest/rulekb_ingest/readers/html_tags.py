"""The HTML tags that wikitext and Markdown may hold inline. Any other tag is text."""

import re

from ..text import Style

TAG = re.compile(r"<(?P<closing>/?)(?P<name>[A-Za-z]+)(?:\s[^<>]*)?/?>")
STYLE_TAGS: dict[str, Style] = {
    "b": "bold",
    "strong": "bold",
    "i": "italic",
    "em": "italic",
    "code": "marked",
    "tt": "marked",
    "mark": "marked",
    "ins": "marked",
    "s": "struck",
    "del": "struck",
    "strike": "struck",
}
BREAK_TAGS = frozenset({"br", "p", "li", "hr", "tr"})
LAYOUT_TAGS = frozenset(
    {"span", "div", "font", "u", "small", "big", "center", "blockquote", "ul", "ol", "nowiki", "pre"}
)


def is_known(name: str) -> bool:
    return name in STYLE_TAGS or name in BREAK_TAGS or name in LAYOUT_TAGS

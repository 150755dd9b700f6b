"""The HTML tags that wikitext and Markdown may hold inline. Any other tag is text."""

import re

from rulekb_ingest.model.text import Style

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
    "sup": "raised",
    "sub": "lowered",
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


def closed_in(text: str) -> set[str]:
    return {name.lower() for name in re.findall(r"</([A-Za-z][A-Za-z\d]*)\s*>", text)}


def is_markup(name: str, closed: set[str]) -> bool:
    """A style tag that is never closed is a placeholder such as <Mark>, or a comparison."""
    return name in BREAK_TAGS or (is_known(name) and name in closed)

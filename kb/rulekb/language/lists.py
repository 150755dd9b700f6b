"""A field that lists names with their values: "Heavy 2, Blast (3"), Sunder"."""

import re
from functools import lru_cache
from typing import NamedTuple

# A full stop after a bracket is a slip for a comma.
_ITEM = re.compile(r"(?:(?!(?<=\))\. [A-Z])[^,;()\n]|\([^()]*\)|[()]|(?<=\d),(?=\d{3})|\n(?![A-Z\n]))+")
# The bracket may have been left open, or stand inside the name: "Large (5") Blast".
_BRACKETED_VALUE = re.compile(
    r"(?P<name>[^()]*[^()\s])\s*\((?P<value>[^()]*)(?:\)(?P<rest> [A-Z][a-z]+$)?.*)?", re.DOTALL
)
_BARE_VALUE = re.compile(
    r"(?P<name>.*?[^\W\d_]{2}[!.]?)(?:\s+|(?=\d))(?P<value>[+-]?(?:\d*[Dd])?\d[\dDd+/\"”x-]*|X)[*.]*"
)
_NOTHING = re.compile(r"[\W_]*|n/?a|none", re.IGNORECASE)


class ListItem(NamedTuple):
    start: int
    text: str
    name: str
    value: str | None


@lru_cache(maxsize=1 << 14)
def list_items(text: str) -> tuple[ListItem, ...]:
    """A note below the list, after a blank line, is not part of it."""
    items = []
    for piece in _ITEM.finditer(text.partition("\n\n")[0]):
        words = piece[0].strip()
        if not is_nothing(words):
            parts = _BRACKETED_VALUE.fullmatch(words) or _BARE_VALUE.fullmatch(words)
            name = parts["name"] + (parts.groupdict().get("rest") or "") if parts else words
            name = " ".join(name.strip(" *.").split())
            items.append(ListItem(piece.end() - len(piece[0].lstrip()), words, name, parts and parts["value"].strip()))
    return tuple(items)


def is_nothing(value: str) -> bool:
    """A dash or the like."""
    return bool(_NOTHING.fullmatch(value))

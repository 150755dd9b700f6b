"""A glyph whose meaning a file does not give, such as a die in a symbol font. It is shown by its code."""

import re
from collections.abc import Mapping

SYMBOL = re.compile(r"\[symbol (?P<code>[0-9A-F]{4,6})\]")
# Where the Symbol and Wingdings fonts have the bullets that office programs use.
OFFICE_BULLETS = (0xF0B7, 0xF0A7, 0xF0D8, 0xF076, 0xF0FC, 0xF06E, 0xF06C, 0x7F)


def symbol(code: int, meanings: Mapping[str, str]) -> str:
    """`meanings` are what the project says that some codes stand for."""
    return meanings.get(f"{code:04X}", f"[symbol {code:04X}]")


def is_private(code: int) -> bool:
    """Unicode leaves its meaning to the font."""
    return 0xE000 <= code <= 0xF8FF or code >= 0xF0000


def with_symbols_marked(words: str, meanings: Mapping[str, str]) -> str:
    return "".join([symbol(ord(letter), meanings) if is_private(ord(letter)) else letter for letter in words])

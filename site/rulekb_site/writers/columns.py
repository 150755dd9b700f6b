"""Two texts side by side in the terminal."""

from collections.abc import Iterator
from itertools import zip_longest

from .terminal import Pen

TWO_COLUMNS_FROM = 90


def side_by_side(texts: list[str], pen: Pen) -> Iterator[str]:
    if pen.width < TWO_COLUMNS_FROM:
        yield from pen.wrap("\n".join(texts), "    ")
        yield ""
        return
    column = (pen.width - 7) // 2
    for left, right in (*zip_longest(*(pen.wrap(text, width=column) for text in texts), fillvalue=""), ("", "")):
        yield f"    {left:<{column}} │ {right}".rstrip()

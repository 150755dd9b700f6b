"""Folded lists whose lines stand on many pages, such as the 300 units that may take a weapon.

A long one is no part of its page. A data file has each line once, and long-lists.js fetches the list when it is opened.
What a unit has and may take in any army is never among these, so it can be read without scripts.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from markupsafe import Markup

from rulekb.language.names import digest

from .assets import as_json, data_file
from .batches import File, Fragments

MOST_IN_A_PAGE = 8  # lines. A template must fold a longer list, or nothing would fetch it


class LongList(NamedTuple):
    group: str  # the lists of a group share their lines, and so a file
    name: str
    length: int
    pieces: Callable[[], Iterable[str]]  # of its HTML, in which links start with "../"

    @property
    def is_apart(self) -> bool:
        return self.length > MOST_IN_A_PAGE

    @property
    def file(self) -> str:
        return digest(self.group, 8)

    @property
    def key(self) -> str:
        return digest(f"{self.group} {self.name}", 12)


def bulleted(lines: Iterable[Markup], style: str = "") -> list[Markup]:
    return [Markup(f"<ul class={style}>" if style else "<ul>"), *lines, Markup("</ul>")]


def list_files(lists: Iterable[LongList]) -> Iterator[File]:
    files: dict[str, tuple[dict[str, int], dict[str, list[int]]]] = {}
    for own in lists:
        if own.is_apart:
            pieces, named = files.setdefault(own.file, ({}, {}))
            named[own.key] = [pieces.setdefault(piece, len(pieces)) for piece in own.pieces()]
    for name, (pieces, named) in files.items():
        path, script = data_file(f"lists-{name}", "", as_json({"pieces": list(pieces), "lists": named}))
        yield path, Fragments(script, "".join(pieces).replace('="../', '="../../'))

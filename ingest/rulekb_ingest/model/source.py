"""A decoded file, and places in it."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from .picture import Image


@dataclass(frozen=True, order=True)
class Place:
    """Where something stands in a file. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    page: int | None = field(default=None, compare=False)  # in a PDF, where the line is one of its extracted text

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


def position(place: Place) -> str:
    """As a person would look for it."""
    return f"page {place.page}" if place.page else f"line {place.line}"


def file_and_position(place: Place) -> str:
    return f"{place.file}, {position(place)}" if place.page else f"{place.file}:{place.line}"


class SourcePage(NamedTuple):
    start: int
    number: int  # as printed on it; or else its place in the file
    is_printed: bool
    is_scanned: bool = False
    has_own_backdrop: bool = False  # a picture that fills it, and in which its diagrams may be


class PrintedBox(NamedTuple):
    """Where a stretch of the text stands in a PDF: in points, from the page's top left corner."""

    start: int
    end: int
    page: int  # its place in the file, from 0
    left: float
    top: float
    right: float
    bottom: float


class Printing(NamedTuple):
    path: Path
    boxes: tuple[PrintedBox, ...]
    glyphs: dict[str, Image]  # how those that have no meaning are drawn, by what stands for them in the text

    def boxes_of(self, start: int, end: int) -> Iterator[PrintedBox]:
        """Cut to the stretch, as if all letters were equally wide."""
        for at in range(bisect_right(self.boxes, start, key=lambda box: box.end), len(self.boxes)):
            box = self.boxes[at]
            if box.start >= end:
                return
            first, last, step = (
                max(start, box.start),
                min(end, box.end),
                (box.right - box.left) / max(box.end - box.start, 1),
            )
            yield box._replace(left=box.left + (first - box.start) * step, right=box.left + (last - box.start) * step)


@dataclass(frozen=True, eq=False)
class Source:
    """A decoded file. Every offset in rulekb points into `text`."""

    name: str
    text: str = field(repr=False)
    pages: tuple[SourcePage, ...] = field(default=(), repr=False)
    printing: Printing | None = field(default=None, repr=False)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode(errors="replace")).hexdigest()

    def is_now_at(self, path: Path) -> None:
        """A file with the same content may have been read at another place."""
        object.__setattr__(self, "printing", self.printing and self.printing._replace(path=path))

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        page = self.page_at(offset).number if self.pages else None
        return Place(self.name, line, offset - self._line_starts[line - 1] + 1, page)

    def page_at(self, offset: int) -> SourcePage:
        return self.pages[bisect_right(self.pages, offset, key=lambda page: page.start) - 1]

    def offset(self, line: int, column: int) -> int:
        return self._line_starts[min(line, len(self._line_starts)) - 1] + column - 1

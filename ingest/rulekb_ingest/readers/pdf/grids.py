"""Tables that are drawn with lines. The lines say where a cell ends, and which cells are merged."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

_TOUCHING = 2.5  # points
_MOST_LINES = 200  # in one direction, of one grid


class Line(NamedTuple):
    """Drawn across the page or down it."""

    at: float
    start: float
    end: float

    def covers(self, position: float) -> bool:
        return self.start - _TOUCHING <= position <= self.end + _TOUCHING


@dataclass(frozen=True, eq=False)
class Grid:
    across: Sequence[Line]
    down: Sequence[Line]

    @cached_property
    def xs(self) -> list[float]:
        return _positions(self.down)

    @cached_property
    def ys(self) -> list[float]:
        """A table that goes on overleaf may lack its last line."""
        ends = min(own.start for own in self.down), max(own.end for own in self.down)
        return _positions([*self.across, *(Line(own, 0, 0) for own in ends)])

    def holds(self, x: float, y: float) -> bool:
        return self.xs[0] < x < self.xs[-1] and self.ys[0] < y < self.ys[-1]

    def walls_at(self, y: float) -> list[float]:
        return [own.at for own in self.down if own.start < y < own.end]

    def box_at(self, x: float, y: float) -> "Box":
        row, column = bisect_right(self.ys, y) - 1, bisect_right(self.xs, x) - 1
        return Box(self, _between(self.ys, row, self.across, x), _between(self.xs, column, self.down, y))


class Box(NamedTuple):
    """A cell. A merged one has several rows or columns."""

    grid: Grid
    rows: range
    columns: range


def grids_of(across: Iterable[Line], down: Iterable[Line]) -> Iterator[Grid]:
    """Lines that meet, and make two columns or more."""
    groups = [(list[Line](), [own]) for own in _whole(down)[: _MOST_LINES * 2]]
    for line in _whole(across):
        met = [own for own in groups if any(line.covers(wall.at) and wall.covers(line.at) for wall in own[1])]
        if met:
            groups = [own for own in groups if own not in met]
            groups.append(([line, *(own for one in met for own in one[0])], [own for one in met for own in one[1]]))
    grids = (Grid(*group) for group in groups if group[0])
    return (own for own in grids if 2 < len(own.xs) < _MOST_LINES and 1 < len(own.ys) < _MOST_LINES)


def _whole(pieces: Iterable[Line]) -> list[Line]:
    """Each cell may draw its own piece of a line."""
    lines: list[Line] = []
    for piece in sorted(pieces, key=lambda own: (round(own.at), own.start)):
        if lines and round(piece.at) == round(lines[-1].at) and lines[-1].covers(piece.start):
            lines[-1] = lines[-1]._replace(end=max(lines[-1].end, piece.end))
        else:
            lines.append(piece)
    return lines


def _positions(lines: Iterable[Line]) -> list[float]:
    found: list[float] = []
    for at in sorted(line.at for line in lines):
        found += [at] if not found or at - found[-1] > _TOUCHING else []
    return found


def _between(edges: list[float], index: int, lines: Sequence[Line], position: float) -> range:
    """The rows or columns around this one that no line parts from it, where this position is."""
    drawn = {bisect_right(edges, line.at) - 1 for line in lines if line.start < position < line.end}
    first = max((at for at in drawn if at <= index), default=0)
    return range(first, min((at for at in drawn if at > index), default=len(edges) - 1))

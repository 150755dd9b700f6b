"""The tables whose cells are given by drawn lines."""

from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise

from rulekb_ingest.evidence.columns import looks_like_a_header
from rulekb_ingest.model.blocks import Table
from rulekb_ingest.model.text import Text

from .grids import Box, Grid
from .layout import Cell, Font, PrintedLine

_A_HEADING = 1.15  # of the body's size
_MOST_OF_A_CELL = 25  # lines. With more, the lines frame a page's columns
_SPARSEST = 0.3  # of its cells have words. With fewer, it is a board or a form


def ruled_tables(lines: list[PrintedLine], body: Font) -> dict[Grid, list[PrintedLine]]:
    """The lines of each grid that is a table. One row is enough, beside a like table in another column."""
    within: dict[Grid, list[PrintedLine]] = defaultdict(list)
    for line in lines:
        if grid := line.grid:
            within[grid].append(line)
    # A line that runs out of a grid shows that its table has more to it.
    partial = {cell.box.grid for line in lines if not line.grid for cell in line.cells if cell.box}
    within = {grid: own for grid, own in within.items() if grid not in partial and _is_a_table(grid, own, body)}
    pairs = ((a.grid, b.grid) for a, b in pairwise(lines))
    joined = {own for a, b in pairs if a and b and a is not b and len(a.xs) == len(b.xs) for own in (a, b)}
    return {grid: own for grid, own in within.items() if len(grid.ys) > 2 or grid in joined}


def ruled_table(grid: Grid, lines: list[PrintedLine], join: Callable[[list[Text]], Text]) -> Table:
    """A merged cell stands in each of its places, as in a Word file."""
    rows = [[Text()] * (len(grid.xs) - 1) for _ in grid.ys[1:]]
    for box, cells in _by_box(lines).items():
        text = join([cell.text for _, cell in cells])
        for row in rows[box.rows.start : box.rows.stop]:
            row[box.columns.start : box.columns.stop] = [text] * len(box.columns)
    cells_by_row = tuple(map(tuple, filter(any, rows)))
    return Table(cells_by_row, has_header=len(cells_by_row) > 1 and looks_like_a_header(cells_by_row[0]))


def _by_box(lines: list[PrintedLine]) -> dict[Box, list[tuple[int, Cell]]]:
    """Each cell's pieces in order, with their heights."""
    found: dict[Box, list[tuple[int, Cell]]] = defaultdict(list)
    for line in sorted(lines, key=lambda own: (round(own.y), own.left)):
        for cell in line.cells:
            if cell.box:
                found[cell.box].append((round(line.y), cell))
    return found


def _is_a_table(grid: Grid, lines: list[PrintedLine], body: Font) -> bool:
    boxes = _by_box(lines)
    places = [(row, column) for box in boxes for row in box.rows for column in box.columns]
    is_filled = len(set(places)) == len(places) >= (len(grid.xs) - 1) * (len(grid.ys) - 1) * _SPARSEST
    frames_text = any(own.size > body.size * _A_HEADING for own in lines) or (
        max(map(len, boxes.values())) > _MOST_OF_A_CELL
    )
    is_mostly_merged = len(places) >= len(boxes) * 2
    return is_filled and not is_mostly_merged and not frames_text and not _has_unruled_cells(boxes)


def _has_unruled_cells(boxes: dict[Box, list[tuple[int, Cell]]]) -> bool:
    """Some tables have lines around a block of rows or of columns only. Then a box holds figures that are apart."""

    def are_apart(cells: list[tuple[int, Cell]]) -> bool:
        figures = sum(not any(map(str.isalpha, cell.words)) and any(map(str.isdigit, cell.words)) for _, cell in cells)
        side_by_side = len(cells) - len({y for y, _ in cells})
        return figures > 1 or side_by_side > 1

    return any(map(are_apart, boxes.values()))

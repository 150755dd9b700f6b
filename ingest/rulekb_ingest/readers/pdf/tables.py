"""Finds tables by the gaps that run down through several lines, and rebuilds those whose cells are certain."""

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from rulekb_ingest.evidence.columns import looks_like_a_header
from rulekb_ingest.evidence.numbers import NUMBER
from rulekb_ingest.model.blocks import FusedTable, Table
from rulekb_ingest.model.symbols import SYMBOL
from rulekb_ingest.model.text import Text

from .layout import Cell, PrintedLine

LIST_MARK = re.compile(
    r"[•◦▪■□‣●○·∙*–-]"
    rf"|\(?(?:\d{{1,3}}|[a-zA-Z]|[ivx]{{1,4}})[.)]|§? ?(?=[A-Z]?\.?\d+\.[\dA-Z]|\d+-\d+[.-]|\w*\d\w+\)){NUMBER}[.)]?"
    rf"|{SYMBOL.pattern}"
)
_CLAUSE_NUMBER = re.compile(rf"(?=\d+\.\d+\.\w){NUMBER}\.?")  # of three parts or more, so no decimal
# In font sizes.
_FURTHEST_ROW = 3.2
_SAME_ROW = 0.35
_TALLEST_CELL = 20
_TIGHTEST_LEADING = 1.15
_HALF_A_LINE = 0.8
_WRAPPED = 1.3
_LARGER = 1.15
# Rows stand this much further apart than the lines of one cell, where they have any padding.
_PADDED = 1.15
_LINE_OF_FIGURES = 3  # cells

Column = tuple[float, float]


def tables_and_lines(lines: list[PrintedLine]) -> Iterator[PrintedLine | list[PrintedLine]]:
    """Each table as a list of its lines."""
    index = done = 0
    last: list[PrintedLine] = []
    while index < len(lines):
        table = _table_from(lines, index) if _opens_a_table(lines[index]) else []
        is_one_row = sum(len(row) > 1 for row, _ in _baselines(table)) == 1
        if is_one_row and not _is_cut_off(table, last if index == done else [], lines[index + len(table) :][:1]):
            table = []
        table = [] if _opens_a_chapter(table) else table
        if table:
            start = index
            while start > done and _is_of_the_first_row(lines[start - 1], table[0]):
                start -= 1
            start -= _wrapped_rows_above(lines[done:start], lines[start:index] + table)
            yield from lines[done:start]
            yield lines[start:index] + table
            done, last = index + len(table), table
        index += len(table) or 1
    yield from lines[done:]


def _wrapped_rows_above(above: list[PrintedLine], table: list[PrintedLine]) -> int:
    """How many of these lines are its first rows. Where each cell wraps, no line of a row has a gap."""
    columns, top = _columns(cell for line in table for cell in line.cells), min(line.y for line in table)
    count, beside = 0, list[PrintedLine]()
    for taken, line in enumerate(reversed(above), 1):
        is_near = line.page == table[0].page and top - line.size * _FURTHEST_ROW < line.y < table[0].y + line.size
        fits = len(_joined([*columns, *_columns(line.cells)])) >= len(columns) > 1
        if not (is_near and fits and abs(line.size - table[0].size) < 1):
            break
        top = min(top, line.y)
        if line.right > columns[1][0]:
            beside.append(line)
        elif beside and abs(line.y - min(own.y for own in beside)) < line.size * _HALF_A_LINE:
            count = taken
    return count


def _is_cut_off(row: list[PrintedLine], table_before: list[PrintedLine], line_after: list[PrintedLine]) -> bool:
    """One row by itself is a table if the rest of that ends the column before, or tops the next."""
    rows_before = [line for line in table_before if len(line.cells) > 1]
    pairs = (*((own, row[0]) for own in rows_before[-1:]), *((row[0], own) for own in line_after))
    return any(_is_the_next_row(line, above) for above, line in pairs)


def _is_the_next_row(line: PrintedLine, above: PrintedLine) -> bool:
    if len(line.cells) < 2 or line.size != above.size:
        return False
    tops_a_column = line.page > above.page or above.y - line.y > line.size * _TALLEST_CELL
    second, second_above = ((own.cells[1].left - own.left, own.cells[1].right - own.left) for own in (line, above))
    is_aligned = any(abs(a - b) < line.size for a, b in zip(second, second_above, strict=True))
    return tops_a_column and is_aligned and not line.cells[0].words.endswith(":")


def _is_of_the_first_row(line: PrintedLine, first: PrintedLine) -> bool:
    """A row's wrapped cells come a line at a time, until one shares its line with the next cell."""
    is_level = line.page == first.page and abs(line.y - first.y) < line.size * _WRAPPED
    return is_level and line.right < first.cells[1].left and (line.font == first.font or line.right < first.left)


def _opens_a_table(line: PrintedLine) -> bool:
    """Text in a typewriter face is spaced out by hand, and stays as it was typed."""
    return len(line.cells) > 1 and not LIST_MARK.fullmatch(line.cells[0].words) and not line.font.is_typewriter


def _opens_a_chapter(lines: list[PrintedLine]) -> bool:
    """A book may hang its numbers in the margin: "3", then "3.1" and "3.1.1"."""
    firsts = [line.cells[0].words for line in lines if len(line.cells) > 1]
    is_an_appendix = re.fullmatch(r"[A-Z] \w+\.1 \w+\.1\.\w", " ".join(firsts[:3]))
    return bool(is_an_appendix) or (len(firsts) > 1 and firsts[0].isdigit() and firsts[1].startswith(f"{firsts[0]}."))


def _table_from(lines: list[PrintedLine], start: int) -> list[PrintedLine]:
    first = lines[start]
    columns, bottom, end = _columns(first.cells), first.y, start + 1
    for index in range(start + 1, len(lines)):
        line = lines[index]
        is_near = (
            line.page == first.page and first.y - line.size * _WRAPPED < line.y < bottom + line.size * _FURTHEST_ROW
        )
        wider = _joined([*columns, *_columns(line.cells)])
        bridges_a_gap = len(line.cells) == 1 and len(wider) < len(columns)
        tops_a_column = lines[index - 1].y - line.y > line.size * _TALLEST_CELL
        tops_a_column |= line.left > first.right and line.words == first.words  # with its header again
        is_larger = line.size > max(first.size, lines[start + 1].size) * _LARGER
        is_next_clause = len(line.cells) != len(first.cells) and _CLAUSE_NUMBER.fullmatch(line.cells[0].words)
        if not is_near or tops_a_column or bridges_a_gap or is_larger or is_next_clause:
            break
        columns = wider if len(wider) >= len(columns) else columns
        bottom = max(bottom, line.y)
        # A line that only fills the first column may already be the text below.
        end = index + 1 if line.right > columns[0][1] or len(line.cells) > 1 else end
    return lines[start:end]


def _columns(cells: Iterable[Cell]) -> list[Column]:
    return _joined([(cell.left, cell.right) for cell in cells])


def _joined(stretches: list[Column]) -> list[Column]:
    columns: list[Column] = []
    for left, right in sorted(stretches):
        if columns and left <= columns[-1][1]:
            columns[-1] = (columns[-1][0], max(columns[-1][1], right))
        else:
            columns.append((left, right))
    return columns


def _baselines(lines: list[PrintedLine]) -> list[tuple[list[Cell], float]]:
    rows: list[tuple[list[Cell], float]] = []
    for line in sorted(lines, key=lambda line: line.y):
        if not rows or line.y - rows[-1][1] > line.size * _SAME_ROW:
            rows.append(([], line.y))
        rows[-1][0].extend(line.cells)
    return [(sorted(cells, key=lambda cell: cell.left), y) for cells, y in rows]


def columns_of(lines: list[PrintedLine], above: Sequence[Column]) -> list[Column]:
    """A table that goes on from the one `above` has that one's columns, even those that it leaves empty."""
    own = _columns(cell for line in lines for cell in line.cells)
    if len(own) >= len(above):
        return own
    shift = own[0][0] - above[0][0]  # facing pages have different margins
    both = _joined([*own, *((left + shift, right + shift) for left, right in above)])
    are_apart = len({bisect_right(both, (left, math.inf)) for left, _ in own}) == len(own)
    return both if len(both) == len(above) and are_apart else own


def rebuilt(lines: list[PrintedLine], columns: list[Column], join: Callable[[list[Text]], Text]) -> Table | FusedTable:
    """It is certain when no cell reaches into another's column. `join` makes one text of a cell's lines."""
    baselines = _baselines(lines)
    edges = [left for left, _ in columns[1:]]
    placed = [{bisect_right(edges, cell.left): cell.text for cell in cells} for cells, _ in baselines]
    pitches = [below - above for (_, above), (_, below) in pairwise(baselines)]
    shares_a_column = any(len(row) < len(cells) for row, (cells, _) in zip(placed, baselines, strict=True))
    row_starts = _row_starts(placed, pitches, lines[-1].size)
    # Where cells are centred in their rows, a row opens with the first line of its tallest cell.
    is_centred = min(pitches, default=math.inf) < lines[-1].size * _HALF_A_LINE
    has_unclear_rows = is_centred and sum(row_starts) != sum(0 in row for row in placed)
    if shares_a_column or has_unclear_rows or _stacks_figures(placed, row_starts):
        return FusedTable(tuple(Text.join((cell.text for cell in cells), " | ") for cells, _ in baselines))
    rows: list[list[list[Text]]] = []
    for row, starts in zip(placed, row_starts, strict=True):
        if starts:
            rows.append([[] for _ in columns])
        for column, text in row.items():
            rows[-1][column].append(text)
    cells = tuple(tuple(map(join, row)) for row in rows)
    return Table(cells, has_header=len(cells) > 1 and looks_like_a_header(cells[0]))


def _stacks_figures(placed: list[dict[int, Text]], row_starts: list[bool]) -> bool:
    """Two lines of figures would end up in one row, though figures do not wrap."""
    figures = [sum(cell.plain.isdigit() for cell in row.values()) for row in placed]
    rows = [row for row, count in zip(accumulate(row_starts), figures, strict=True) if count >= _LINE_OF_FIGURES]
    return len(set(rows)) < len(rows)


def _row_starts(placed: list[dict[int, Text]], pitches: list[float], size: float) -> list[bool]:
    """By the padding between rows; or, in a table without any, by a first cell that has others beside it."""
    leading = max(min(pitches, default=0), size * _TIGHTEST_LEADING)
    by_padding = [pitch > leading * _PADDED for pitch in pitches]
    by_first_cell = [
        0 in row and len(row) > 1 and not _continues_its_cells(row, above) for above, row in pairwise(placed)
    ]
    has_wrapped_cells = not all(by_first_cell)
    is_padded = has_wrapped_cells and sum(by_padding) * 2 > sum(by_first_cell)
    return [True, *(by_padding if is_padded else by_first_cell)]


def _continues_its_cells(row: dict[int, Text], above: dict[int, Text]) -> bool:
    follows_a_comma = (
        0 in above and above[0].plain.endswith(",") and not any(own.plain[0].isdigit() for own in row.values())
    )
    return follows_a_comma or all(re.match(r"[a-z]{2}", text.plain) for text in row.values())

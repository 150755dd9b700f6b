"""Puts a page's lines in reading order.

A layout program draws each story from start to end, through its columns, so the file's order is trusted within one.
The stories themselves, such as titles and boxes, come in any order, and are sorted by where they stand.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from rulekb_ingest.evidence.english import is_bare, is_name

from .layout import Cell, PrintedLine

# In font sizes.
_FURTHEST_BELOW = 6
_SLIGHTLY_ABOVE = 0.5
_NEXT_LINE = 1.5
_ROOM_FOR_A_TITLE = 2.5
_RECENT_LINES = 8  # enough to reach back over the wrapped cells of a table's row
_FEWEST_WORDS_OF_PROSE = 4
_FEWEST_ROWS_OF_COLUMNS = 3
# Sorting takes the square of their number. A page with more is a map or a form.
_MOST_STORIES = 300


class _Box(NamedTuple):
    left: float
    right: float
    top: float
    bottom: float

    def is_in_line_with(self, other: "_Box") -> bool:
        return self.left < other.right and other.left < self.right


def in_reading_order(lines: list[PrintedLine]) -> list[PrintedLine]:
    upright = [line for line in lines if not line.is_sideways]
    stories = _stories(_cut_at_gutters(list(_parted_where_a_story_ends(upright))))
    ordered = _sorted(_parted_under_others(stories)) if len(stories) <= _MOST_STORIES else stories
    return [*chain.from_iterable(ordered), *(line for line in lines if line.is_sideways)]


def _parted_where_a_story_ends(lines: list[PrintedLine]) -> Iterator[PrintedLine]:
    """A column's last line may be level with the title of the box that is drawn next."""
    for index, line in enumerate(lines):
        first, last = line.cells[0], line.cells[-1]
        if len(line.cells) == 2 and 0 < index < len(lines) - 1 and first.words[0].islower() and is_name(last.words):
            above, below = lines[index - 1], lines[index + 1]
            has_own_face = last.spans[0].font != first.spans[0].font and last.spans[0].font != below.font
            if has_own_face and len(above.cells) == 1 and above.right < last.left and first.right < below.left:
                yield from (PrintedLine([cell], line.y, line.page) for cell in line.cells)
                continue
        yield line


def _cut_at_gutters(lines: list[PrintedLine]) -> list[PrintedLine]:
    """Some programs draw a page row by row, across its columns. Unlike a table's, those cells go on in mid-sentence."""
    rows = [line for line in lines if len(line.cells) > 1 and all(map(_is_prose, line.cells))]
    going_on = Counter(round(cell.left) for row in rows for cell in row.cells if cell.words[0].islower())
    edges = sorted(left for left, count in going_on.items() if count >= _FEWEST_ROWS_OF_COLUMNS - 1)
    if len(rows) < _FEWEST_ROWS_OF_COLUMNS or len(edges) < 2:
        return lines

    def column(cell: Cell) -> int:
        return bisect_right(edges[1:], cell.left + 2)

    pieces = [PrintedLine(list(cells), line.y, line.page) for line in lines for _, cells in groupby(line.cells, column)]
    return sorted(pieces, key=lambda piece: (column(piece.cells[0]), piece.y))


def _is_prose(cell: Cell) -> bool:
    return cell.words.count(" ") + 1 >= _FEWEST_WORDS_OF_PROSE


def _stories(lines: list[PrintedLine]) -> list[list[PrintedLine]]:
    stories: list[list[PrintedLine]] = []
    for line in lines:
        if not stories or not _comes_next(line, stories[-1]) or _title_stands_between(stories[-1][-1], line, lines):
            stories.append([])
        stories[-1].append(line)
    return stories


def _title_stands_between(above: PrintedLine, below: PrintedLine, page: list[PrintedLine]) -> bool:
    """A title may be drawn after the text that has left room for it."""
    if below.y - above.y < below.size * _ROOM_FOR_A_TITLE:
        return False
    between = (line for line in page if above.y < line.y < below.y and line.size > below.size)
    return any(line.shares_a_column_with(below) and is_name(line.words) for line in between)


def _comes_next(line: PrintedLine, story: list[PrintedLine]) -> bool:
    """It is just below; or the next cell of a table; or in the next column, and in mid-sentence."""
    last, recent = story[-1], story[-_RECENT_LINES:]
    lowest = max(earlier.y for earlier in recent if earlier.left < line.right + line.size or earlier is last)
    is_below = last.y - line.size * _SLIGHTLY_ABOVE < line.y < lowest + line.size * _FURTHEST_BELOW
    if is_below and any(map(line.shares_a_column_with, recent)):
        return True
    is_to_the_right = line.left >= last.right
    if is_to_the_right and abs(line.y - last.y) < line.size * _NEXT_LINE:
        return True
    is_next_cell = any(abs(line.y - earlier.y) < 1 for earlier in recent)
    return is_to_the_right and (line.words[0].islower() or (is_next_cell and _in_a_table(line, recent)))


def _in_a_table(line: PrintedLine, recent: list[PrintedLine]) -> bool:
    return len(line.cells) > 1 or any(len(earlier.cells) > 1 for earlier in recent)


def _parted_under_others(stories: list[list[PrintedLine]]) -> list[list[PrintedLine]]:
    """A story may widen under a side box, or go on as a table under both columns. What it passes under comes first."""
    boxes, parted = list(map(_opening_box, stories)), list[list[PrintedLine]]()
    for story, own in zip(stories, boxes, strict=True):
        cuts = (_where_it_passes_under(story, box) for box in boxes if box is not own and box.bottom > own.top)
        parted += (story[start:end] for start, end in pairwise([0, *sorted(set(filter(None, cuts))), len(story)]))
    return parted


def _where_it_passes_under(story: list[PrintedLine], box: _Box) -> int | None:
    """The first paragraph below the box, of a story that runs beside it and then under it."""
    level = [_box_of(line) for line in story if box.top - line.size <= line.y <= box.bottom]
    if not level or any(map(box.is_in_line_with, level)):
        return None
    below = [at for at, line in enumerate(story) if at and line.y > box.bottom]
    spanning = (own for own in map(_box_of, map(story.__getitem__, below)) if own.is_in_line_with(box))
    if not any(own.is_in_line_with(level[-1]) for own in spanning):
        return None
    return next((at for at in below if _opens_a_paragraph(story[at], story[at - 1])), None)


def _opens_a_paragraph(line: PrintedLine, above: PrintedLine) -> bool:
    return line.size != above.size or (not is_bare(above.words) and not line.words[0].islower())


def _box_of(line: PrintedLine) -> _Box:
    return _Box(line.left, line.right, line.y, line.y)


def _opening_box(story: list[PrintedLine]) -> _Box:
    """Of its part in the column where it starts."""
    left, right, bottom = story[0].left, story[0].right, story[0].y
    for line in story:
        if line.left < right:
            left, right, bottom = min(left, line.left), max(right, line.right), max(bottom, line.y)
    return _Box(left, right, story[0].y, bottom)


def _sorted(stories: list[list[PrintedLine]]) -> list[list[PrintedLine]]:
    """Above comes before below, and left before right. Where neither decides, the file's order stands."""
    boxes = list(map(_opening_box, stories))
    by_height = sorted(boxes, key=lambda box: box.top)

    def precedes(a: _Box, b: _Box) -> bool:
        if a.is_in_line_with(b):
            return a.top < b.top
        if b.bottom < a.top:
            return False  # it may top the next column, or end a band of columns above
        spanning = (box for box in by_height if b.top < box.top < a.top)
        return a.left < b.left and not any(box.is_in_line_with(a) and box.is_in_line_with(b) for box in spanning)

    waiting = {index: {i for i, box in enumerate(boxes) if precedes(box, own)} for index, own in enumerate(boxes)}
    ordered = []
    while waiting:
        index = min(waiting, key=lambda index: len(waiting[index]))
        del waiting[index]
        ordered.append(stories[index])
        for before in waiting.values():
            before.discard(index)
    return ordered

"""Joins printed lines into paragraphs, across columns and pages."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise, takewhile
from statistics import median

from rulekb_ingest.evidence.english import SMALL_WORDS, is_bare, is_name
from rulekb_ingest.model.symbols import SYMBOL

from .layout import PrintedLine
from .tables import LIST_MARK

_ENDS_A_SENTENCE = re.compile(r"[.!?:][\"”’')\]]*$")
_OPENS_AN_ITEM = re.compile(r"[•◦▪■□‣●○∙]")
_FIGURE_AND_STOP = re.compile(r"\d{1,3}\. ")
_DRAWN_BULLET = re.compile(rf"{SYMBOL.pattern}(?= [A-Z\d])")
# In font sizes.
_USUAL_LEADING = 1.25
_INDENT = 0.8
_LETTER_WIDTH = 0.55
_SAME_SIZE = 0.06
_A_HEADING = 1.5
# Of the usual distance between two lines of a paragraph.
_FURTHER_APART = 1.13
_NEIGHBOURS = 6


@dataclass(eq=False)
class Passage:
    lines: list[PrintedLine]
    space_above: float  # in lines; infinite at the top of a column

    @property
    def words(self) -> str:
        return " ".join(line.words for line in self.lines)


def leadings(lines: Iterable[PrintedLine]) -> dict[float, float]:
    """For each font size, the usual distance between two lines of one sentence."""
    pitches: dict[float, list[float]] = defaultdict(list)
    for above, line in pairwise(lines):
        if line.words[0].islower() and _is_below(line, above):
            pitches[line.size].append(line.y - above.y)
    return {size: median(found) for size, found in pitches.items()}


def passages_of(lines: list[PrintedLine], leading: Mapping[float, float]) -> list[Passage]:
    found: list[Passage] = []
    for index, line in enumerate(lines):
        above = lines[index - 1]
        usual = leading.get(line.size, line.size * _USUAL_LEADING)
        pitch = (line.y - above.y) / usual if index and _is_below(line, above) else math.inf
        neighbours = lines[max(index - 1 - _NEIGHBOURS, 0) : index + _NEIGHBOURS]
        edge = _right_edge(above, neighbours)
        goes_on = index and not _has_a_drawn_bullet(line, neighbours) and _goes_on(found[-1], line, pitch, edge)
        if not goes_on and not (pitch < _FURTHER_APART and _opens_with_a_wrapped_figure(line, above, neighbours, edge)):
            found.append(Passage([], pitch))
        found[-1].lines.append(line)
    return found


def _is_below(line: PrintedLine, above: PrintedLine) -> bool:
    return line.y > above.y and line.shares_a_column_with(above)


def _right_edge(line: PrintedLine, neighbours: list[PrintedLine]) -> float:
    """A heading may span several columns."""
    alike = (own for own in neighbours if own.size < line.size * _A_HEADING and own.shares_a_column_with(line))
    return max((line.right, *(own.right for own in alike)))


def _goes_on(passage: Passage, line: PrintedLine, pitch: float, right_edge: float) -> bool:
    above = passage.lines[-1]
    is_unfinished = not _ENDS_A_SENTENCE.search(above.words)
    ends_a_range = bool(re.search(r"\d[-–]$", above.words)) and line.words[0].isdigit()
    # A run-in name may be larger than the rest of its line.
    sizes = (above.size, above.cells[-1].spans[-1].font.size) if line.words[0].islower() else (above.size,)
    is_as_large = any(abs(line.size - size) <= size * _SAME_SIZE for size in sizes)
    if not is_as_large or (_opens_an_item(line, is_unfinished) and not ends_a_range):
        return False
    if ends_a_range or (is_unfinished and line.words.lstrip('([“"')[:1].islower()):
        return pitch < 2 or pitch == math.inf
    if _FURTHER_APART < pitch < math.inf or _opens_with_a_label(line, above, is_unfinished):
        return False
    had_room = above.right + len(line.words.partition(" ")[0] + "  ") * line.size * _LETTER_WIDTH < right_edge
    if is_unfinished:
        had_room = had_room or (pitch == math.inf and is_name(above.words))
        return _is_cut_short(above) or (not had_room and not _changes_face(above, line))
    is_indented = line.left > above.left + line.size * _INDENT and len(passage.lines) > 1
    is_outdented = line.left < above.left - line.size / 2 and len(passage.lines) > 1
    return pitch != math.inf and not (had_room or is_indented or is_outdented)


def _opens_with_a_wrapped_figure(line: PrintedLine, above: PrintedLine, near: list[PrintedLine], edge: float) -> bool:
    """It ends the sentence of a full line, and no item near it is numbered."""
    is_full = above.words[-1].islower() and edge - above.right < line.size * 2
    is_a_figure = _FIGURE_AND_STOP.match(line.words) and len(line.cells) == 1 and not line.words.startswith("1.")
    return bool(is_full and is_a_figure) and sum(bool(_FIGURE_AND_STOP.match(own.words)) for own in near) == 1


def _has_a_drawn_bullet(line: PrintedLine, neighbours: list[PrintedLine]) -> bool:
    """An unknown glyph that opens several lines, each before a capital or a figure."""
    mark = _opening(line)
    return bool(mark) and list(map(_opening, neighbours)).count(mark) > 1


def _opening(line: PrintedLine) -> str | None:
    return mark[0] if (mark := _DRAWN_BULLET.match(line.words)) else None


def _opens_an_item(line: PrintedLine, after_unfinished: bool) -> bool:
    """A figure and a full stop may also end the sentence above."""
    mark = LIST_MARK.fullmatch(line.words.partition(" ")[0])
    has_a_gap = len(line.cells) > 1 and bool(LIST_MARK.fullmatch(line.cells[0].words))
    is_doubtful = after_unfinished and not re.match(r"\S+ [A-Z]", line.words)
    is_symbol = bool(SYMBOL.match(line.words))
    return bool(_OPENS_AN_ITEM.match(line.words) or has_a_gap or (mark and not is_doubtful and not is_symbol))


def _opens_with_a_label(line: PrintedLine, above: PrintedLine, after_unfinished: bool) -> bool:
    """A run-in name: in a face of its own, and up to a colon, a dash or a full stop."""
    spans = line.cells[0].spans
    label = "".join(span.words for span in takewhile(lambda span: span.font.name == spans[0].font.name, spans))
    if label == line.cells[0].words:
        return bool(re.fullmatch(r"[A-Z][^:.]{1,30}: \S{1,12}", label)) and is_bare(above.words)
    has_mark = label.rstrip().endswith(":" if after_unfinished else (":", "."))
    has_mark |= not after_unfinished and line.words[len(label.rstrip(" –—")) :].startswith((" – ", " — "))
    return has_mark and spans[0].font.name != above.cells[-1].spans[-1].font.name and not _is_cut_short(above)


def _is_cut_short(line: PrintedLine) -> bool:
    return line.words.endswith((",", "-", "&")) or line.words.rpartition(" ")[2] in SMALL_WORDS


def _changes_face(above: PrintedLine, line: PrintedLine) -> bool:
    """No font of the one line is in the other, as with a heading that fills its column."""
    faces = [{span.font.name for cell in own.cells for span in cell.spans} for own in (above, line)]
    return faces[0].isdisjoint(faces[1])

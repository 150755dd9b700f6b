"""What stands on a page: lines, made of cells, made of spans. Lengths are in points, and `y` grows downwards."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from rulekb_ingest.model.picture import Image
from rulekb_ingest.model.text import Text

from .grids import Box, Grid

_BOLD_NAME = re.compile(r"bold|black|heavy|demi|bx(?:ti|sl)?\d|-medi(?!um)", re.IGNORECASE)
_TYPEWRITER_NAME = re.compile(r"courier|consolas|mono(?!type)|tt\d", re.IGNORECASE)
# Weights are relative: one book's body is 340 and its bold 545, another's 300 and 700.
_BOLD_STEP = 150


class Font(NamedTuple):
    name: str
    size: float
    weight: int
    is_italic: bool

    @property
    def is_typewriter(self) -> bool:
        return bool(_TYPEWRITER_NAME.search(self.name))

    @property
    def prominence(self) -> int:
        """PDFium guesses a weight from a stem's width. It may give none, or make an italic the heaviest."""
        is_bold = bool(_BOLD_NAME.search(self.name))
        return is_bold - 2 if self.is_italic else self.weight or int(is_bold)

    def is_bold_beside(self, body: "Font") -> bool:
        if _BOLD_NAME.search(self.name):
            return not _BOLD_NAME.search(body.name)
        return body.weight > 0 and self.weight >= body.weight + _BOLD_STEP and not self.is_italic


class Span(NamedTuple):
    words: str
    font: Font
    is_raised: bool = False
    is_struck: bool = False
    is_moved: bool = False  # it is printed elsewhere, as a footnote is


class Stroke(NamedTuple):
    """A thin line drawn across the page."""

    y: float
    left: float
    right: float


class Dot(NamedTuple):
    """The middle of a small round or square shape."""

    x: float
    y: float


@dataclass(eq=False, slots=True)
class Cell:
    """A stretch of a line with no wide gap in it."""

    spans: list[Span]
    left: float
    right: float
    box: Box | None = None  # where lines are drawn around it
    text: Text = field(default_factory=Text)  # once the book's text is written out

    @property
    def words(self) -> str:
        return "".join([span.words for span in self.spans])


@dataclass(eq=False, slots=True)
class PrintedLine:
    cells: list[Cell]
    y: float  # of its baseline
    page: int
    is_sideways: bool = False
    words: str = field(init=False)
    font: Font = field(init=False)  # that of most of its letters, at the size of its capitals

    def __post_init__(self) -> None:
        self.words = " ".join([cell.words for cell in self.cells])
        spans = [span for cell in self.cells for span in cell.spans]
        self.font = max(spans, key=lambda span: len(span.words)).font
        opening = spans[0].font
        has_small_capitals = opening.name == self.font.name and len(spans[0].words) == 1
        if has_small_capitals and self.font.size < opening.size < 1.5 * self.font.size:
            self.font = opening

    @property
    def left(self) -> float:
        return self.cells[0].left

    @property
    def right(self) -> float:
        return self.cells[-1].right

    @property
    def size(self) -> float:
        return self.font.size

    @property
    def text(self) -> Text:
        return Text.join(cell.text for cell in self.cells)

    @property
    def grid(self) -> Grid | None:
        boxes = [cell.box for cell in self.cells]
        return boxes[0].grid if boxes[0] and all(box and box.grid is boxes[0].grid for box in boxes) else None

    def shares_a_column_with(self, other: "PrintedLine") -> bool:
        return self.page == other.page and self.left < other.right and other.left < self.right


class Figure(NamedTuple):
    identity: str
    left: float
    right: float
    top: float
    is_backdrop: bool
    image: Image | None


@dataclass(eq=False)
class Sheet:
    """One page of the file."""

    index: int  # from 0
    height: float
    lines: list[PrintedLine]
    label: str = ""  # the number that the file gives it
    has_pictures: bool = False
    unseen: list[PrintedLine] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    left: float | None = None  # of the page; None if it is turned
    glyphs: dict[tuple[str, str], Image] = field(default_factory=dict)  # by their mark and their font
    is_scanned: bool = False  # its text is what a program recognised in a picture
    left_out: list[tuple[PrintedLine, str]] = field(default_factory=list)  # each with its reason
    printed_number: int | None = None

    def leave_out(self, reasons: Mapping[PrintedLine, str]) -> None:
        self.left_out += reasons.items()
        self.lines = [line for line in self.lines if line not in reasons]


class Bookmark(NamedTuple):
    level: int
    title: str
    page: int


def body_font(sheets: Iterable[Sheet]) -> Font:
    letters: Counter[Font] = Counter()
    for sheet in sheets:
        for line in sheet.lines:
            letters[line.font] += len(line.words)
    return letters.most_common(1)[0][0]


def squashed(words: str) -> str:
    return re.sub(r"[\W_]+", "", words).casefold()

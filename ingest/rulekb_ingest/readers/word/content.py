"""A Word file's body as paragraphs and tables, written out as one text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import NamedTuple

from rulekb_ingest.files import limits
from rulekb_ingest.files.decoding import tidy
from rulekb_ingest.files.packed import PackedFile
from rulekb_ingest.model.document import CONTENTS, DELETED, HIDDEN, PICTURE, PLACEHOLDER, RUNNING_HEAD, UNSEEN, Dropped
from rulekb_ingest.model.symbols import in_font, sign_of, with_symbols_marked
from rulekb_ingest.model.text import Style

from .numbering import Mark, Numbering
from .pictures import picture_of
from .styles import WHITE, Styles, has_plain_pages, is_on, is_unseen, shading, styles_in
from .xml import Element, Package, attribute, children, tag, whole_number

_INDENTED_LIST = re.compile(r"list (?:bullet|number) ([2-5])")  # each such style is a list of its own, at level 0
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Properties hold no text, and a fallback repeats what stands beside it.
_SKIPPED = frozenset("pPr rPr sdtPr tblPr trPr tcPr sectPr Fallback delInstrText".split())
_LINK_FIELD = re.compile(r'(?:\bREF|HYPERLINK \\l) +"?(?P<bookmark>[^"\s]+)')
_NOTES = {"footnoteReference": "footnotes", "endnoteReference": "endnotes"}
_MATHS = {"num": ("", ""), "den": ("/", ""), "sup": ("^", ""), "sub": ("_", ""), "rad": ("√", ""), "d": ("(", ")")}
_NO_STYLE: frozenset[Style] = frozenset()


class Piece(NamedTuple):
    start: int
    words: str
    styles: frozenset[Style]
    link: str | None  # a bookmark, or a web address


@dataclass
class WordParagraph:
    pieces: list[Piece]
    level: int | None = None
    mark: Mark | None = None  # if it is an item of a list


class WordCell(NamedTuple):
    content: list["WordParagraph | WordTable"]
    width: int
    continues_above: bool


@dataclass
class WordTable:
    rows: list[list[WordCell]]
    has_header: bool


@dataclass
class _Writing:
    """The paragraph in hand."""

    style: str
    pieces: list[Piece] = field(default_factory=list)
    reason: str | None = None  # why its words are left out
    link: str | None = None
    background: str | None = None  # its colour, where that is known


class Content:
    def __init__(self, file: PackedFile) -> None:
        self._file = file
        package = Package(file)
        self._styles, self._numbering = Styles(package.part("styles")), Numbering(package.part("numbering"))
        self._notes = {
            (name, attribute(note, "id")): note
            for name in _NOTES.values()
            for root in [package.part(name)]
            for note in (() if root is None else root)
        }
        self._targets = package.targets
        self._written: list[str] = []
        self._length = self._pictures = 0
        self._latest_heading = ""
        self._font = ""  # of the run in hand
        self._carried: list[Piece] = []  # of a paragraph whose end was deleted, so that it opens the next
        self._boxes: list[tuple[Element, str | None]] = []  # of text, read after the paragraph that they stand in
        self._left_out: str | None = None  # why the row or the box in hand is left out
        self._instruction = ""  # of the field in hand, which Word may cut into several runs
        document = package.document
        self._is_on_white = has_plain_pages(document)
        self.dropped: list[Dropped] = []
        self.headings: dict[str, str] = {}  # the one that each bookmark stands in or under
        self.blocks = [*self._blocks(document, 0), WordParagraph(self._carried)]
        self.blocks += self._waiting_boxes(0)
        for margin in (*package.parts("footer"), *package.parts("header")):
            with self._leaving_out(RUNNING_HEAD):
                list(self._blocks(margin, 0))

    @property
    def text(self) -> str:
        return "".join(self._written)

    def _blocks(self, parent: Element, depth: int) -> Iterator[WordParagraph | WordTable]:
        limits.check_nesting(str(self._file.path), depth)
        for child in parent:
            name = tag(child)
            if name == "p":
                yield from self._paragraph(child, depth)
            elif name == "tbl":
                yield self._table(child, depth)
            elif name not in _SKIPPED:
                with self._leaving_out(PLACEHOLDER if _is_a_placeholder(child) else None):
                    yield from self._blocks(child, depth + 1)

    def _paragraph(self, element: Element, depth: int) -> Iterator[WordParagraph | WordTable]:
        properties = self._styles.of_paragraph(children(element.find("{*}pPr")))
        writing = _Writing(attribute(properties.get("pStyle")))
        is_in_the_body = tag(element.getparent()) == "body"
        writing.background = shading(properties) or (WHITE if self._is_on_white and is_in_the_body else None)
        if self._styles.name(writing.style).startswith("toc "):
            writing.reason = CONTENTS
        level = self._styles.heading_level(properties)
        is_deleted = not children(properties.get("rPr")).keys().isdisjoint(("del", "moveFrom"))
        if is_deleted:
            self._inline(element, replace(writing, pieces=self._carried), depth)
            return
        mark = self._numbering.next_mark(properties)
        if mark and mark.label and (level or not mark.is_simple):
            self._write(f"{mark.label} ", writing)
            mark = None
        if mark and not mark.depth and (styled := _INDENTED_LIST.fullmatch(self._styles.name(writing.style))):
            mark = mark._replace(depth=int(styled[1]) - 1)
        first_word = len(writing.pieces)
        writing.pieces += self._carried
        self._carried = []
        self._inline(element, writing, depth)
        if level:
            self._latest_heading = "".join(piece.words for piece in writing.pieces[first_word:]).strip()
        for bookmark in (*element.iter("{*}bookmarkStart"), *_bookmarks_before(element)):
            self.headings[attribute(bookmark, "name")] = self._latest_heading
        self._write("\n", _Writing(""))
        yield WordParagraph(writing.pieces, level, mark)
        yield from self._waiting_boxes(depth)

    def _waiting_boxes(self, depth: int) -> Iterator[WordParagraph | WordTable]:
        boxes, self._boxes = self._boxes, []
        for box, reason in boxes:
            with self._leaving_out(reason):
                yield from self._blocks(box, depth + 1)

    @contextmanager
    def _leaving_out(self, reason: str | None) -> Iterator[None]:
        outside, self._left_out = self._left_out, reason if reason in UNSEEN else self._left_out or reason
        yield
        self._left_out = outside

    def _inline(self, parent: Element, writing: _Writing, depth: int, styles: frozenset[Style] = _NO_STYLE) -> None:
        limits.check_nesting(str(self._file.path), depth)
        for child in parent:
            name = tag(child)
            if name in ("t", "delText"):
                self._write(in_font(child.text or "", self._font, self._file.options.symbols), writing, styles)
            elif name == "r":
                self._run(child, writing, depth)
            elif name in _CHARACTERS:
                self._write(_CHARACTERS[name], writing, styles)
            elif name == "sym" and re.fullmatch("[0-9A-Fa-f]{2,4}", attribute(child, "char")):
                code, meanings = int(attribute(child, "char"), 16), self._file.options.symbols
                self._write(sign_of(code, attribute(child, "font"), meanings), writing, styles)
            elif name == "symEx" and re.fullmatch("1?[0-9A-Fa-f]{4}", attribute(child, "char")):
                self._write(chr(int(attribute(child, "char"), 16)).encode(errors="replace").decode(), writing, styles)
            elif name in ("blip", "imagedata"):
                self._picture(child, writing)
            elif name == "ffData":
                self._write(_shown_in_form(child), writing, styles)
            elif name in _NOTES:
                self._note((_NOTES[name], attribute(child, "id")), writing, depth)
            elif name in _MATHS:
                self._formula(child, writing, depth, styles)
            elif name == "txbxContent":
                self._boxes.append((child, writing.reason))
            elif name in ("anchor", "inline") and attribute(child.find("{*}docPr"), "hidden") in ("1", "true"):
                self._inline(child, replace(writing, reason=HIDDEN), depth + 1)
            elif name == "instrText" or (name == "fldChar" and attribute(child, "fldCharType") != "separate"):
                self._instruction = self._instruction + (child.text or "") if name == "instrText" else ""
                writing.link = _linked_bookmark(self._instruction)
                self._inline(child, writing, depth + 1, styles)  # a form's field holds what it shows
            elif _is_a_placeholder(child):
                self._inline(child, replace(writing, reason=writing.reason or PLACEHOLDER), depth + 1)
            elif name in ("del", "moveFrom"):
                self._inline(child, replace(writing, reason=DELETED), depth + 1)
            elif name in ("hyperlink", "fldSimple"):
                link = (
                    self._targets.get(attribute(child, "id"))
                    or attribute(child, "anchor")
                    or _linked_bookmark(attribute(child, "instr"))
                )
                self._inline(child, replace(writing, link=link), depth + 1)
            elif name not in _SKIPPED:
                self._inline(child, writing, depth + 1, styles)

    def _run(self, run: Element, writing: _Writing, depth: int) -> None:
        properties = self._styles.of_run(children(run.find("{*}rPr")), writing.style)
        self._font = attribute(properties.get("rFonts"), "ascii")
        shown = replace(writing, reason=HIDDEN) if is_unseen(properties, writing.background) else writing
        self._inline(run, shown, depth + 1, styles_in(properties))

    def _formula(self, element: Element, writing: _Writing, depth: int, styles: frozenset[Style]) -> None:
        """As it would be typed on one line. Without its marks, a half would read as 12."""
        before, after = _MATHS[tag(element)]
        is_compound = tag(element) != "d" and not re.fullmatch(r"\w*", "".join(element.itertext()).strip())
        if tag(element) == "num" and next(filter(None, reversed(self._written)), "")[-1:].isalnum():
            before = " "  # 1½ is not 11/2
        self._write(before + "(" * is_compound, writing, styles)
        self._inline(element, writing, depth + 1, styles)
        self._write(")" * is_compound + after, writing, styles)

    def _picture(self, element: Element, writing: _Writing) -> None:
        relationship = attribute(element, "embed") or attribute(element, "link") or attribute(element, "id")
        if not (self._left_out or writing.reason):
            self._pictures += 1
            target = self._targets.get(relationship, relationship)
            picture = picture_of(element, target, self._file, self._pictures <= limits.PICTURES)
            self.dropped.append(Dropped(self._length, self._length, PICTURE, holds=picture))

    def _note(self, key: tuple[str, str], writing: _Writing, depth: int) -> None:
        """A footnote may hold a ruling, so it stays, in brackets. It is told once."""
        note = self._notes.pop(key, None)
        if note is None:
            return
        self._write(" (", writing)
        opening = len(writing.pieces)
        for paragraph in note:
            self._write(" " * (len(writing.pieces) > opening), writing)
            self._inline(paragraph, writing, depth + 1)
        for index, piece in enumerate(writing.pieces[opening:], opening):
            words = piece.words.lstrip()
            writing.pieces[index] = piece._replace(start=piece.start + len(piece.words) - len(words), words=words)
            if words:
                break
        self._write(")", writing)

    def _write(self, words: str, writing: _Writing, styles: frozenset[Style] = _NO_STYLE) -> None:
        words = words if words.isascii() else with_symbols_marked(tidy(words), self._file.options.symbols)
        if reason := (writing.reason if writing.reason in UNSEEN else self._left_out or writing.reason):
            self.dropped.append(Dropped(self._length, self._length + len(words), reason))
        elif words:
            writing.pieces.append(Piece(self._length, words, styles, writing.link))
        self._written.append(words)
        self._length += len(words)
        limits.check_size(self._file.path, self._length, "text size")  # every item of a list repeats its label

    def _table(self, element: Element, depth: int) -> WordTable:
        rows = []
        for row in _within(element, "tr"):
            properties = children(row.find("{*}trPr"))
            skipped = whole_number(attribute(properties.get("gridBefore")), 0)
            with self._leaving_out(DELETED if "del" in properties else HIDDEN if is_on(properties, "hidden") else None):
                cells = [self._cell(cell, depth) for cell in _within(row, "tc")]
            rows.append([*[WordCell([], skipped, False)] * bool(skipped), *cells])
        return WordTable(rows, has_header=element.find("{*}tr/{*}trPr/{*}tblHeader") is not None)

    def _cell(self, cell: Element, depth: int) -> WordCell:
        properties = children(cell.find("{*}tcPr"))
        continues_above = "vMerge" in properties and attribute(properties["vMerge"]) != "restart"
        width = whole_number(attribute(properties.get("gridSpan")), 1)
        with self._leaving_out(DELETED if "cellDel" in properties else None):
            content = list(self._blocks(cell, depth + 1))
        if not continues_above and (label := _lone_number(content)):
            writing = _Writing("")
            self._write(f"{label}\n", writing)
            content = [WordParagraph(writing.pieces)]
        return WordCell(content, width, continues_above)


def _is_a_placeholder(element: Element) -> bool:
    """A content control that nobody has filled in, and that shows its prompt."""
    return tag(element) == "sdt" and is_on(children(element.find("{*}sdtPr")), "showingPlcHdr")


def _shown_in_form(field: Element) -> str:
    """A tick box or a list to choose from. Neither has any text in the document."""
    if (box := field.find("{*}checkBox")) is not None:
        settings = children(box)
        return "☑" if is_on(settings, "checked" if "checked" in settings else "default") else "☐"
    choices = [attribute(entry) for entry in field.iterfind("{*}ddList/{*}listEntry")]
    chosen = whole_number(attribute(field.find("{*}ddList/{*}result")), 0)
    return "".join(choices[chosen : chosen + 1])


def _lone_number(cell: list[WordParagraph | WordTable]) -> str:
    """Writers number a table's rows with a list whose items are empty."""
    match cell:
        case [WordParagraph(pieces=[], mark=Mark(label=label))]:
            return label
    return ""


def _within(parent: Element, name: str) -> Iterator[Element]:
    """Rows and cells may be wrapped in content controls."""
    for child in parent:
        yield from [child] if tag(child) == name else _within(child, name)


def _bookmarks_before(paragraph: Element) -> Iterator[Element]:
    return takewhile(lambda other: tag(other) == "bookmarkStart", paragraph.itersiblings(preceding=True))


def _linked_bookmark(instruction: str) -> str | None:
    found = _LINK_FIELD.search(instruction)
    return found["bookmark"] if found else None

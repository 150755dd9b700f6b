"""HTML as blocks, by BeautifulSoup with lxml: a whole page, a stretch of one, or a cell.

lxml gives no offsets, so each stretch of text is swapped for its number before parsing, and looked up after.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, get_args

from rulekb_ingest.cutting.lines import Line
from rulekb_ingest.evidence.english import is_name
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.files import limits
from rulekb_ingest.model.blocks import Counting, ListBlock, Paragraph, Table, passages
from rulekb_ingest.model.document import MARKUP, TERM_LEVEL, Dropped, Heading, Part, as_block
from rulekb_ingest.model.source import Source
from rulekb_ingest.model.text import Style, Text, styled

from . import inline_tags
from .escapes import unescape, without_entities
from .html_parts import acts_as_heading, reason_to_skip
from .merged_cells import Cell, grid
from .pictures import set_apart, stands_for_words

if TYPE_CHECKING:
    from bs4 import Tag

_ATTRIBUTES = r"""(?:[^<>"']++|"[^"]{0,4000}+"|'[^'<>]*+'|["'])*+"""
_PAGE_MARKUP = re.compile(
    rf"<!--.*?(?:-->|\Z)|<(?P<code>script|style)\b.*?(?:</(?P=code)\s*>|\Z)|<[a-z/!?]{_ATTRIBUTES}>",
    re.IGNORECASE | re.DOTALL,
)
_BLOCK_TAGS = frozenset(
    "p div section article main body html blockquote pre center li dd dl tr td th tbody thead tfoot caption hr figure "
    "figcaption details summary header footer aside form fieldset address".split()
)
_FRAGMENT_TAGS = {
    *_BLOCK_TAGS,
    *inline_tags.STYLE_TAGS,
    *inline_tags.LAYOUT_TAGS,
    *"a br img table dt sup sub h1 h2 h3 h4 h5 h6".split(),
}
# In a cell, any other word in angle brackets is text, unless the cell also closes it.
_NEED_NO_END = frozenset("br BR hr img p li ul ol table tr td th dt dd div".split())
_ANY_TAG = re.compile(rf"<(?P<closing>/?)(?P<name>[a-z][a-z\d]*)(?:[\s/]{_ATTRIBUTES})?>", re.IGNORECASE)
_PICTURE = re.compile(r"""<img\b[^<>]*?\balt=(["'])(?P<alt>[^<>]*?)\1""", re.IGNORECASE)
DISGUISED_LEVEL = TERM_LEVEL + 1  # of a folded rule's or a card's title
_NUMBER = re.compile(r"\[(\d+)\]")
_SPACING = re.compile(r"\s*\n\s*|\s{2,}|\t")


def page_parts(source: Source, dropped: list[Dropped], vocabulary: Vocabulary) -> list[Part]:
    whole = Text.at(source, 0, len(source.text))
    return _Walker(whole, _PAGE_MARKUP.finditer(source.text), dropped, vocabulary).parts(is_page=True)


def html_lines(source: Source, start: int, end: int, vocabulary: Vocabulary) -> list[Line]:
    """A stretch of a page that may start and end inside any element, as plain lines."""
    text = Text.at(source, start, end)
    parts = _Walker(text, _PAGE_MARKUP.finditer(text.plain), [], vocabulary).parts(is_page=False)
    return [Line(passage, after_blank=True) for passage in passages(map(as_block, parts))]


def fragment_parts(cell: Text, dropped: list[Dropped], vocabulary: Vocabulary) -> list[Part] | None:
    """None if the cell holds no HTML."""
    closed = inline_tags.closed_in(cell.plain) - {"script", "style", "iframe", "textarea", "title"}
    tags = [
        tag for tag in _ANY_TAG.finditer(cell.plain) if tag["name"].lower() in closed or tag["name"] in _NEED_NO_END
    ]
    if not any(tag["name"].lower() in _FRAGMENT_TAGS for tag in tags):
        return None
    return _Walker(cell, iter(tags), dropped, vocabulary).parts(is_page=False)


class _Walker:
    def __init__(
        self, text: Text, markup: Iterator[re.Match[str]], dropped: list[Dropped], vocabulary: Vocabulary
    ) -> None:
        self._vocabulary = vocabulary
        self._file = text.runs[0].source.name
        limits.check_pieces(self._file, text.plain.count("<"), "tags")
        self._dropped, self._is_page = dropped, False
        self._texts: list[Text] = []
        self._skeleton: list[str] = []
        position = 0
        for tag in markup:
            self._add_text(text, position, tag.start())
            dropped += Dropped.of(text.cut(*tag.span()), MARKUP)
            self._skeleton.append(
                "" if re.match("<[!?]|<script|<style|</(?:body|html)", tag[0], re.IGNORECASE) else tag[0]
            )
            picture = _PICTURE.match(text.plain, *tag.span())
            if picture and stands_for_words(picture["alt"], text.plain, *tag.span(), vocabulary):
                self._texts.append(set_apart(text.cut(*picture.span("alt")), text.plain, *tag.span()))
                self._skeleton.append(f"[{len(self._texts) - 1}]")
            position = tag.end()
        self._add_text(text, position, len(text.plain))

    def _add_text(self, text: Text, start: int, end: int) -> None:
        if start < end:
            self._skeleton.append(
                f"[{len(self._texts)}]" if text.plain[start:end].strip() else f" [{len(self._texts)}]"
            )
            self._texts.append(text.cut(start, end))

    def parts(self, is_page: bool) -> list[Part]:
        from bs4 import BeautifulSoup

        self._is_page = is_page
        return self._blocks(BeautifulSoup("<div>" * (not is_page) + "".join(self._skeleton), "lxml"), frozenset(), 0)

    def _blocks(self, parent: "Tag", styles: frozenset[Style], depth: int) -> list[Part]:
        parts: list[Part] = []
        line: list[Text] = []

        def end_paragraph() -> None:
            parts.extend(Paragraph(text) for text in Text.join(line, "").split(r"\n\s*\n") if text)
            line.clear()

        for piece in self._flow(parent, styles, None, depth):
            if isinstance(piece, Text):
                line.append(piece)
            else:
                end_paragraph()
                parts += piece
        end_paragraph()
        return parts

    def _flow(
        self, parent: "Tag", styles: frozenset[Style], target: str | None, depth: int
    ) -> Iterator[Text | list[Part]]:
        """Inline text as it comes, and finished blocks as lists."""
        from bs4 import Tag

        limits.check_nesting(self._file, depth)
        for child in parent.children:
            if not isinstance(child, Tag):
                for text in self._texts_in(str(child)):
                    yield styled(without_entities(unescape(text, _SPACING, lambda _: " ")), styles, target)
            elif reason := reason_to_skip(child, self._is_page, self._words_in):
                self._dropped += Dropped.of_all(self._texts_in(child.get_text()), reason)
            elif child.name == "br":
                yield self._line_end()
            elif re.fullmatch("h[1-6]|dt", child.name):
                title = _as_text(self._blocks(child, frozenset(), depth + 1), " ")
                yield [Heading(TERM_LEVEL if child.name == "dt" else int(child.name[1]), title)] if title else []
            elif self._is_page and acts_as_heading(child, self._vocabulary):
                blocks = self._blocks(child, styles, depth + 1)
                title = _as_text(blocks, " ")
                names_a_rule = is_name(title.plain) and not title.plain.endswith("?")
                yield [Heading(DISGUISED_LEVEL, title)] if names_a_rule else blocks
            elif child.name in ("ul", "ol"):
                yield self._list(child, styles, depth + 1)
            elif child.name == "table":
                yield self._table(child, styles, depth + 1)
            elif child.name in _BLOCK_TAGS:
                yield self._blocks(child, styles, depth + 1)
            else:
                style = inline_tags.STYLE_TAGS.get(child.name)
                address = str(child.get("href") or "") if child.name == "a" else target
                yield from self._flow(child, styles | {style} if style else styles, address or None, depth + 1)

    def _line_end(self) -> Text:
        if not self._texts:
            return Text()
        anchor = self._texts[0].runs[0]
        return Text((replace(anchor, text="\n", end=anchor.start),))

    def _texts_in(self, skeleton: str) -> list[Text]:
        return [self._texts[int(number)] for number in _NUMBER.findall(skeleton) if int(number) < len(self._texts)]

    def _words_in(self, element: "Tag") -> str:
        return str(Text.join(self._texts_in(element.get_text()), ""))

    def _list(self, element: "Tag", styles: frozenset[Style], depth: int) -> list[Part]:
        if element.find(("h1", "h2", "h3", "h4", "dt")):
            return self._blocks(element, styles, depth)  # only layout
        items = [
            [Paragraph(piece.strip())] * bool(piece.strip()) if isinstance(piece, Text) else piece
            for piece in self._flow(element, styles, None, depth)
        ]
        kept = tuple(blocks for item in items if (blocks := tuple(map(as_block, item))))
        start = str(element.get("start") or "")
        first = (int(start) if start.isdecimal() and len(start) < 9 else 1) if element.name == "ol" else None
        counting: Counting = next((kind for kind in get_args(Counting) if kind == element.get("type")), "1")
        return [ListBlock(kept, first, counting)] if kept else []

    def _table(self, element: "Tag", styles: frozenset[Style], depth: int) -> list[Part]:
        rows = [row.find_all(("td", "th"), recursive=False) for row in element.find_all("tr")]
        caption = element.find("caption")
        if _only_lays_out(element, rows, caption):
            return self._blocks(element, styles, depth)
        cells: list[list[Cell]] = [
            [
                (_as_text(self._blocks(cell, styles, depth + 1), "\n"), cell.get("colspan"), cell.get("rowspan"))
                for cell in row
            ]
            for row in rows
        ]
        table = Table(grid(cells), has_header=any(cell.name == "th" for cell in rows[0][-1:]))
        return [*(self._blocks(caption, styles, depth) if caption else ()), *[table] * bool(table.rows)]


def _as_text(parts: list[Part], between: str) -> Text:
    return Text.join(passages(map(as_block, parts)), between)


def _only_lays_out(table: "Tag", rows: Sequence[Sequence["Tag"]], caption: "Tag | None") -> bool:
    """A table with one column, with headings or tables inside, or with words outside its cells."""
    cells = [cell for row in rows for cell in row]
    if not any(cell.get_text() for cell in cells) or max(map(len, rows)) < 2:
        return True
    has_stray_words = _without_blanks(table) != "".join(map(_without_blanks, (*filter(None, [caption]), *cells)))
    return has_stray_words or bool(table.find(("table", "h1", "h2", "h3", "h4")))


def _without_blanks(element: "Tag") -> str:
    return re.sub(r" \[\d+\]", "", element.get_text())

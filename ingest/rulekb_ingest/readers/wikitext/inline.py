"""Wikitext as styled lines and tables, by mwparserfromhell. List markers stay in the lines."""

import re
from typing import Any

from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.markup import css, inline_tags
from rulekb_ingest.markup.merged_cells import Cell, grid
from rulekb_ingest.markup.pictures import set_apart, stands_for_words
from rulekb_ingest.model.blocks import Paragraph, Table
from rulekb_ingest.model.document import HIDDEN, MARKUP, Dropped, Heading
from rulekb_ingest.model.source import Source
from rulekb_ingest.model.text import Run, Style, Text

from .links import reason_to_drop, shown_span
from .unclosed import REVEAL, hide_unclosed

# The parser leaves quotes, and tags that are not closed, in the text.
_SWITCH = re.compile(rf"\n|'''''|'''|''|__[A-Z]+__|{inline_tags.TAG.pattern}")
_QUOTES: dict[str, set[Style]] = {"''": {"italic"}, "'''": {"bold"}, "'''''": {"bold", "italic"}}
# Tags whose content the page does not show as text, tags that only wrap text, and tags whose content is not markup.
_NOT_TEXT = {"gallery": "picture", "imagemap": "picture", "includeonly": HIDDEN, "indicator": MARKUP}
_NOT_TEXT |= {"templatedata": MARKUP, "templatestyles": MARKUP, "references": MARKUP}
_WRAPPERS = frozenset({"noinclude", "onlyinclude", "poem"})
_VERBATIM = frozenset({"nowiki", "math", "chem", "syntaxhighlight", "source"})
_HTML_HEADING = re.compile("h[1-6]")
_PICTURE_PART = re.compile(r"\| *(?:alt *= *)?(?P<words>(?:\[\[[^\[\]]*\]\]|[^|\[\]])*)")
_PICTURE_OPTION = re.compile(
    r"(?:|thumb(?:nail)?|frame(?:d|less)?|border|left|right|center|none|baseline|middle|top|bottom|sub|super"
    r"|text-\w+|upright[ \d.]*|[\dx]+ ?px|\w+=.*) *"
)

Piece = Text | Table | Paragraph | Heading  # a line, or a finished part


def lines_and_tables(
    source: Source, text: str, start: int, dropped: list[Dropped], vocabulary: Vocabulary
) -> list[Piece]:
    walker = _Walker(source, dropped, vocabulary)
    walker.walk(_parsed(hide_unclosed(source.name, text)), start)
    walker.end_line()
    return walker.pieces


def _parsed(text: str) -> Any:
    import mwparserfromhell

    return mwparserfromhell.parse(text, skip_style_tags=True)


class _Walker:
    """Nodes print as their source, so their lengths give the offsets."""

    def __init__(self, source: Source, dropped: list[Dropped], vocabulary: Vocabulary) -> None:
        self.source, self.dropped, self.vocabulary = source, dropped, vocabulary
        self.pieces: list[Piece] = []
        self.runs: list[Run] = []
        self.styles: frozenset[Style] = frozenset()
        self.target: str | None = None

    def end_line(self) -> None:
        self.pieces.append(Text(tuple(self.runs)))
        self.runs = []

    def walk(self, code: Any, position: int) -> None:
        for node in code.nodes:
            raw = str(node)
            self._node(node, raw, position)
            position += len(raw)

    def _node(self, node: Any, raw: str, start: int) -> None:
        kind, end = type(node).__name__, start + len(raw)
        if kind == "Comment":
            self.dropped.append(Dropped(start, end, "comment"))
        elif kind == "HTMLEntity":
            self.runs.append(Run(node.normalize().replace("\xa0", " "), self.source, start, end, self.styles))
        elif kind == "Wikilink":
            self._link(node, raw, start)
        elif kind == "ExternalLink" and node.title:
            self._inside(node.title, raw, start)
        elif kind == "Heading":
            self._add("=" * node.level, start)
            self.walk(node.title, start + node.level)
            self._add("=" * node.level, end - node.level)
        elif kind == "Tag":
            self._tag(node, raw, start)
        elif kind == "Text":
            self._text(raw, start)
        else:
            self._add(raw, start)  # a template cannot be expanded here, so it stays as typed

    def _add(self, text: str, start: int) -> None:
        if text:
            self.runs.append(
                Run(text.translate(REVEAL), self.source, start, start + len(text), self.styles, self.target)
            )

    def _text(self, raw: str, start: int) -> None:
        position = 0
        for switch in _SWITCH.finditer(raw.translate(REVEAL)):
            name = (switch["name"] or "").lower()
            if name and not inline_tags.is_known(name) and name not in _WRAPPERS:
                continue
            self._add(raw[position : switch.start()], start + position)
            self.dropped.append(Dropped(start + switch.start(), start + switch.end(), MARKUP))
            position = switch.end()
            if switch[0] == "\n":
                self.end_line()
                self.styles -= {"bold", "italic"}
            elif name in inline_tags.BREAK_TAGS or name in inline_tags.CELL_TAGS:
                self.runs.append(Run(" ", self.source, start + position, start + position))
            elif style := inline_tags.STYLE_TAGS.get(name):
                self.styles = self.styles - {style} if switch["closing"] else self.styles | {style}
            else:
                self.styles ^= _QUOTES.get(switch[0], set())
        self._add(raw[position:], start + position)

    def _inside(self, code: Any, raw: str, start: int) -> None:
        """Walk the last part of a node, and drop the markup around it."""
        inner = str(code)
        first = start + raw.rfind(inner, 0, raw.rfind("</") if raw.startswith("<") else len(raw))
        self.dropped += [Dropped(start, first, MARKUP), Dropped(first + len(inner), start + len(raw), MARKUP)]
        self.walk(code, first)

    def _link(self, node: Any, raw: str, start: int) -> None:
        if reason := reason_to_drop(str(node.title), has_label=bool(node.text)):
            self.dropped.append(Dropped(start, start + len(raw), reason))
            if reason == "picture":
                self._description(raw, start)
            return
        title = str(node.title)
        self.target = title.strip().removeprefix(":")
        if node.text and str(node.text).strip():
            self._inside(node.text, raw, start)
        else:
            first, last = shown_span(title, is_piped=node.text is not None)
            self.dropped.append(Dropped(start, start + len("[[") + first, MARKUP))
            self.walk(_parsed(title[first:last]), start + len("[[") + first)
            self.dropped.append(Dropped(start + len("[[") + last, start + len(raw), MARKUP))
        self.target = None

    def _description(self, picture: str, start: int) -> None:
        """The last part of a picture that is no option: its caption or its `alt`."""
        parts = [part for part in _PICTURE_PART.finditer(picture) if not _PICTURE_OPTION.fullmatch(part["words"])]
        place = self.source.text, start, start + len(picture)
        if parts and stands_for_words(parts[-1]["words"], *place, self.vocabulary):
            words = _Walker(self.source, self.dropped, self.vocabulary)
            words.walk(_parsed(parts[-1]["words"]), start + parts[-1].start("words"))
            words.end_line()
            self.runs += set_apart(Text.join(map(_flatten, words.pieces)), *place).runs

    def _tag(self, node: Any, raw: str, start: int) -> None:
        name = str(node.tag).lower()
        if reason := _NOT_TEXT.get(name) or (HIDDEN if _is_hidden(node) else None):
            self.dropped.append(Dropped(start, start + len(raw), reason))
        elif name == "table":
            self.end_line()
            self.pieces += self._table(node, raw, start)
        elif _HTML_HEADING.fullmatch(name):
            self.end_line()
            self.pieces.append(Heading(int(name[1]), self._passage(node, raw, start)))
        elif name == "ref" and not node.contents:
            self.dropped.append(Dropped(start, start + len(raw), MARKUP))
        elif name == "ref":
            # A footnote may hold a ruling, so it stays, in brackets.
            self.runs.append(Run(" (", self.source, start, start))
            self._inside(node.contents, raw, start)
            self.runs.append(Run(")", self.source, start + len(raw), start + len(raw)))
        elif node.wiki_markup or not (inline_tags.is_known(name) or name in _WRAPPERS or name in _VERBATIM):
            self._text(raw, start)
        elif name in _VERBATIM and node.contents:
            first, inner = start + raw.index(">") + 1, str(node.contents)
            self.dropped += [Dropped(start, first, MARKUP), Dropped(first + len(inner), start + len(raw), MARKUP)]
            self._add(inner, first)
        else:
            if name in inline_tags.BREAK_TAGS and (self.runs or name != "div"):
                self.runs.append(Run("\n", self.source, start, start))
            outside = self.styles
            self.styles |= {inline_tags.STYLE_TAGS[name]} if name in inline_tags.STYLE_TAGS else set()
            self.styles = css.styles_under(_declared(node), self.styles)
            if node.contents:
                self._inside(node.contents, raw, start)
            else:
                self.dropped.append(Dropped(start, start + len(raw), MARKUP))
            self.styles = outside

    def _passage(self, node: Any, raw: str, start: int, styles: frozenset[Style] = frozenset()) -> Text:
        """All that a cell or an element holds, or a node that strays between cells."""
        inner = _Walker(self.source, self.dropped, self.vocabulary)
        if _name(node) in ("td", "th", "caption") or _HTML_HEADING.fullmatch(_name(node)):
            inner.styles = css.styles_under(_declared(node), styles)
            inner._inside(node.contents, raw, start)
        else:
            inner._node(node, raw, start)
        inner.end_line()
        return Text.join(map(_flatten, inner.pieces), "\n").strip()

    def _table(self, node: Any, raw: str, start: int) -> list[Piece]:
        rows: list[list[Cell]] = [[]]
        header_rows: set[int] = set()
        captions: list[Piece] = []

        def visit(parent: Any, raw: str, start: int, outside: frozenset[Style]) -> None:
            inner, styles = str(parent.contents), css.styles_under(_declared(parent), outside)
            position = start + raw.rfind(inner)
            self.dropped += [Dropped(start, position, MARKUP), Dropped(position + len(inner), start + len(raw), MARKUP)]
            for child in parent.contents.nodes:
                text, name = str(child), _name(child)
                if _is_hidden(child):
                    self.dropped.append(Dropped(position, position + len(text), HIDDEN))
                elif name in ("tr", "tbody", "thead", "tfoot"):
                    rows.append([])
                    visit(child, text, position, styles)
                elif name == "caption" or (text.startswith("|+") and not any(rows)):
                    caption = self._passage(child, text, position)
                    has_its_mark = name == "td" and not child.attributes
                    captions.append(Paragraph(caption.cut(has_its_mark).strip()))
                else:
                    content = self._passage(child, text, position, styles)
                    if content or name in ("td", "th"):
                        rows[-1].append((content, _attribute(child, "colspan"), _attribute(child, "rowspan")))
                    if name == "th":
                        header_rows.add(sum(map(bool, rows)))
                position += len(text)

        visit(node, raw, start, self.styles & {"struck"})
        table = Table(grid(list(filter(None, rows))), has_header=1 in header_rows)
        return [*filter(_flatten, captions), *[table] * bool(table.rows)]


def _name(node: Any) -> str:
    return str(getattr(node, "tag", "")).lower()


def _declared(node: Any) -> css.Declarations:
    return css.declarations(str(_attribute(node, "style") or ""))


def _is_hidden(node: Any) -> bool:
    """A collapsed box is content that the reader opens."""
    return css.hides(_declared(node)) and not re.search("collaps|NavContent", str(_attribute(node, "class")))


def _attribute(node: Any, name: str) -> object:
    return next(
        (item.value for item in getattr(node, "attributes", ()) if str(item.name).strip().lower() == name), None
    )


def _flatten(piece: Piece) -> Text:
    """A cell holds text only, so a table inside it becomes lines."""
    if isinstance(piece, Table):
        return Text.join((Text.join(row) for row in piece.rows), "\n")
    return piece.strip() if isinstance(piece, Text) else piece.text or Text()

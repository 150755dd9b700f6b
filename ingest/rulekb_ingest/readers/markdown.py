"""Markdown, by markdown-it-py. It gives no offsets for inline text, so each piece is found again in the source."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING
from urllib.parse import unquote

from rulekb_ingest.cutting.request import Request
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.files import limits
from rulekb_ingest.markup import inline_tags
from rulekb_ingest.markup.front_matter import read_front_matter
from rulekb_ingest.markup.pictures import set_apart, stands_for_words
from rulekb_ingest.markup.signs import MARKDOWN_SIGN, prevailing_sign
from rulekb_ingest.model.blocks import Block, ListBlock, Paragraph, Table
from rulekb_ingest.model.document import MARKUP, Document, Dropped, Heading, Part, as_block
from rulekb_ingest.model.source import Source
from rulekb_ingest.model.text import Run, Style, Text

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# Stands in for a line end inside a table cell. Decoding leaves no stand-in in a source.
_CELL_BREAK = "\u2028"
# Stands in for the stars of "2*D6*2", which would become emphasis.
_STAR = "\u2060"
_MULTIPLICATION = re.compile(r"(?<=\d)\*(?=\w)|(?<=\w)\*(?=\d)")
# Converters put the spaces of a bold passage inside its stars, where Markdown then shows the stars.
_LOOSE_BOLD = re.compile(r"(?<![*\\])\*\*(?P<before> *)(?P<words>[^*\n]*?)(?P<after> *)\*\*(?!\*)")
_OPEN_ROW = re.compile(r"^ *\|.*[^|\s] *\n(?:(?! *[|#]).*\n)*?(?! *[|#]).*\| *$", re.MULTILINE)
_LINK_END = re.compile(r"\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\])?|>")
_HEADING_ATTRIBUTES = re.compile(r"\{:? ?#[\w-]+[^{}]*\}$")
# Stand in for the sign of a lone line such as "+ 1 to hit", which would become a bullet.
_SIGNS = {"+": "\u200b", "-": "\ufeff"}
_SIGNED_LINE = re.compile(r"(?<=[^:\n]\n\n)[+-](?= \d+ to [^\W\d_].*+(?!\n\s*[+-] ))")
_RESTORED = str.maketrans({_CELL_BREAK: "\n", _STAR: "*"} | {stand_in: sign for sign, stand_in in _SIGNS.items()})
_STYLES: dict[str, Style] = {"strong": "bold", "em": "italic", "s": "struck"}


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Unjoined text keeps escapes and entities apart; without `reference`, a "[Name]: text" line stays text.
    return (
        MarkdownIt("commonmark", {"maxNesting": 2 * limits.NESTING + 10})
        .enable(["table", "strikethrough"])
        .disable(["text_join", "html_block", "reference"])
    )


def recognises(request: Request) -> bool:
    return prevailing_sign(request.source.text[slice(*request.content)]) is MARKDOWN_SIGN


def read(request: Request) -> Document:
    source, (start, end) = request.source, request.content
    document = request.document_of_content()
    start = read_front_matter(source, start, document)
    # The parser would read a cell that spans lines as several rows.
    repaired = _OPEN_ROW.sub(lambda row: row[0].replace("\n", _CELL_BREAK), source.text[start:end])
    repaired = _LOOSE_BOLD.sub(_tightened, repaired)
    repaired = _MULTIPLICATION.sub(_STAR, repaired)
    repaired = _SIGNED_LINE.sub(lambda sign: _SIGNS[sign[0]], repaired)
    walker = _Walker(source, " " * start + repaired, start, document.dropped, request.vocabulary)
    limits.check_rules(source.name, max(Counter(re.findall(r"(?m)^#{1,6}(?= )", repaired)).values(), default=0))
    tokens = _parser().parse(repaired)
    limits.check_nesting(source.name, max((token.level for token in tokens), default=0))
    document.parts += walker.parts(iter(tokens))
    return document


def _tightened(bold: re.Match[str]) -> str:
    """As long as it was, and with its words where they were."""
    if not bold["words"]:
        return " " * len(bold[0]) if bold["before"] else bold[0]
    is_arithmetic = bold["before"] and bold["after"]
    return bold[0] if is_arithmetic else f"{bold['before']}**{bold['words']}**{bold['after']}"


class _Walker:
    """Follows the tokens and the source side by side."""

    def __init__(self, source: Source, text: str, start: int, dropped: list[Dropped], vocabulary: Vocabulary) -> None:
        self.source, self.text, self.dropped, self.vocabulary = source, text, dropped, vocabulary
        self.line_starts = [start, *(match.end() for match in re.finditer("\n", text)), len(text)]
        self.cursor, self.limit = start, len(text)

    def parts(self, tokens: Iterator["Token"], until: str = "") -> Iterator[Part]:
        for token in tokens:
            if token.type == until:
                return
            self._enter(token)
            if token.type == "heading_open":
                yield Heading(int(token.tag[1]), self._heading(next(tokens)))
            elif token.type == "paragraph_open":
                if text := self._inline(next(tokens)):
                    yield Paragraph(text)
            elif token.type in ("bullet_list_open", "ordered_list_open"):
                yield from self._lists(tokens)
            elif token.type == "table_open":
                yield self._table(tokens)
            elif token.type in ("fence", "code_block"):
                self._skip(token.info.strip())
                lines = [Text(tuple(self._find(line.strip()))) for line in token.content.split("\n")]
                yield from (Paragraph(line) for line in lines if line)

    def _enter(self, token: "Token") -> None:
        if token.map:
            self.cursor = max(self.cursor, self.line_starts[token.map[0]])
            self.limit = self.line_starts[min(token.map[1], len(self.line_starts) - 1)]

    def _heading(self, token: "Token") -> Text:
        text = self._inline(token)
        end = attributes.start() if (attributes := _HEADING_ATTRIBUTES.search(text.plain)) else len(text.plain)
        self.dropped += Dropped.of(text.cut(end), MARKUP)
        return text.cut(0, end).strip()

    def _lists(self, tokens: Iterator["Token"]) -> list[ListBlock]:
        """Markdown would count "1. 3. 6." as 1, 2, 3, but those are results of a die. Only "1. 1. 1." is counted."""
        items: list[tuple[Block, ...]] = []
        typed: list[str] = []
        while (item := next(tokens)).type == "list_item_open":
            self._enter(item)
            self._skip(item.info + item.markup)
            parts = self.parts(tokens, "list_item_close")
            items.append(tuple(as_block(part) for part in parts if isinstance(part, Block) or part.text))
            typed.append(item.info)
        if len(set(typed)) == 1:
            return [ListBlock(tuple(items), int(typed[0]) if typed[0] else None)]
        in_step = [list(run) for _, run in groupby(range(len(items)), key=lambda index: int(typed[index]) - index)]
        return [ListBlock(tuple(items[run[0] : run[-1] + 1]), int(typed[run[0]])) for run in in_step]

    def _table(self, tokens: Iterator["Token"]) -> Table:
        rows: list[list[Text]] = []
        while (token := next(tokens)).type != "table_close":
            if token.type == "tr_open":
                self._enter(token)
                rows.append([])
            elif token.type == "inline":
                rows[-1].append(self._inline(token))
            elif token.type == "tr_close" and re.search(r"[^\W_]", self.text[self.cursor : self.limit]):
                # The parser cuts a row to the header's width.
                surplus = Text.at(self.source, self.cursor, self.limit).split(r"\|")
                rows[-1] += [cell for cell in surplus if re.search(r"[^\W_]", cell.plain)]
        has_header = any(rows[0])
        return Table(tuple(map(tuple, rows[not has_header :])), has_header)

    def _inline(self, token: "Token") -> Text:
        runs: list[Run] = []
        styles: frozenset[Style] = frozenset()
        target = None
        closed = inline_tags.closed_in(token.content)
        for child in token.children or ():
            kind, _, edge = child.type.partition("_")
            tag = inline_tags.TAG.fullmatch(child.content) if kind == "html" else None
            if kind in _STYLES:
                styles = styles | {_STYLES[kind]} if edge == "open" else styles - {_STYLES[kind]}
            elif child.type == "link_open":
                target = unquote(str(child.attrs["href"]))
            elif kind == "link":
                target = None
                if closing := _LINK_END.search(self.text, self.cursor, self.limit):
                    self.dropped.append(Dropped(*closing.span(), MARKUP))
                    self.cursor = closing.end()
            elif kind == "image":
                runs += self._picture().runs
            elif kind in ("softbreak", "hardbreak"):
                runs.append(Run(" " if kind == "softbreak" else "\n", self.source, self.cursor, self.cursor, styles))
            elif tag and inline_tags.is_markup(name := tag["name"].lower(), closed):
                self._skip(child.content)
                if style := inline_tags.STYLE_TAGS.get(name):
                    styles = styles - {style} if tag["closing"] else styles | {style}
                elif name in inline_tags.BREAK_TAGS:
                    runs.append(Run("\n", self.source, self.cursor, self.cursor, styles))
            elif kind == "html" and child.content.startswith("<!--"):
                self._skip(child.content, "comment")
            elif child.type == "text_special":
                if found := self._find(child.markup):
                    runs.append(Run(child.content, self.source, found[0].start, found[-1].end, styles, target))
            elif kind == "code":
                # Its line ends have become spaces, so as a whole it might only be found further on.
                runs += [
                    run
                    for word in re.split("( )", child.content)
                    for run in self._find(word, styles | {"marked"}, target)
                ]
            else:
                runs += self._find(child.content, styles, target)
        return Text(tuple(runs)).strip()

    def _picture(self) -> Text:
        start = self.text.find("![", self.cursor, self.limit)
        closing = _LINK_END.search(self.text, max(start, self.cursor), self.limit)
        if start < 0 or not closing:
            return Text()
        self.cursor = closing.end()
        description = Text.at(self.source, start + 2, closing.start())
        self.dropped.append(Dropped(start, self.cursor, "picture"))
        place = self.text, start, self.cursor
        return (
            set_apart(description, *place) if stands_for_words(description.plain, *place, self.vocabulary) else Text()
        )

    def _skip(self, markup: str, reason: str = MARKUP) -> None:
        self.dropped += [Dropped(run.start, run.end, reason) for run in self._find(markup)]

    def _find(self, content: str, styles: frozenset[Style] = frozenset(), target: str | None = None) -> list[Run]:
        start = self.text.find(content, self.cursor, self.limit)
        if content.isspace() and start != self.cursor:
            start = -1 if len(content) == 1 else start  # it stands for a line end, and must not skip ahead
        if not content or (start < 0 and len(content) == 1):
            return [Run(content, self.source, self.cursor, self.cursor, styles)] if content else []
        if start < 0:
            # The parser took something out of the middle: an indent, or the backslash of a cell's "\|".
            pieces = re.findall(r"\w+|\W", content)
            return [
                run for piece in (pieces if len(pieces) > 1 else content) for run in self._find(piece, styles, target)
            ]
        self.cursor = start + len(content)
        return [Run(content.translate(_RESTORED), self.source, start, self.cursor, styles, target)]

"""Plain lines as blocks: paragraphs, bullets, and tables with tabs or with fused cells."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from rulekb_ingest.evidence.english import PIP, SMALL_WORDS
from rulekb_ingest.model.blocks import Block, Paragraph, Table, nest_items
from rulekb_ingest.model.document import PAGE_NUMBER, RUNNING_HEAD, Dropped
from rulekb_ingest.model.source import Source
from rulekb_ingest.model.text import Text

from .fused_tables import fused_table_length, restore_table
from .page_numbers import page_numbers, running_heads
from .split_words import LineJoiner
from .wrapping import LETTERED_ITEM, continuations

_BULLET = re.compile(
    rf"(?:[•◦▪‣●·](?!{PIP})\s*|\*\s+|[-–]\s+(?!\d+ to )|-(?=[A-Z][a-z])|(?P<number>[1-9]\d?)[.)]\s+)(?=\S)"
)
# A shorter line was ended on purpose.
_SHORTEST_BROKEN_LINE = 30
_LONGEST_ITEM = 12  # lines
_LONE_BULLET = re.compile("[•◦▪‣●]")
# Inside a line, a bullet has an item after it. Any other is a value, as in "Needs Wits •.", or is quoted.
_FLATTENED_BULLET = re.compile(rf"(?<![‘“])(?<!\s['\"])(?<!^['\"]){_LONE_BULLET.pattern}(?=\s*[^\s.,;:)])")
_RATING = re.compile(rf"{PIP} ?{PIP}")


@dataclass(frozen=True, slots=True)
class Line:
    """A line that is not blank, stripped."""

    text: Text
    after_blank: bool
    indent: int = 0
    tabs: int = 0  # in its indent

    @property
    def plain(self) -> str:
        return self.text.plain

    @property
    def is_bullet(self) -> bool:
        return bool(_BULLET.match(self.plain))


def source_lines(source: Source, start: int, end: int, dropped: list[Dropped] | None = None) -> list[Line]:
    """`dropped` gains the page numbers and running heads of text that was copied from printed pages."""
    lines, previous = [], -1
    for match in re.compile(r"\S(?:.*\S)?").finditer(source.text, start, end):
        gap = source.text[max(previous, start) : match.start()]
        after_blank = previous < 0 or gap.count("\n") > 1
        margin = gap.rpartition("\n")[2]
        lines.append(Line(Text.at(source, *match.span()), after_blank, len(margin), margin.count("\t")))
        previous = match.end()
    return _unwrap(lines, [] if dropped is None else dropped)


def split_lines(text: Text) -> list[Line]:
    return [Line(piece, after_blank=False) for piece in text.split("\n") if piece]


def _unwrap(lines: list[Line], dropped: list[Dropped]) -> list[Line]:
    """Rejoin the paragraphs of a file that was wrapped at a fixed width."""
    numbers = page_numbers([line.plain for line in lines])
    heads = running_heads([line.plain for line in lines], numbers)
    breaks = numbers | heads
    kept = [_after_page_break(line) if i - 1 in breaks else line for i, line in enumerate(lines) if i not in breaks]
    plain = [line.plain for line in kept]
    joins = continuations(plain, [line.after_blank or _opens_an_item(kept, i) for i, line in enumerate(kept)])
    dropped += Dropped.of_all((lines[index].text for index in sorted(heads)), RUNNING_HEAD)
    if joins is None:
        return [line for index, line in enumerate(lines) if index not in heads]
    dropped += Dropped.of_all((lines[index].text for index in numbers), PAGE_NUMBER)
    paragraphs: list[list[Line]] = []
    for line, join in zip(kept, joins, strict=True):
        if not join:
            paragraphs.append([])
        paragraphs[-1].append(line)
    joiner = LineJoiner("\n".join(plain))
    return [replace(group[0], text=joiner.join([line.text for line in group])) for group in paragraphs]


def _opens_an_item(lines: list[Line], index: int) -> bool:
    """A figure or a dash may also have been wrapped to a line's start. Then it is alone, in mid-sentence."""
    if not lines[index].is_bullet:
        return False
    above = list(takewhile(lambda line: not line.after_blank, lines[index : max(index - _LONGEST_ITEM, 0) : -1]))
    below = takewhile(lambda line: not line.after_blank, lines[index + 1 : index + _LONGEST_ITEM])
    near = [*lines[max(index - len(above), 0) : index], *below]
    could_be_text = index > 0 and lines[index - 1].plain[-1].isalpha() and lines[index].plain[0] in "-–23456789"
    return not could_be_text or any(line.is_bullet for line in near)


def _after_page_break(line: Line) -> Line:
    """The blank lines around a page's number end no sentence."""
    return replace(line, after_blank=False) if line.plain[0].islower() else line


def table_ranges(lines: list[Line]) -> dict[int, int]:
    """Where tables stand: the index of the first line, and the index after the last."""
    ranges = {}
    index = 0
    while index < len(lines):
        length = _tabbed_length(lines, index) or fused_table_length(_adjacent(lines, index))
        if length:
            ranges[index] = index + length
        index += length or 1
    return ranges


def _adjacent(lines: list[Line], index: int) -> Iterator[str]:
    for position in range(index, len(lines)):
        if lines[position].is_bullet or (position > index and lines[position].after_blank):
            return
        yield lines[position].plain


def _tabbed_length(lines: list[Line], index: int) -> int:
    length = sum(1 for _ in takewhile(lambda line: "\t" in line, _adjacent(lines, index)))
    return length if length > 1 else 0


def blocks_of(lines: list[Line]) -> list[Block]:
    blocks: list[Block] = []
    position = 0
    for start, end in table_ranges(lines).items():
        blocks += _prose_blocks(lines[position:start])
        blocks.append(_table(lines[start:end]))
        position = end
    return blocks + _prose_blocks(lines[position:])


def _table(lines: list[Line]) -> Block:
    if "\t" not in lines[0].plain:
        return restore_table([line.text for line in lines])
    header, *rows = _tabbed_rows(lines)
    # A header over a column of names starts with a tab, which copying often takes away.
    corner = (Text(),) * (len(header) == len(rows[0]) - 1)
    return Table((corner + header, *rows))


def _tabbed_rows(lines: list[Line]) -> Iterator[tuple[Text, ...]]:
    """A short row that is set further in than the others opens with empty cells."""
    rows = [tuple(line.text.split("\t")) for line in lines]
    width, margin = max(map(len, rows)), min(line.tabs for line in lines)
    for line, row in zip(lines, rows, strict=True):
        empty = min(line.tabs - margin, width - len(row))
        yield (Text(),) * empty + row


def _prose_blocks(lines: list[Line]) -> list[Block]:
    pieces: list[Paragraph | tuple[int, int | None, Text]] = []
    for line in lines:
        if line is not lines[-1] and _LONE_BULLET.fullmatch(line.plain):
            continue  # copying from a page put it above its item
        bullet = _BULLET.match(line.plain)
        first, *flattened = _at_flattened_bullets(line.text.cut(bullet.end() if bullet else 0))
        if first and bullet:
            pieces.append((line.indent // 2, int(bullet["number"]) if bullet["number"] else None, first))
        elif first:
            pieces.append(Paragraph(first))
        pieces += [(line.indent // 2, None, item) for item in flattened if item]
    blocks: list[Block] = []
    for _, group in groupby(pieces, key=type):
        alike = list(group)
        blocks += [piece for piece in alike if isinstance(piece, Paragraph)]
        blocks += nest_items([piece for piece in alike if isinstance(piece, tuple)])
    return blocks


def _at_flattened_bullets(text: Text) -> list[Text]:
    """What stands before a list that a scrape ran into one line, and then its items."""
    if not _FLATTENED_BULLET.search(text.plain) or _RATING.search(text.plain):
        return [text.strip()]
    return text.split(_FLATTENED_BULLET.pattern)


def lines_in_tables(lines: list[Line]) -> set[int]:
    return {index for start, end in table_ranges(lines).items() for index in range(start, end)}


def blocks_in(text: Text) -> list[Block]:
    """A cell or a description, whose line ends part its paragraphs."""
    return blocks_of(split_lines(text))


def with_sentences_rejoined(lines: list[Line]) -> list[Line]:
    """Text pasted from a page keeps that page's line ends, in mid-sentence."""
    joined: list[Line] = []
    for line in lines:
        if joined and _goes_on(joined[-1].plain, line):
            joined[-1] = replace(joined[-1], text=Text.join([joined[-1].text, line.text]))
        else:
            joined.append(line)
    return joined


def _goes_on(above: str, line: Line) -> bool:
    if line.is_bullet or "\t" in above or LETTERED_ITEM.match(line.plain) or len(above) < _SHORTEST_BROKEN_LINE:
        return False
    ends_in_a_word = above[-1].isalnum() or above[-1] == ","
    return ends_in_a_word and (line.plain[0].islower() or above.rpartition(" ")[2] in SMALL_WORDS)

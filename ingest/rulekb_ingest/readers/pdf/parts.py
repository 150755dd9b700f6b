"""A book's lines as headings, paragraphs, lists and tables."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby, pairwise, zip_longest

from rulekb_ingest.evidence.english import PIP, is_name
from rulekb_ingest.model.blocks import Block, Paragraph, Table, nest_items
from rulekb_ingest.model.document import RUNNING_HEAD, Aside, Dropped, Heading, Part
from rulekb_ingest.model.text import Text
from rulekb_ingest.text.edits import as_heading
from rulekb_ingest.text.split_words import LineJoiner

from .headings import heading_levels, with_headings_whole
from .layout import Bookmark, Font, PrintedLine
from .paragraphs import Passage, leadings, passages_of
from .ruled_tables import ruled_table, ruled_tables
from .tables import Column, columns_of, rebuilt, tables_and_lines

_ITEM = re.compile(rf"(?:[•◦▪■□‣●○·∙](?!{PIP})|[*–-](?= )|(?P<number>\d{{1,3}})[.)](?= )) *(?=\S)")
_LABEL = re.compile(r"(?:chapter|part|step|appendix) (?:\d+|[ivx]+|[a-z]|one|two|three|four|five)", re.IGNORECASE)
_INDENT_STEP = 0.8  # in font sizes

_Rows = tuple[tuple[Text, ...], ...]


def book_parts(
    lines: list[PrintedLine], body: Font, bookmarks: list[Bookmark], joiner: LineJoiner, dropped: list[Dropped]
) -> list[Part]:
    pieces = list(_passages_and_tables(lines, body, joiner))
    levels = heading_levels([own if isinstance(own, Passage) else None for own in pieces], body, bookmarks)
    parts: list[Part] = []
    items: list[tuple[PrintedLine, int | None, Text]] = []
    tags: list[Part] = []
    for piece, below in zip_longest(pieces, pieces[1:]):
        assert piece
        text = joiner.join(line.text for line in piece.lines) if isinstance(piece, Passage) else Text()
        if isinstance(piece, Passage) and piece not in levels and (mark := _ITEM.match(text.plain)):
            items.append((piece.lines[0], int(mark["number"]) if mark["number"] else None, text.cut(mark.end())))
            continue
        parts += _lists(items)
        items = []
        if isinstance(piece, Passage) and piece in levels:
            _add(parts, Heading(levels[piece], _as_title(text)), dropped)
            parts += tags
            tags = []
        elif (
            isinstance(piece, Passage) and isinstance(below, Passage) and below in levels and _tags(piece, below, body)
        ):
            tags = [Aside("tag", text)]
        elif isinstance(piece, Passage):
            _add(parts, Paragraph(text), dropped)
        else:
            _add(parts, piece, dropped)
    return parts + _lists(items)


def _tags(label: Passage, heading: Passage, body: Font) -> bool:
    """A word or two in small capitals over a heading is that heading's, and does not end the rule above."""
    line = label.lines[0]
    is_small_print = line.size <= body.size and line.font.name != body.name and line.words.isupper()
    is_nearer = heading.space_above * heading.lines[0].size < label.space_above * line.size
    return len(label.lines) == 1 and is_small_print and is_nearer and is_name(line.words)


def _add(parts: list[Part], part: Part, dropped: list[Dropped]) -> None:
    """A heading or a table may have been printed in two pieces."""
    above = parts[-1] if parts else None
    if isinstance(above, Heading) and above.text and (title := _title_under_label(above.text, part)):
        parts[-1] = Heading(above.level, Text.join([above.text, title], ": "))
    elif isinstance(above, Table) and isinstance(part, Table) and _goes_on(part, above):
        rows = _without_header(part.rows, above.rows[0], dropped) if _opens_alike(part, above) else part.rows
        parts[-1] = replace(above, rows=_with_a_parted_row_whole(above.rows, rows))
    else:
        parts.append(part)


def _title_under_label(label: Text, below: Part) -> Text | None:
    """The "Choose a Class" that stands under "Step 1"."""
    if not _LABEL.fullmatch(label.plain) or not isinstance(below, Heading | Paragraph) or not below.text:
        return None
    title = below.text.cut(0, len(below.text.plain.rstrip(".")))
    is_bold = all("bold" in run.styles for run in title.runs)
    return _as_title(title) if isinstance(below, Heading) or (is_bold and is_name(title.plain)) else None


def _goes_on(table: Table, above: Table) -> bool:
    return len(table.rows[0]) == len(above.rows[0]) and (_opens_alike(table, above) or not table.has_header)


def _opens_alike(table: Table, above: Table) -> bool:
    """The rest of a parted row may stand right under the header, as if in its cells."""
    pairs = [(own.plain, header.plain) for own, header in zip(table.rows[0], above.rows[0], strict=True)]
    return pairs[0][0] == pairs[0][1] and all(f"{own} ".startswith(f"{header} ") for own, header in pairs)


def _without_header(rows: _Rows, header: tuple[Text, ...], dropped: list[Dropped]) -> _Rows:
    lengths = {own: len(title.plain) for own, title in zip(rows[0], header, strict=True)}
    dropped += Dropped.of_all((own.cut(0, length) for own, length in lengths.items()), RUNNING_HEAD)
    rest = tuple(own.cut(lengths[own]).strip() for own in rows[0])
    return (rest, *rows[1:]) if any(rest) else rows[1:]


def _with_a_parted_row_whole(above: _Rows, below: _Rows) -> _Rows:
    """A page may end in the middle of a row. Then its rest has no first cell, or goes on in lower case."""
    words = [cell.plain for cell in below[0] if cell] if below else []
    if not words or (below[0][0] and not all(own[0].islower() for own in words)) or all(map(str.isdigit, words)):
        return above + below
    if below[0][0] and above[-1][0].plain[:1].islower():
        return above + below  # as all its rows may
    whole = tuple(Text.join(filter(None, pair)) for pair in zip(above[-1], below[0], strict=True))
    return (*above[:-1], whole, *below[1:])


def _passages_and_tables(lines: list[PrintedLine], body: Font, joiner: LineJoiner) -> Iterator[Passage | Block]:
    leading, ruled = leadings(lines), ruled_tables(lines, body)
    grids = {line: grid for grid, own in ruled.items() for line in own}
    for grid, stretch in groupby(lines, key=grids.get):
        if not grid:
            yield from _in_unruled(list(stretch), leading, body, joiner)
        elif grid in ruled:
            yield ruled_table(grid, ruled.pop(grid), joiner.join)


def _in_unruled(
    lines: list[PrintedLine], leading: Mapping[float, float], body: Font, joiner: LineJoiner
) -> Iterator[Passage | Block]:
    for _, group in groupby(tables_and_lines(lines), key=type):
        alike = list(group)
        columns: list[Column] = []
        for above, table in pairwise([None, *(own for own in alike if isinstance(own, list))]):
            assert table
            is_carried_over = above and (table[0].page, -table[0].y) > (above[-1].page, -above[-1].y)
            columns = columns_of(table, columns if is_carried_over else ())
            yield rebuilt(table, columns, joiner.join)
        yield from with_headings_whole(passages_of([x for x in alike if isinstance(x, PrintedLine)], leading), body)


def _as_title(text: Text) -> Text:
    title = text.cut(len(text.plain) - len(text.plain.lstrip("■□▪●◆❖ ")), len(text.plain.rstrip(": ")))
    return as_heading(title)


def _lists(items: list[tuple[PrintedLine, int | None, Text]]) -> list[Block]:
    """An item is under the one above if it is set further in."""
    nested: list[tuple[int, int | None, Text]] = []
    above: list[PrintedLine] = []
    for line, number, text in items:
        above = [other for other in above if other.shares_a_column_with(line)]
        above = [other for other in above if line.left > other.left + line.size * _INDENT_STEP]
        nested.append((len(above), number, text))
        above.append(line)
    return nest_items(nested)

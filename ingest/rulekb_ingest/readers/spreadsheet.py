"""CSV and TSV, with any separator. The standard csv module gives no places, and takes an inch mark for a quote."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, islice

from .. import limits
from ..columns import choose_columns, usual_columns
from ..document import INTRODUCTION, MARKUP, Document, Dropped
from ..escapes import unescape
from ..prose import is_name
from ..source import Source
from ..text import Text
from .records import NAME_AND_TEXT, Row, add_entry

_SEPARATORS = "\t|;,"
_DOUBLED_QUOTE = re.compile('""')
_ROWS_ABOVE_HEADER = 12
_SAMPLE = 200_000
_SAMPLE_ROWS = 200


def recognises(source: Source) -> bool:
    """By a header with the usual names; or by the file's ending, if its rows agree."""
    if re.search(r"^ *\|? *:?-{2,}:? *\||^\| *:?-:? *\|[ :|-]*$", source.text[:_SAMPLE], re.MULTILINE):
        return False  # a Markdown table
    known, regular, _, _ = _layout(source, {})
    return known >= 2 or (regular and known > 0) or (_has_ending(source) and bool(regular or _headless(source)))


def read(source: Source, columns: Mapping[str, str]) -> Document:
    known, _, separator, header_at = _layout(source, columns)
    headless = None if known or columns else _headless(source)
    separator = headless or separator
    limits.check_pieces(source.name, source.text.count("\n"), "rows")
    limits.check_pieces(source.name, source.text.count(separator) // 10, "rows")
    document = Document()
    rows = _rows(source, separator, len(source.text))
    for title in islice(rows, 0 if headless else header_at):
        document.dropped += [piece for cell in title for piece in Dropped.of(cell, INTRODUCTION)]
    header = [] if headless else next(rows, [])
    names = list(map(str, header))
    sample = list(islice(rows, _SAMPLE_ROWS))
    chosen = NAME_AND_TEXT if headless else choose_columns(source.name, names, sample, columns)
    names_in_capitals = any(
        cell.plain.isupper() for row in sample if sum(map(bool, row)) > 1 for cell in row[chosen["name"][0] :][:1]
    )
    divider: tuple[Text, ...] = ()
    for row in chain([header], sample, rows):
        filled = tuple(filter(None, row))
        if list(map(str, row)) == names:
            document.dropped += [piece for cell in row for piece in Dropped.of(cell, MARKUP)]
        elif not names_in_capitals and _is_divider(row[: chosen["name"][0] + 1], filled):
            divider = filled  # a tag for the rows below
            document.dropped += Dropped.of(filled[0], MARKUP)
        else:
            document.ragged_rows += list(filter(None, row[len(header) or 2 :]))[:1]
            add_entry(document, header, row, chosen, divider)
            limits.check_rules(source.name, len(document.entries))
    return document


def _is_divider(up_to_name: Row, filled: tuple[Text, ...]) -> bool:
    return len(filled) == 1 and any(up_to_name) and filled[0].plain.isupper() and is_name(filled[0].plain)


def _has_ending(source: Source) -> bool:
    return source.name.lower().endswith((".csv", ".tsv"))


def _headless(source: Source) -> str | None:
    """The separator of a file without a header, in which every row is a name and a text."""
    for separator in _SEPARATORS:
        rows = list(islice(_rows(source, separator, _SAMPLE), _ROWS_ABOVE_HEADER))
        if rows and all(len(row) == 2 and is_name(row[0].plain) for row in rows) and not is_name(rows[0][1].plain):
            return separator
    return None


def _layout(source: Source, columns: Mapping[str, str]) -> tuple[int, bool, str, int]:
    """The likeliest: how many key columns the header has, whether rows agree, the separator, the header's row."""
    best = (0, False, 0, ",", 0)
    wanted = {column.casefold() for column in columns.values()}
    for separator in _SEPARATORS:
        rows = [list(map(str, row)) for row in islice(_rows(source, separator, _SAMPLE), 2 * _ROWS_ABOVE_HEADER)]
        for index, header in enumerate(rows[:_ROWS_ABOVE_HEADER]):
            if (
                sum(map(bool, header)) < 2
                or max(map(len, header)) > 60
                or any(cell.endswith(".") for cell in header[-1:])
            ):
                continue
            name = usual_columns(header, "name")
            known = bool(name) + bool(usual_columns(header, "text", name[:1]))
            known += 2 * len(wanted & {cell.casefold() for cell in header})
            below = rows[index + 1 :]
            regular = bool(below) and sum(len(row) == len(header) for row in below) >= len(below) * 0.8
            if (known, regular, sum(map(bool, header))) > best[:3] and (
                known > best[0] or regular > best[1] or separator != best[3]
            ):
                best = (known, regular, sum(map(bool, header)), separator, index)
    return best[0], best[1], best[3], best[4]


def _rows(source: Source, separator: str, end: int) -> Iterator[Row]:
    """Rows that are not empty."""
    mark = re.escape(separator)
    field = re.compile(rf'(?: *"(?P<quoted>(?:[^"]++|"")*+)" *(?={mark}|\n|\Z)|[^{mark}\n]*)(?P<end>{mark}|\n|\Z)')
    row: Row = []
    for match in field.finditer(source.text, 0, end):
        if match["quoted"] is None:
            row.append(Text.at(source, match.start(), match.start("end")).strip())
        else:
            row.append(unescape(Text.at(source, *match.span("quoted")), _DOUBLED_QUOTE, lambda _: '"').strip())
        if match["end"] != separator:
            if any(row):
                yield row
            row = []
        limits.check_pieces(source.name, len(row), "columns")

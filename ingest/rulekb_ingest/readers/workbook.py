"""Excel and OpenDocument workbooks, by python-calamine. Each sheet is read like a CSV file."""

import math
import re
from collections.abc import Iterator
from functools import reduce
from itertools import accumulate, chain, islice, pairwise
from typing import NamedTuple

from rulekb_ingest.evidence.columns import UnclearColumnsError, bearer_columns, usual_columns
from rulekb_ingest.evidence.english import is_name
from rulekb_ingest.files import limits
from rulekb_ingest.files.decoding import tidy
from rulekb_ingest.files.packed import PackedFile
from rulekb_ingest.markup.sheets import ROWS_ABOVE_HEADER, add_sheet
from rulekb_ingest.model.document import HIDDEN, INTRODUCTION, MARKUP, UNNAMED_SHEET, Document, Dropped
from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.source import Source
from rulekb_ingest.model.text import Text

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,7})"[^<>]*(?<!/)>')
_REPEATS = re.compile(rb'number-(?:rows|columns)-repeated="(\d{4,})"[^<>]*(?:value-type|>\s*<[^<>]*value-type)')
_FORMULA_WITHOUT_VALUE = re.compile(rb'<c (?![^<>]*t="str")[^<>]*><f>[^<>]*</f>(?:<v ?/>|<v></v>)?</c>')
_MOST_CELLS = 10 * limits.PIECES


class _Sheet(NamedTuple):
    name: str
    is_hidden: bool
    rows: list[list[str]]


def recognises(file: PackedFile) -> bool:
    return "xl/workbook.xml" in file.members or ("content.xml" in file.members and b"spreadsheet" in _media_type(file))


def _media_type(file: PackedFile) -> bytes:
    return file.member("mimetype") if "mimetype" in file.members else b""


def read(file: PackedFile) -> tuple[Source, Document]:
    sheets = [sheet for sheet in _sheets(file) if sheet.rows]
    if not sheets:
        raise InputError(f"{file.path}: this workbook is empty.")
    lines = [row for sheet in sheets for row in ([sheet.name], *sheet.rows)]
    source, document = Source(file.name, "".join("\t".join(row) + "\n" for row in lines)), Document()
    placed = _placed(lines, source)
    troubles = []
    for sheet in sheets:
        (title,), *rows = islice(placed, len(sheet.rows) + 1)
        document.dropped += Dropped.of(title, MARKUP)
        reason = HIDDEN if sheet.is_hidden else None
        if not reason:
            try:
                _add(document, file, rows, title if len(sheets) > 1 else None)
            except UnclearColumnsError as error:
                troubles.append(error)
                reason = UNNAMED_SHEET
        document.dropped += Dropped.of_all(chain.from_iterable(rows), reason) if reason else []
    if troubles and not document.entries:
        raise troubles[0]
    return source, document


def _add(document: Document, file: PackedFile, rows: list[list[Text]], title: Text | None) -> None:
    columns, vocabulary = file.options.columns, file.vocabulary

    def is_header(row: list[Text]) -> bool:
        names = list(map(str, row))
        is_named = {name.casefold() for name in names} & {column.casefold() for column in columns.values()}
        has_names = usual_columns(names, "name", vocabulary) or bearer_columns(names, vocabulary)
        return sum(map(bool, row)) > 1 and bool(is_named or has_names)

    first = next((index for index, row in enumerate(rows[:ROWS_ABOVE_HEADER]) if is_header(row)), None)
    is_name_and_text = all(len(row) == 2 and is_name(row[0].plain) and not is_name(row[1].plain) for row in rows)
    has_header = first is not None or not is_name_and_text
    above, table = rows[: first or 0], iter(rows[first or 0 :])
    header = next(table) if has_header else []
    add_sheet(document, file.name, header, table, columns, vocabulary, title)
    document.dropped += Dropped.of_all(chain.from_iterable(above), INTRODUCTION)


def _placed(lines: list[list[str]], source: Source) -> Iterator[list[Text]]:
    start = 0
    for line in lines:
        starts = list(accumulate((len(cell) + 1 for cell in line), initial=start))
        yield [Text.at(source, first, following - 1) for first, following in pairwise(starts)]
        start = starts[-1]


def _sheets(file: PackedFile) -> Iterator[_Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    _check_parts(file)
    try:
        with file.path.open("rb") as opened:
            workbook = CalamineWorkbook.from_filelike(opened)
        for about in workbook.sheets_metadata:
            sheet = workbook.get_sheet_by_name(about.name)
            rows = [list(map(_shown, row)) for row in sheet.to_python(skip_empty_area=False)]
            for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
                for row in rows[top + 1 : bottom + 1]:
                    row[left : left + 1] = rows[top][left : left + 1]
            yield _Sheet(tidy(about.name), about.visible != SheetVisibleEnum.Visible, list(filter(any, rows)))
    except CalamineError as error:
        raise InputError(f"{file.path}: this workbook is damaged or locked ({error}). Save it again.") from None


def _check_parts(file: PackedFile) -> None:
    """The library lays each sheet out whole, so one cell in a far corner would fill the memory."""
    unpacked = 0
    for name in (name for name in file.members if name.endswith(".xml")):
        content = file.member(name)
        unpacked += len(content)
        limits.check_size(file.path, unpacked, "unpacked size", limits.XML_BYTES)
        if _FORMULA_WITHOUT_VALUE.search(content):
            raise InputError(
                f"{file.path}: a formula has no value yet. Open the workbook in a spreadsheet, and save it."
            )
        cells = _FILLED_CELL.findall(content)
        last_column = max((letters.rjust(3, b"@") for letters, _ in cells), default=b"")
        width = reduce(lambda count, letter: count * 26 + letter - ord("@"), last_column, 0)
        area = width * max((int(row) for _, row in cells), default=0)
        if max(area, math.prod(map(int, _REPEATS.findall(content)))) > _MOST_CELLS:
            raise InputError(f"{file.path}: a sheet spans more than the limit of {_MOST_CELLS:,} cells.")


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    return tidy(str(value).replace("\r", "")).strip()

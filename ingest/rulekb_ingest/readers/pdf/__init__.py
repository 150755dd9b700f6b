"""PDF: the steps from glyphs to blocks, in order."""

from rulekb_ingest.files.packed import PackedFile
from rulekb_ingest.model.document import Document
from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.source import Source
from rulekb_ingest.text.split_words import LineJoiner

from .file import read_sheets
from .footnotes import move_footnotes
from .furniture import leave_out_contents, leave_out_furniture, number_by_contents
from .layout import body_font
from .order import in_reading_order
from .parts import book_parts
from .transcript import transcribe


def recognises(file: PackedFile) -> bool:
    return file.is_pdf


def read(file: PackedFile) -> tuple[Source, Document]:
    sheets, bookmarks = read_sheets(file.path, file.options, file.progress)
    if not any(sheet.lines for sheet in sheets):
        raise InputError(
            f"{file.path}: this PDF has no text, so it may be a scan. Give it a text layer first, as OCRmyPDF does."
        )
    body = body_font(sheets)
    for sheet, following in zip(sheets, [*sheets[1:], None], strict=True):
        move_footnotes(sheet, following, body)
    leave_out_furniture(sheets, body, file.vocabulary)
    leave_out_contents(sheets)
    number_by_contents(sheets)
    for sheet in sheets:
        sheet.lines = in_reading_order(sheet.lines)
    source, dropped = transcribe(file, sheets, body)
    lines = [line for sheet in sheets for line in sheet.lines]
    parts = book_parts(lines, body, bookmarks, LineJoiner(source.text), dropped)
    return source, Document(parts, dropped, is_whole_book=True)

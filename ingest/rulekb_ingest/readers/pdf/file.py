"""Opens a PDF with pypdfium2, and takes its pages and bookmarks."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from rulekb_ingest.files import limits
from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.options import Options
from rulekb_ingest.model.progress import Progress

from .glyphs import page_lines
from .layout import Bookmark, Sheet, Stroke

# In points.
_THICKEST_STROKE = 2.5
# A page with more is a drawing.
_MOST_PATHS = 2000


def read_sheets(path: Path, options: Options, progress: Progress) -> tuple[list[Sheet], list[Bookmark]]:
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(path)) as pdf:
            wanted = _wanted_pages(path, len(pdf), options)
            sheets, length = [], 0
            for count, index in enumerate(wanted, 1):
                progress(f"reading {path.name}, page {count} of {len(wanted)}")
                sheets.append(_sheet(path, pdf, index, options))
                length += sum(len(line.words) for line in sheets[-1].lines)
                limits.check_size(path, length, "text size")
            return sheets, list(_bookmarks(pdf))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise InputError(f"{path}: this PDF is locked with a password. Save a copy without one.") from None
        raise InputError(f"{path}: this PDF is damaged or cut off. Download or export it again.") from None


def _wanted_pages(path: Path, count: int, options: Options) -> list[int]:
    if any(pages.start > count for pages in options.pages):
        raise InputError(f'{path}: it has {count:,} pages, and "pages" asks for a later one.')
    ranges = options.pages or [range(1, count + 1)]
    wanted = sorted({page - 1 for pages in ranges for page in range(pages.start, min(pages.stop, count + 1))})
    if len(wanted) > limits.PAGES:
        raise InputError(f'{path}: it is over the limit of {limits.PAGES:,} pages. Choose some with "pages".')
    return wanted


def _sheet(path: Path, pdf: Any, index: int, options: Options) -> Sheet:
    from pypdfium2 import raw

    with closing(pdf[index]) as page, closing(page.get_textpage()) as text_page:
        if text_page.count_chars() > limits.PAGE_CHARACTERS:
            raise InputError(f"{path}: page {index + 1} is over the limit of {limits.PAGE_CHARACTERS:,} characters.")
        top = page.get_bbox()[3]
        lines = page_lines(text_page, index, top, sorted(_strokes(page, top)), options.symbols)
        has_pictures = not lines and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
        return Sheet(index, page.get_height(), lines, pdf.get_page_label(index), has_pictures)


def _strokes(page: Any, top: float) -> Iterator[Stroke]:
    from pypdfium2 import raw

    for drawn in islice(page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1), _MOST_PATHS):
        left, bottom, right, upper = drawn.get_bounds()
        if upper - bottom < min(_THICKEST_STROKE, right - left):
            yield Stroke(top - (upper + bottom) / 2, left, right)


def _bookmarks(pdf: Any) -> Iterator[Bookmark]:
    for bookmark in islice(pdf.get_toc(), limits.RULES):
        target = bookmark.get_dest()
        if target and (page := target.get_index()) is not None:
            yield Bookmark(bookmark.level + 1, bookmark.get_title(), page)

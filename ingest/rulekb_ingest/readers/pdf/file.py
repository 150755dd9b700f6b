"""Opens a PDF with pypdfium2, and takes its pages and bookmarks."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from rulekb_ingest.files import limits
from rulekb_ingest.files.cores import results_of
from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.options import Options
from rulekb_ingest.model.picture import EMBEDDED
from rulekb_ingest.model.progress import Progress

from .annotations import merged_into_page
from .figures import figures_of, glyphs_of
from .glyphs import Edges, PageText
from .ink import Ink
from .layout import Bookmark, Sheet
from .linework import linework_of

# Enough to be worth opening the file again, and few enough for progress to show.
_PAGES_A_BATCH = 10


def read_sheets(path: Path, options: Options, progress: Progress) -> tuple[list[Sheet], list[Bookmark]]:
    with opened(path) as pdf:
        wanted, bookmarks = _wanted_pages(path, len(pdf), options), list(_bookmarks(pdf))
    batches = [wanted[start : start + _PAGES_A_BATCH] for start in range(0, len(wanted), _PAGES_A_BATCH)]
    sheets: list[Sheet] = []
    length = 0
    with closing(results_of(partial(_sheets, path, options), batches)) as results:
        for batch in results:
            sheets += batch
            progress(f"reading {path.name}, page {len(sheets)} of {len(wanted)}")
            length += sum(len(line.words) for sheet in batch for line in sheet.lines)
            limits.check_size(path, length, "text size")
    return sheets, bookmarks


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(path)) as pdf:
            yield pdf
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


def _sheets(path: Path, options: Options, indexes: list[int]) -> list[Sheet]:
    """It opens the file itself, since it may run in a process of its own."""
    with opened(path) as pdf:
        seen: set[tuple[str, Edges]] = set()
        return [_sheet(path, pdf, index, options, seen) for index in indexes]


def _sheet(path: Path, pdf: Any, index: int, options: Options, seen: set[tuple[str, Edges]]) -> Sheet:
    typed_in = merged_into_page(pdf, index)
    with closing(pdf[index]) as page, ExitStack() as stack:
        text_page = stack.enter_context(closing(page.get_textpage()))
        if text_page.count_chars() > limits.PAGE_CHARACTERS:
            raise InputError(f"{path}: page {index + 1} is over the limit of {limits.PAGE_CHARACTERS:,} characters.")
        edges, height, rotation = page.get_bbox(), page.get_height(), page.get_rotation()
        figures = list(figures_of(page, text_page, seen))
        strokes, dots, grids = linework_of(page)
        text, ink = PageText(index, edges, strokes, options.symbols, typed_in, dots, grids), Ink(page)
        unseen = ink.unseen(text_page)
        hidden = text.lines(text_page, set(range(text_page.count_chars())) - unseen) if unseen else []
        if unseen:
            ink.uncover(text_page, unseen)
            page.set_rotation(rotation)
            text_page = stack.enter_context(closing(page.get_textpage()))
            page.set_rotation(0)
            unseen = ink.unseen(text_page)
        lines = text.lines(text_page, unseen, hidden)
        has_only_pictures = not lines and any(own.identity.startswith(EMBEDDED) for own in figures)
        left = None if rotation else edges[0]
        glyphs, label = glyphs_of(page, text_page, lines, unseen), pdf.get_page_label(index)
        return Sheet(index, height, lines, label, has_only_pictures, hidden, figures, left, glyphs, ink.is_a_scan)


def _bookmarks(pdf: Any) -> Iterator[Bookmark]:
    for bookmark in islice(pdf.get_toc(), limits.RULES):
        target = bookmark.get_dest()
        if target and (page := target.get_index()) is not None:
            yield Bookmark(bookmark.level + 1, bookmark.get_title(), page)

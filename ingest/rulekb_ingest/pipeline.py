"""From a source to its entries: the steps, in order."""

from collections.abc import Mapping

from .cutting.accounting import account
from .cutting.book.rules import cut_book
from .cutting.entries import cut_entries
from .cutting.glossary import with_glossaries
from .cutting.numbered_headings import without_numbering
from .cutting.request import Request
from .cutting.two_part_names import with_two_part_names
from .evidence.vocabulary import DEFAULT_VOCABULARY, Vocabulary
from .files import limits
from .model.document import Document, Dropped
from .model.entry import Entry
from .model.reading import Reading
from .model.source import Source
from .readers import FORMATS, detect_format


def read_source(
    source: Source,
    format: str | None = None,
    level: int | None = None,
    columns: Mapping[str, str] | None = None,
    vocabulary: Vocabulary = DEFAULT_VOCABULARY,
) -> Reading:
    """`format`, `level` (the rules' heading level) and `columns` override detection."""
    request = Request(source, vocabulary, columns or {})
    format = format or detect_format(request)
    document = FORMATS[format].read(request)
    as_book = None if level or document.level else cut_book(document, vocabulary)
    entries, left_out = as_book or _cut_by_headings(document, level, vocabulary)
    entries += document.entries
    limits.check_rules(source.name, len(entries))
    dropped = account(source, entries, document.dropped + left_out)
    return Reading(source, format, tuple(entries), dropped, document.catalogue, tuple(document.ragged_rows))


def _cut_by_headings(
    document: Document, level: int | None, vocabulary: Vocabulary
) -> tuple[list[Entry], list[Dropped]]:
    headed = with_glossaries(document, vocabulary) if document.parts and not level else document
    entries, unused = cut_entries(headed, level, vocabulary)
    entries, numbering = without_numbering(with_two_part_names(entries, vocabulary))
    return entries, headed.dropped[len(document.dropped) :] + unused + numbering

"""From a source to its entries: the steps, in order."""

from collections.abc import Mapping

from .cutting.accounting import account
from .cutting.entries import cut_entries
from .cutting.glossary import with_glossaries
from .cutting.numbering import without_numbering
from .cutting.request import Request
from .cutting.two_part_names import with_two_part_names
from .evidence.vocabulary import DEFAULT_VOCABULARY, Vocabulary
from .files import limits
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
    if document.parts and not level:
        document = with_glossaries(document, vocabulary)
    entries, unused = cut_entries(document, level, vocabulary)
    entries = with_two_part_names(entries, vocabulary)
    entries, numbering = without_numbering(entries)
    entries += document.entries
    limits.check_rules(source.name, len(entries))
    dropped = account(source, entries, document.dropped + unused + numbering)
    return Reading(source, format, tuple(entries), dropped, document.catalogue, tuple(document.ragged_rows))

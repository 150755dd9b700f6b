"""What a file says: decode it, read its syntax, cut it into entries, and account for the rest.

This package is rulekb's first stage. The public API is in `rulekb`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from . import limits
from .accounting import account
from .chrome import content_range
from .document import CHROME, Document, Dropped
from .entry import Entry, Use
from .glossary import with_glossaries
from .headings import with_two_part_names, without_numbering
from .readers import STRUCTURED_READERS, TEXT_READERS, detect_structured, detect_text
from .segment import segment
from .source import Source
from .text import Text


@dataclass(frozen=True)
class Reading:
    source: Source
    format: str
    entries: tuple[Entry, ...]
    dropped: tuple[Dropped, ...]
    uses: tuple[Use, ...] = ()
    books: Mapping[str, str] = field(default_factory=dict)
    ragged_rows: tuple[Text, ...] = ()


def read(
    source: Source, format: str | None = None, level: int | None = None, columns: Mapping[str, str] | None = None
) -> Reading:
    """Read one source. `format`, `level` (the rules' heading level) and `columns` override detection."""
    format, document = _parse(source, format, columns or {})
    if document.parts and not level:
        document = with_glossaries(document)
    entries, unused = segment(document, level)
    entries, numbering = without_numbering(with_two_part_names(entries))
    entries += document.entries
    limits.check_rules(source.name, len(entries))
    dropped = account(source, entries, document.dropped + unused + numbering, document.rest)
    return Reading(
        source, format, tuple(entries), dropped, tuple(document.uses), document.books, tuple(document.ragged_rows)
    )


def _parse(source: Source, format: str | None, columns: Mapping[str, str]) -> tuple[str, Document]:
    format = format or detect_structured(source) or ("csv" if columns else "")
    if format in STRUCTURED_READERS:
        return format, STRUCTURED_READERS[format](source, columns)
    limits.check_pieces(source.name, source.text.count("\n") + source.text.count("•"), "lines")
    start, end = content_range(source)
    format = format or detect_text(source, start, end)
    document = TEXT_READERS[format](source, start, end)
    document.dropped += [Dropped(0, start, CHROME), Dropped(end, len(source.text), CHROME)]
    return format, document

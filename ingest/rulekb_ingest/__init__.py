"""What a file says: decode it, read its syntax, cut it into entries, and account for the rest.

This package is rulekb's first stage. The public API is in `rulekb`.
"""

from dataclasses import dataclass

from .accounting import account
from .chrome import content_range
from .document import CHROME, Dropped
from .entry import Entry
from .glossary import expand_glossary, is_glossary
from .readers import READERS, detect_format
from .segment import segment
from .source import Source


@dataclass(frozen=True)
class Reading:
    source: Source
    format: str
    entries: tuple[Entry, ...]
    dropped: tuple[Dropped, ...]


def read(source: Source, format: str | None = None, level: int | None = None) -> Reading:
    """Read one source. `format` and `level` (the rules' heading level) override detection."""
    start, end = content_range(source)
    format = format or detect_format(source, start, end)
    document = READERS[format](source, start, end)
    if level is None and document.level is None and is_glossary(document.parts):
        document = expand_glossary(document)
    entries, unused = segment(document, level)
    chrome = [Dropped(0, start, CHROME), Dropped(end, len(source.text), CHROME)]
    return Reading(source, format, tuple(entries), account(source, entries, chrome + document.dropped + unused))

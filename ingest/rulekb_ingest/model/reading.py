"""All that one file yields."""

from dataclasses import dataclass

from .catalogue import Catalogue
from .document import Dropped
from .entry import Entry
from .source import Source
from .text import Text

NOTE = "note"  # the format of a Markdown file that is one rule


@dataclass(frozen=True)
class Reading:
    source: Source
    format: str
    entries: tuple[Entry, ...]
    dropped: tuple[Dropped, ...]
    catalogue: Catalogue | None = None
    ragged_rows: tuple[Text, ...] = ()

"""All that one file yields."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .document import Dropped
from .entry import Entry, Use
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

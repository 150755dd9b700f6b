"""What a reader is handed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.files import limits
from rulekb_ingest.model.document import CHROME, Document, Dropped
from rulekb_ingest.model.source import Source

from .chrome import content_lines, content_range
from .lines import Line


@dataclass(frozen=True)
class Request:
    source: Source
    vocabulary: Vocabulary
    columns: Mapping[str, str] = field(default_factory=dict)  # the headings that the project names, by role
    has_chrome: bool = True  # False for a file that is known not to be a scrape

    @cached_property
    def content(self) -> tuple[int, int]:
        """The offsets between a scraped page's menus and its footer."""
        text = self.source.text
        limits.check_pieces(self.source.name, text.count("\n") + text.count("•"), "lines")
        return content_range(self.source, self.vocabulary) if self.has_chrome else (0, len(text))

    def document_of_content(self, level: int | None = None) -> Document:
        """An empty document that has left out the chrome."""
        start, end = self.content
        return Document(dropped=[Dropped(0, start, CHROME), Dropped(end, len(self.source.text), CHROME)], level=level)

    def lines(self, dropped: list[Dropped] | None = None) -> list[Line]:
        """The content as plain lines. `dropped` gains the links that were strewn between them."""
        lines, strewn = self._lines
        if dropped is not None:
            dropped += strewn
        return list(lines)

    @cached_property
    def _lines(self) -> tuple[list[Line], list[Dropped]]:
        strewn: list[Dropped] = []
        return content_lines(self.source, *self.content, strewn, self.vocabulary), strewn

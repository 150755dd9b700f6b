"""What the reader of a format that is no plain text is handed."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.options import Options
from rulekb_ingest.model.progress import Progress

from . import limits
from .archives import ZIP_SIGN, opened_archive, unpacked
from .opening import read_bytes

_OPENING = 1024


@dataclass(frozen=True)
class PackedFile:
    path: Path
    name: str  # what pages and findings call it
    options: Options
    vocabulary: Vocabulary
    progress: Progress

    @cached_property
    def opening(self) -> bytes:
        opening = read_bytes(self.path, _OPENING)
        limits.check_size(self.path, self.path.stat().st_size, limit=limits.PACKED_BYTES)
        return opening

    @property
    def is_pdf(self) -> bool:
        return self.opening.lstrip().startswith(b"%PDF-")

    @cached_property
    def members(self) -> dict[str, int]:
        """Each with its checksum. Empty unless it is a zip archive."""
        if not self.opening.startswith(ZIP_SIGN):
            return {}
        with opened_archive(self.path, self.path) as archive:
            return {member.filename: member.CRC for member in archive.infolist()}

    def member(self, name: str) -> bytes:
        with opened_archive(self.path, self.path) as archive:
            return unpacked(self.path, archive, name, limits.XML_BYTES)

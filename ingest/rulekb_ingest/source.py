"""A file's bytes as text, and places in it."""

import codecs
import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from .errors import InputError, did_you_mean

# UTF-32 comes first, since its little-endian mark starts with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_SIGNATURES = (
    (b"%PDF-", "a PDF file. Get its text with `pdftotext`, or copy it into a text file"),
    (b"PK\x03\x04", "a Word file or another zip archive. Save it as plain text, or unpack it"),
    (b"\xd0\xcf\x11\xe0", "an old Word or Excel file. Save it as plain text"),
    (b"{\\rtf", "a rich-text (RTF) file. Save it as plain text"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
# Random bytes hold about one control character in ten; text holds next to none.
_BINARY_SHARE = 0.02
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad]")
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\x0b\x0c\x1c-\x1f\x85\u2028\u2029]")


@dataclass(frozen=True, order=True)
class Place:
    """Where something stands in a file. Lines and columns count from 1."""

    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True, eq=False)
class Source:
    """A decoded file. Every offset in rulekb points into `text`."""

    name: str
    text: str = field(repr=False)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        return Place(self.name, line, offset - self._line_starts[line - 1] + 1)


def open_source(path: Path, name: str) -> Source:
    """Read a rule text. `name` is what pages and findings call the file."""
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path}: the file is empty.")
    return Source(name, text)


def read_text(path: Path) -> str:
    """A text file's content, the same however it was saved."""
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        beside = sorted(other.name for other in path.parent.iterdir()) if path.parent.is_dir() else []
        raise InputError(f"{path}: no such file.{did_you_mean(path.name, beside)}") from None
    except OSError as error:
        cause = "it is a folder, not a file" if path.is_dir() else f"it cannot be read ({error.strerror})"
        raise InputError(f"{path}: {cause}.") from None
    for signature, what in _SIGNATURES:
        if data.startswith(signature):
            raise InputError(f"{path}: this is {what}.")
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError:
        text = None
    if text is None or "\x00" in text or len(_CONTROL.findall(text)) > len(text) * _BINARY_SHARE:
        raise InputError(f"{path}: this is a binary file, not text in UTF-8, UTF-16 or Windows-1252.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text)))


def encoding_of(data: bytes) -> str:
    """By byte-order mark, then strict UTF-8, then Windows-1252. Statistical detectors misread short texts."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    # Latin text in UTF-16 has a zero in every other byte.
    for encoding, high_bytes in (("utf-16-le", data[1::2]), ("utf-16-be", data[0::2])):
        if high_bytes.count(0) > len(high_bytes) * 0.8:
            return encoding
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"

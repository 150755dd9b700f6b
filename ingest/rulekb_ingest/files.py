"""A file's bytes as text, however it was saved."""

import codecs
import os
import re
import unicodedata
from io import BytesIO
from pathlib import Path

from . import limits
from .errors import InputError, did_you_mean
from .source import Source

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
    (b"\xd0\xcf\x11\xe0", "an old Word or Excel file. Save it as plain text, HTML or CSV"),
    (b"{\\rtf", "a rich-text (RTF) file. Save it as plain text or HTML"),
)
_ARCHIVES = (
    ("word/", "a Word file. Save it as plain text or HTML, or get its text with `pandoc -t gfm`"),
    ("xl/", "an Excel file. Save it as CSV"),
    ("content.xml", "an OpenDocument file. Save it as plain text, HTML or CSV"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
# Random bytes hold about one control character in ten; text holds next to none.
_BINARY_SHARE = 0.03
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad]")
# No layout needs more, and patterns that skip spaces would take the square of their number.
_ENDLESS_SPACES = re.compile(r"(?<! )( {250}) +")
# Data pasted from a chat or a forum comes inside one code fence.
_FENCED = re.compile(r"(?P<above>\s*+)```\w*(?P<content>\n(?:[^`]++|`(?!``))*+)```\s*")
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\x0b\x0c\x1c-\x1f\x85\u2028\u2029]")


def open_source(path: Path, name: str) -> Source:
    """Read a rule text. `name` is what pages and findings call the file."""
    text = read_text(path)
    if fenced := _FENCED.fullmatch(text):
        text = fenced["above"] + fenced["content"]
    if not text.strip():
        raise InputError(f"{path}: the file is empty.")
    return Source(from_disk(name), text)


def read_text(path: Path, any_size: bool = False) -> str:
    data = _read_bytes(path, any_size)
    if data.startswith(b"PK\x03\x04"):
        data = _unzip(path, data)
    for signature, what in _SIGNATURES:
        if data.startswith(signature):
            raise InputError(f"{path}: this is {what}.")
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError:
        text = "\x00"
    if "\x00" in text or _CONTROL.subn("", text)[1] > len(text) * _BINARY_SHARE:
        raise InputError(f"{path}: this is a binary file, not text in UTF-8, UTF-16 or Windows-1252.")
    return _ENDLESS_SPACES.sub(r"\1", tidy(text.replace("\r\n", "\n").replace("\r", "\n")))


def tidy(text: str) -> str:
    """One way to write what looks the same: plain spaces, composed accents, nothing invisible."""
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


def to_disk(name: str) -> str:
    """File names are UTF-8 whatever the locale claims."""
    return os.fsdecode(name.encode(errors="surrogateescape")) if os.name == "posix" else name


def from_disk(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="surrogateescape").decode(errors="replace"))


def _read_bytes(path: Path, any_size: bool) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(-1 if any_size else limits.FILE_BYTES + 1)
    except FileNotFoundError:
        beside = sorted(other.name for other in path.parent.iterdir()) if path.parent.is_dir() else []
        raise InputError(f"{path}: no such file.{did_you_mean(path.name, beside)}") from None
    except OSError as error:
        cause = "it is a folder, not a file" if os.path.isdir(path) else f"it cannot be read ({error.strerror})"  # noqa: PTH112
        raise InputError(f"{path}: {cause}.") from None
    if not any_size:
        limits.check_size(path, len(data))
    return data


def _unzip(path: Path, data: bytes) -> bytes:
    """BattleScribe zips each file by itself. The sizes that an archive states are not trusted."""
    import zipfile
    import zlib

    try:
        archive = zipfile.ZipFile(BytesIO(data))
        members = [item for item in archive.infolist() if not item.is_dir() and "__MACOSX" not in item.filename]
        for start, what in _ARCHIVES:
            if any(item.filename.startswith(start) for item in members):
                raise InputError(f"{path}: this is {what}.")
        if len(members) != 1:
            raise InputError(f"{path}: this zip archive holds {len(members)} files, not one. Unpack it.")
        if members[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{path}: this zip archive is packed in an unusual way. Unpack it.")
        with archive.open(members[0]) as member:
            unpacked = member.read(limits.FILE_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise InputError(
            f"{path}: this zip archive is damaged or locked ({error}). If it is a Word file, save it as plain text."
        ) from None
    limits.check_size(path, len(unpacked), "unpacked size")
    return unpacked

"""Bytes as text, however they were saved."""

import re
import unicodedata

from charset_normalizer import from_bytes
from charset_normalizer.constant import IANA_SUPPORTED
from charset_normalizer.utils import any_specified_encoding, iana_name

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
# Random bytes hold about one control character in ten; text holds next to none.
_BINARY_SHARE = 0.03
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\u00ad]")
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\x0b\x0c\x1c-\x1f\x85\u2028\u2029]")
_UNICODE = ("utf_8", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be")
_WITH_MARK = ("utf_16", "utf_32")
_WESTERN = "cp1252"
# Browsers read a page that declares one of these, and is not in Unicode, as Windows-1252.
_MEANS_WESTERN = (None, "ascii", "latin_1", *_UNICODE, *_WITH_MARK)


def decode(data: bytes, encoding: str | None = None) -> str | None:
    """None if these bytes are no text. `encoding` is the project's word on it, which outranks the file's own."""
    declared = any_specified_encoding(data) if data.lstrip().startswith(b"<") else None
    other = encoding or (declared if declared not in _MEANS_WESTERN else None) or _WESTERN
    # Left to guess among all encodings, the library misreads short files.
    allowed = [*_UNICODE, *_WITH_MARK, iana_name(other)]
    match = from_bytes(data, cp_isolation=allowed, threshold=1, preemptive_behaviour=False).best()
    return None if match is None or _is_binary(str(match)) else str(match)


def is_known_encoding(name: str) -> bool:
    return iana_name(name, strict=False) in IANA_SUPPORTED


def encoding_of(data: bytes) -> str:
    """The encoding in which more text can be added to these bytes."""
    text = decode(data) or ""
    return next((name for name in (*_UNICODE, _WESTERN) if data.endswith(text.encode(name, "replace"))), "utf_8")


def _is_binary(text: str) -> bool:
    return "\x00" in text or _CONTROL.subn("", text)[1] > len(text) * _BINARY_SHARE


def tidy(text: str) -> str:
    """One way to write what looks the same: plain spaces, composed accents, nothing invisible."""
    return unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text)))

"""Bytes as text, however they were saved."""

import math
import re
import unicodedata

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
# Random bytes hold about one control character in ten; text holds next to none.
_BINARY_SHARE = 0.03
_INVISIBLE = "\u200b\u2060\ufeff\u00ad"
_ODD_SPACES = "\u00a0\u202f\x0b\x0c\x1c\x1d\x1e\x1f\x85\u2028\u2029" + "".join(map(chr, range(0x2000, 0x200B)))
_PLAIN = dict.fromkeys(_INVISIBLE, "") | dict.fromkeys(_ODD_SPACES, " ")
_SAMPLE = 100_000  # characters
_MARKED = ("utf_16", "utf_32")  # the library takes these only after a byte-order mark
_UNMARKED = ("utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be")
_WESTERN = "cp1252"
# UTF-16 has a zero byte for every space and line end. A stray one in other text must not make it pass for that.
_WIDE_SHARE = 0.02


def decode(data: bytes) -> str | None:
    """None if these bytes are no text. Left to guess among all encodings, the library misreads short files."""
    from charset_normalizer import from_bytes

    is_wide = data.count(b"\0") > len(data) * _WIDE_SHARE
    allowed = _UNMARKED if is_wide else ("ascii", "utf_8", _declared_charset(data) or _WESTERN)
    matches = from_bytes(data, cp_isolation=[*_MARKED, *allowed], threshold=math.inf, preemptive_behaviour=False)
    # Bytes are valid UTF-8 by design, never by chance, so it wins whatever a page declares.
    match = next((match for match in matches if "utf_8" in match.could_be_from_charset), None) or matches.best()
    return None if match is None or _is_binary(str(match)) else str(match)


def _declared_charset(data: bytes) -> str | None:
    """A page's or an XML file's own word, read as browsers read it: "gb2312" means GBK."""
    if not data.lstrip().startswith(b"<"):
        return None
    import webencodings
    from bs4.dammit import EncodingDetector

    declared = webencodings.lookup(EncodingDetector.find_declared_encoding(data, is_html=True) or "")
    return declared.codec_info.name if declared and not declared.name.startswith("utf") else None


def is_known_encoding(name: str) -> bool:
    try:
        b" ".decode(name, "ignore")
    except (LookupError, ValueError):
        return False
    return True


def encoding_of(data: bytes) -> str:
    """The encoding in which more text can be added to these bytes, which may start with a byte-order mark."""
    text = decode(data) or ""
    encodings = ("utf_8", *_UNMARKED, _WESTERN)
    fitting = (name for name in encodings for mark in ("", "\ufeff") if (mark + text).encode(name, "replace") == data)
    return next(fitting, "utf_8")


def _is_binary(text: str) -> bool:
    sample = text[:_SAMPLE]
    return "\x00" in text or len(_CONTROL.findall(sample)) > len(sample) * _BINARY_SHARE


def tidy(text: str) -> str:
    """One way to write what looks the same: plain spaces, composed accents, nothing invisible."""
    for odd, plain in _PLAIN.items():  # many times quicker than a pattern, on a file of megabytes
        text = text.replace(odd, plain)
    return unicodedata.normalize("NFC", text)

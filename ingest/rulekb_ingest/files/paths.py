"""File names, which are UTF-8 whatever the locale claims; and whether a file has changed."""

import hashlib
import os
import unicodedata
from contextlib import suppress
from pathlib import Path

from . import limits


def to_disk(name: str) -> str:
    return os.fsdecode(name.encode(errors="surrogateescape")) if os.name == "posix" else name


def from_disk(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="surrogateescape").decode(errors="replace"))


def file_state(path: Path) -> tuple[int, ...] | None:
    """It differs after every save, also one that replaces the file and keeps its date."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def file_digest(path: Path) -> str | None:
    """None unless it is a plain file that can be read. One that is over every limit has an empty one."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                is_too_large = path.stat().st_size > limits.PACKED_BYTES
                return "" if is_too_large else hashlib.file_digest(file, "sha256").hexdigest()
    return None

"""File names, which are UTF-8 whatever the locale claims; and whether a file has changed."""

import os
import unicodedata
from pathlib import Path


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

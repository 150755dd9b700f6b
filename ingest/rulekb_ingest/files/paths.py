"""File names, which are UTF-8 whatever the locale claims."""

import os
import unicodedata


def to_disk(name: str) -> str:
    return os.fsdecode(name.encode(errors="surrogateescape")) if os.name == "posix" else name


def from_disk(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="surrogateescape").decode(errors="replace"))

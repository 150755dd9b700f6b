"""Writes a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rulekb_ingest.model.errors import InputError


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns the system's refusal into a message that names the path."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: it cannot be written ({error.strerror}).") from None


def write_file(path: Path, content: bytes) -> None:
    """A file that is there keeps its permissions, and a link keeps pointing at it."""
    with writing(path):
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # a device or a pipe cannot be replaced
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        target = path.resolve()
        temporary = target.with_name(f".{target.name}.{os.getpid()}")
        try:
            with temporary.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)

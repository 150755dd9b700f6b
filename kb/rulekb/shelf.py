"""The cache's folder on disk: bytes under a key. Whatever goes wrong with it costs only time."""

import os
import sys
import tempfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import platformdirs

MOST_BYTES = 1_000_000_000  # before a run adds its own
_CHECKSUM = 4  # bytes


class Shelf:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @classmethod
    def of_the_user(cls, outside: Iterable[Path]) -> "Shelf | None":
        """Loading a pickle runs code. So none lies where another user can write, or a pull request: `outside`."""
        with suppress(OSError, RuntimeError):
            folder = (platformdirs.user_cache_path("rulekb", appauthor=False) / "results").resolve()
            if not any(map(folder.is_relative_to, outside)):
                folder.mkdir(0o700, parents=True, exist_ok=True)
                status = folder.stat()
                if sys.platform == "win32" or (status.st_uid == os.getuid() and not status.st_mode & 0o022):
                    return cls(folder)
        return None

    def get(self, key: str) -> memoryview | None:
        with suppress(OSError):
            stored = memoryview((self._folder / key).read_bytes())
            if stored[:_CHECKSUM] == _checksum(key, stored[_CHECKSUM:]):
                with suppress(OSError):
                    os.utime(self._folder / key)
                return stored[_CHECKSUM:]
        return None

    def put(self, key: str, data: bytes) -> None:
        if len(data) < MOST_BYTES:
            with suppress(OSError), tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
                file.writelines((_checksum(key, data), data))
                file.close()
                Path(file.name).replace(self._folder / key)

    def trim(self) -> None:
        """Deletes the files that were used longest ago, also those that a killed run left half written."""
        files, size = [], 0
        with suppress(OSError):
            for path in self._folder.iterdir():
                with suppress(OSError):  # another run may have deleted it
                    files.append((path.stat(), path))
        for status, path in sorted(files, key=lambda own: -own[0].st_mtime):
            if (size := size + status.st_size) > MOST_BYTES:
                with suppress(OSError):
                    path.unlink()


def _checksum(key: str, data: bytes | memoryview) -> bytes:
    return zlib.crc32(data, zlib.crc32(key.encode())).to_bytes(_CHECKSUM)

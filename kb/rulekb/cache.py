"""Keeps results for later runs, each under a digest of all that it depends on.

They are pickles, and loading one runs code. So they lie only in a folder that is the user's own and in no project.
"""

import hashlib
import os
import pickle
import sys
import tempfile
import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar, cast

import platformdirs

import rulekb_ingest
from rulekb_ingest.files.cores import results_of

Result = TypeVar("Result")

MOST_BYTES = 1_000_000_000  # before a run adds its own
_CHECKSUM = 4  # bytes


class Job(NamedTuple, Generic[Result]):
    key: str | None  # from `key_of`. Without one, the result is not kept
    make: Callable[[], Result]
    is_current: Callable[[], bool] = lambda: True  # asked afterwards, since a file may be saved while it is read


class Same:
    """A key for one very object, however its class compares."""

    def __init__(self, thing: object) -> None:
        self._thing = thing

    def __hash__(self) -> int:
        return id(self._thing)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other._thing is self._thing


def key_of(*made_of: object) -> str:
    """Of values whose `repr` says all about them, and of rulekb's own code."""
    return hashlib.sha256(ascii((_code(), *made_of)).encode()).hexdigest()


class Cache:
    """Without a folder it keeps nothing on disk. Nobody may change a result.

    One that `stays_open`, as under `serve`, also holds the results of the last build in memory.
    """

    def __init__(self, folder: Path | None = None, stays_open: bool = False) -> None:
        self._folder, self._stays_open = folder, stays_open
        self._earlier: dict[Hashable, Any] = {}
        self._current: dict[Hashable, Any] = {}
        self._uses: Counter[str] = Counter()
        self._forgotten: set[str] = set()
        self._is_trimmed = False

    @classmethod
    def of_the_user(cls, outside: Iterable[Path], stays_open: bool = False) -> "Cache":
        """`outside` are the folders that a pull request can write to."""
        with suppress(OSError, RuntimeError):
            folder = (platformdirs.user_cache_path("rulekb", appauthor=False) / "results").resolve()
            if not any(map(folder.is_relative_to, outside)):
                folder.mkdir(0o700, parents=True, exist_ok=True)
                status = folder.stat()
                if sys.platform == "win32" or (status.st_uid == os.getuid() and not status.st_mode & 0o022):
                    return cls(folder, stays_open)
        return cls(None, stays_open)

    @property
    def is_on_disk(self) -> bool:
        return self._folder is not None

    def recall(self, job: Job[Result]) -> Result:
        (result,) = self.recall_all([job], share=False)
        return result

    def recall_all(self, jobs: Sequence[Job[Result]], share: bool) -> Iterator[Result]:
        """In order. With `share`, those that are not kept are spread over the cores."""
        names = list(map(self._name_in_memory, jobs))
        found = [self._earlier.get(name) or self._load(job.key) for job, name in zip(jobs, names, strict=True)]
        missing = [job for job, own in zip(jobs, found, strict=True) if not own]
        if missing and self._folder and not self._is_trimmed:
            self._is_trimmed = True
            self._trim(self._folder)
        with closing(results_of(self._made, missing, share, partial(self._made, as_bytes=True))) as made:
            for name, own in zip(names, found, strict=True):
                boxed = own or next(made)
                boxed = pickle.loads(boxed) if isinstance(boxed, bytes) else boxed
                if name:
                    self._current[name] = boxed
                yield cast(Result, boxed[0])

    def forget(self, key: str) -> None:
        self._forgotten.add(key)

    def hold(self, key: Callable[[], Hashable], make: Callable[[], Result]) -> Result:
        """In memory only: for a result that shares passages with another, or is made as quickly as it is loaded."""
        if not self._stays_open:
            return make()
        name = key()
        boxed = self._current[name] = self._current.get(name) or self._earlier.get(name) or (make(),)
        return cast(Result, boxed[0])

    def forget_unused(self) -> None:
        """Called after each build of one that stays open."""
        self._earlier, self._current, self._uses = self._current, {}, Counter()
        self._is_trimmed = False

    def _trim(self, folder: Path) -> None:
        """Deletes the files that were used longest ago, also those that a killed run left half written."""
        files, size = [], 0
        with suppress(OSError):
            for path in folder.iterdir():
                with suppress(OSError):  # another run may have deleted it
                    files.append((path.stat(), path))
        for status, path in sorted(files, key=lambda own: -own[0].st_mtime):
            if (size := size + status.st_size) > MOST_BYTES:
                with suppress(OSError):
                    path.unlink()

    def _name_in_memory(self, job: Job[Any]) -> Hashable:
        """Passages are known by identity, so two uses of one result in a build get a copy each."""
        if not self._stays_open or not job.key:
            return None
        self._uses[job.key] += 1
        return job.key, self._uses[job.key]

    def _made(self, job: Job[Result], as_bytes: bool = False) -> tuple[Result] | bytes:
        """A result is boxed in a tuple, so that an empty one counts as found."""
        boxed = (job.make(),)
        is_kept = self._folder and job.key and job.is_current()
        data = pickle.dumps(boxed, pickle.HIGHEST_PROTOCOL) if is_kept or as_bytes else b""
        if is_kept and self._folder and job.key and len(data) < MOST_BYTES:
            with suppress(OSError), tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
                file.writelines((_checksum(job.key, data), data))
                file.close()
                Path(file.name).replace(self._folder / job.key)
        return data if as_bytes else boxed

    def _load(self, key: str | None) -> Any:
        if self._folder and key and key not in self._forgotten:
            with suppress(OSError):
                stored = memoryview((self._folder / key).read_bytes())
                if stored[:_CHECKSUM] == _checksum(key, stored[_CHECKSUM:]):
                    with suppress(OSError):
                        os.utime(self._folder / key)
                    return pickle.loads(stored[_CHECKSUM:])
        return None


def _checksum(key: str, data: bytes | memoryview) -> bytes:
    return zlib.crc32(data, zlib.crc32(key.encode())).to_bytes(_CHECKSUM)


@cache
def _code() -> str:
    """Two packages of rulekb, Python's version, and that of each installed library."""
    made_of = [sys.version, *map(digest_of_package, (__file__, rulekb_ingest.__file__))]
    for folder in sys.path:
        made_of += sorted(path.name for path in Path(folder).glob("*.*-info"))
    return hashlib.sha256(ascii(made_of).encode()).hexdigest()


def digest_of_package(module: str) -> str:
    """Of every file in the folder of this one, and below it."""
    top, digest = Path(module).parent, hashlib.sha256()
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(names):
            digest.update(os.fsencode(name) + Path(folder, name).read_bytes())
    return digest.hexdigest()

"""Keeps results for later runs, each under a digest of all that it depends on."""

import hashlib
import os
import pickle
import sys
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar, cast

import rulekb_ingest
from rulekb_ingest.files.cores import results_of
from rulekb_ingest.files.svg import installed_fonts

from .shelf import Shelf

Result = TypeVar("Result")

Boxed = tuple[Any]  # so that an empty result counts as found


class Job(NamedTuple, Generic[Result]):
    key: str  # from `key_of`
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
    """Without a shelf it keeps nothing on disk. Nobody may change a result.

    One that `stays_open`, as under `serve`, also holds the results of the last build in memory.
    """

    def __init__(self, shelf: Shelf | None = None, stays_open: bool = False) -> None:
        self._shelf, self._stays_open = shelf, stays_open
        self._earlier: dict[Hashable, Boxed] = {}
        self._current: dict[Hashable, Boxed] = {}
        self._uses: Counter[str] = Counter()
        self._forgotten: set[str] = set()
        self._is_trimmed = False

    @property
    def is_on_disk(self) -> bool:
        return self._shelf is not None

    def recall(self, job: Job[Result]) -> Result:
        (result,) = self.recall_all([job], share=False)
        return result

    def recall_all(self, jobs: Sequence[Job[Result]], share: bool) -> Iterator[Result]:
        """In order. With `share`, those that are not kept are spread over the cores."""
        names = list(map(self._name_in_memory, jobs))
        found = [self._earlier.get(name) or self._load(job.key) for job, name in zip(jobs, names, strict=True)]
        missing = [job for job, own in zip(jobs, found, strict=True) if not own]
        if missing and self._shelf and not self._is_trimmed:
            self._is_trimmed = True
            self._shelf.trim()
        with closing(results_of(self._made, missing, share, self._made_in_a_worker)) as made:
            for name, own in zip(names, found, strict=True):
                result = own or next(made)
                boxed = pickle.loads(result) if isinstance(result, bytes) else result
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

    def begin_a_build(self) -> None:
        """Of one that stays open. The last build may have been cut short, so nothing is forgotten yet."""
        self._earlier, self._current, self._uses = self._earlier | self._current, {}, Counter()
        self._is_trimmed = False

    def forget_unused(self) -> None:
        """Called when a build has asked for all that it needs."""
        self._earlier = {}

    def _name_in_memory(self, job: Job[Any]) -> Hashable:
        """Passages are known by identity, so two uses of one result in a build get a copy each."""
        if not self._stays_open:
            return None
        self._uses[job.key] += 1
        return job.key, self._uses[job.key]

    def _made(self, job: Job[Any]) -> Boxed | bytes:
        boxed = (job.make(),)
        if self._shelf:
            self._shelved(job, boxed)
        return boxed

    def _made_in_a_worker(self, job: Job[Any]) -> bytes:
        return self._shelved(job, (job.make(),))

    def _shelved(self, job: Job[Any], boxed: Boxed) -> bytes:
        """One pickle serves both the shelf and the way back from a worker."""
        data = pickle.dumps(boxed, pickle.HIGHEST_PROTOCOL)
        if self._shelf and job.is_current():
            self._shelf.put(job.key, data)
        return data

    def _load(self, key: str) -> Boxed | None:
        data = self._shelf.get(key) if self._shelf and key not in self._forgotten else None
        return cast(Boxed, pickle.loads(data)) if data else None


@cache
def _code() -> str:
    """Two packages of rulekb, Python's version, that of each installed library, and the fonts that label an SVG."""
    made_of = [sys.version, *installed_fonts(), *map(digest_of_package, (__file__, rulekb_ingest.__file__))]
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

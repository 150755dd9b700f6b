"""The folders that a project may read. Anyone who can send a pull request can name a path, or add a link."""

import os
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from rulekb_ingest.files.paths import file_digest
from rulekb_ingest.model.errors import InputError


@dataclass(frozen=True)
class Bounds:
    roots: frozenset[Path]  # with every link resolved

    @classmethod
    def around(cls, folder: Path, *others: Path) -> "Bounds":
        """A project's folder, the git work tree that it is in, and what the command line names."""
        return cls(frozenset(map(resolved, filter(None, (folder, work_tree(folder), *others)))))

    def plus(self, folders: Iterable[Path]) -> "Bounds":
        return Bounds(self.roots.union(map(resolved, folders)))

    def holds(self, path: Path) -> bool:
        real = resolved(path)
        return any(root in self.roots and not _is_gits(real.relative_to(root)) for root in (real, *real.parents))

    def digest_of(self, path: Path) -> str | None:
        """None unless it is a file in bounds."""
        return file_digest(path) if os.path.isfile(path) and self.holds(path) else None  # noqa: PTH113 - never raises

    def check(self, path: Path) -> Path:
        if self.holds(path):
            return path
        real = resolved(path)
        is_linked = real != Path(os.path.abspath(path))  # noqa: PTH100 - this must follow no link
        where = "in git's own folder" if _is_gits(real) else "outside the project"
        what = f"it leads to {real}, which is {where}" if is_linked else f"it is {where}"
        raise InputError(f"{path}: {what}. If rulekb may read and publish it, pass {allowing(real)}")


def resolved(path: Path) -> Path:
    """Unlike `Path.resolve`, it does not fail on a circle of links."""
    return Path(os.path.realpath(path))


def work_tree(path: Path) -> Path | None:
    """Found without git, which need not be installed. No commit can hold a `.git`."""
    real = resolved(path)
    return next((folder for folder in (real, *real.parents) if os.path.lexists(folder / ".git")), None)


def _is_gits(path: Path) -> bool:
    return any(part.casefold() == ".git" for part in path.parts)


def allowing(path: Path) -> str:
    """The option that brings it into bounds."""
    folder = path if os.path.isdir(path) else path.parent  # noqa: PTH112 - Path.is_dir may raise
    return f"--allow {shlex.quote(str(folder))}"

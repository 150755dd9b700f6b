"""Writes a folder so that nothing of the user's is lost, and a failed run leaves the last result whole."""

import os
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from rulekb.language.names import digest
from rulekb.project.globs import OUTPUT_MARKER
from rulekb_ingest.files.paths import to_disk
from rulekb_ingest.files.writing import refuse_links, write_file, writing
from rulekb_ingest.model.errors import InputError
from rulekb_site.writers.addresses import SETTINGS_OF_AN_EXPORT

_STAGING = ".rulekb-staging"


def write_folder(folder: Path, files: Iterable[tuple[str, bytes]], spared: Iterable[Path] = ()) -> int:
    """Everything is staged inside the folder first, and moved into place only once all of it is there.

    `spared` are files that the project reads. They are the user's, whoever first wrote them.
    """
    with writing(folder), _turn_at(folder):
        refuse_links(folder, (OUTPUT_MARKER, _STAGING))
        top = folder.resolve()
        inputs = {path.resolve().relative_to(top).as_posix() for path in spared if path.resolve().is_relative_to(top)}
        old = set(_own_files(folder)) - inputs
        created = not folder.exists()
        staging = folder / _STAGING
        shutil.rmtree(staging, ignore_errors=True)
        try:
            paths = _stage(staging, files)
            refuse_links(folder, () if created else paths)
            _refuse_to_replace(folder, () if created else set(paths) - old, inputs)
            write_marker(folder, {*old, *paths})
            _move_in(staging, folder)
            _remove(folder, old - {*paths, SETTINGS_OF_AN_EXPORT})
            write_marker(folder, {*paths, *old & {SETTINGS_OF_AN_EXPORT}})
        finally:
            shutil.rmtree(staging, ignore_errors=True)
            if created:
                with suppress(OSError):
                    folder.rmdir()
    return len(paths)


def _turn_at(folder: Path) -> FileLock:
    """Two builds into one folder take turns. The lock is kept elsewhere, so that it is never published."""
    return FileLock(Path(tempfile.gettempdir(), f"rulekb-{digest(ascii(folder.resolve()), 16)}.lock"), mode=0o666)


def _refuse_to_replace(folder: Path, paths: Iterable[str], inputs: set[str]) -> None:
    for path in paths:
        if os.path.lexists(folder / path):
            whose = "the project reads" if path in inputs else "rulekb did not write"
            raise InputError(f"{folder / path}: {whose} this file, and rulekb will not replace it. Move it away.")


def write_marker(folder: Path, paths: Iterable[str]) -> None:
    write_file(folder / OUTPUT_MARKER, "".join(f"{path}\n" for path in sorted(paths)).encode(errors="surrogateescape"))


def _own_files(folder: Path) -> list[str]:
    if (folder / OUTPUT_MARKER).is_file():
        return to_disk((folder / OUTPUT_MARKER).read_text("utf-8", "surrogateescape")).removesuffix("\n").split("\n")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: this is a file; the output must be a folder.")
    if folder.exists() and any(not item.name.startswith(".") for item in folder.iterdir()):
        raise InputError(f"{folder}: this folder holds files that rulekb did not write. Choose a new or empty one.")
    return []


def _stage(staging: Path, files: Iterable[tuple[str, bytes]]) -> list[str]:
    paths, made = [], set()
    for name, content in files:
        path = to_disk(name)
        parent = path.rpartition("/")[0]
        if parent not in made:
            (staging / parent).mkdir(parents=True, exist_ok=True)
            made.add(parent)
        with open(f"{staging}/{path}", "wb") as file:  # noqa: PTH123 - a Path for each of 20,000 files is slow
            file.write(content)
        paths.append(path)
    return paths


def _move_in(source: Path, target: Path) -> None:
    for item in list(source.iterdir()):
        if item.is_dir() and (target / item.name).is_dir():
            _move_in(item, target / item.name)
        else:
            item.replace(target / item.name)


def _remove(folder: Path, stale: set[str]) -> None:
    top = folder.resolve()
    for name in stale:
        path = top / name
        # The list may have come with a pull request, and name any file.
        is_inside = path.is_relative_to(top) and Path(os.path.realpath(path.parent)) == path.parent
        if is_inside and path.is_file() and not any(part.startswith(".") for part in path.relative_to(top).parts):
            path.unlink()
            with suppress(OSError):
                for parent in path.relative_to(top).parents[:-1]:
                    (top / parent).rmdir()

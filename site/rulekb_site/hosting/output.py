"""Writes a folder so that nothing of the user's is lost, and a failed run leaves the last result whole."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from rulekb.project.globs import OUTPUT_MARKER
from rulekb_ingest.files.paths import to_disk
from rulekb_ingest.files.writing import writing
from rulekb_ingest.model.errors import InputError

_STAGING = ".rulekb-staging"


def write_folder(folder: Path, files: Iterable[tuple[str, bytes]]) -> int:
    """Everything is staged inside the folder first, and moved into place only once all of it is there."""
    with writing(folder):
        old = _own_files(folder)
        created = not folder.exists()
        staging = folder / _STAGING
        shutil.rmtree(staging, ignore_errors=True)
        try:
            paths = _stage(staging, files)
            _refuse_links(folder, paths)
            for path in set(paths).difference(old) if not created else ():
                if os.path.lexists(folder / path):
                    raise InputError(
                        f"{folder / path}: rulekb did not write this file, and will not replace it. Move it away."
                    )
            (folder / OUTPUT_MARKER).write_text(marker_text({*old, *paths}), "utf-8", "surrogateescape")
            _move_in(staging, folder)
            _remove(folder, set(old) - set(paths))
            (folder / OUTPUT_MARKER).write_text(marker_text(paths), "utf-8", "surrogateescape")
        finally:
            shutil.rmtree(staging, ignore_errors=True)
            if created:
                with suppress(OSError):
                    folder.rmdir()
    return len(paths)


def marker_text(paths: Iterable[str]) -> str:
    return "\n".join(sorted(paths)) + "\n"


def _own_files(folder: Path) -> list[str]:
    if (folder / OUTPUT_MARKER).is_file():
        return to_disk((folder / OUTPUT_MARKER).read_text("utf-8", "surrogateescape")).split("\n")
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


def _refuse_links(folder: Path, paths: list[str]) -> None:
    for parent in {path.rpartition("/")[0] for path in paths}:
        if not (folder / parent).resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{folder / parent}: this links to a place outside the output folder. Remove the link.")


def _move_in(source: Path, target: Path) -> None:
    for item in list(source.iterdir()):
        if item.is_dir() and (target / item.name).is_dir():
            _move_in(item, target / item.name)
        else:
            item.replace(target / item.name)


def _remove(folder: Path, stale: set[str]) -> None:
    top = folder.resolve()
    for name in stale:
        path = (top / name).parent.resolve() / Path(name).name
        if path.is_relative_to(top) and path.is_file():
            path.unlink()
            with suppress(OSError):
                for parent in path.relative_to(top).parents[:-1]:
                    (top / parent).rmdir()

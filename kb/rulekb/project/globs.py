"""Finds the files that a path or a glob of rulekb.toml means."""

import glob
import os
import re
from pathlib import Path
from unicodedata import normalize

from rulekb_ingest.files.paths import to_disk

# Lists what rulekb wrote into a folder, which is all that it will ever replace or delete there.
OUTPUT_MARKER = ".rulekb-files"
_PROJECT_FILES = ("rulekb.toml", "corrections.toml")


def matching_files(pattern: str, folder: Path) -> list[str]:
    """Paths from `folder`, sorted. Brackets may be part of a name, and an ending's case does not count."""
    path = pattern.replace("\\", "/")
    spellings = [to_disk(normalize("NFC", path)), to_disk(normalize("NFD", path))]
    if literal := [name for name in spellings if os.path.isfile(folder / name)]:  # noqa: PTH113 - Path.is_file may raise
        return literal[:1]
    found = set()
    for spelling in {choice for one in spellings for choice in _choices(one)}:
        any_case = re.sub(
            r"\.[A-Za-z]+$", lambda end: "." + "".join(f"[{c.lower()}{c.upper()}]" for c in end[0][1:]), spelling
        )
        found.update(glob.glob(any_case, root_dir=folder, recursive=True))  # noqa: PTH207 - Path.glob refuses absolute patterns
    return sorted(
        Path(name).as_posix() for name in found if (folder / name).is_file() and not _is_our_own(Path(name), folder)
    )


def _is_our_own(name: Path, folder: Path) -> bool:
    """A wide glob must not read the project's settings, or a site that rulekb built."""
    return str(name) in _PROJECT_FILES or any(
        (folder / parent / OUTPUT_MARKER).exists() for parent in name.parents[:-1]
    )


def _choices(pattern: str) -> list[str]:
    """The globs that "*.{cat,json}" stands for. Any of them may match nothing."""
    braces = re.search(r"\{([^{}]*,[^{}]*)\}", pattern)
    if not braces:
        return [pattern]
    filled = (pattern[: braces.start()] + choice + pattern[braces.end() :] for choice in braces[1].split(","))
    return [pattern, *(choice for one in filled for choice in _choices(one))]

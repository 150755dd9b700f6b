"""Finds and reads the files that a project lists."""

import glob
import os
import re
from collections.abc import Callable
from pathlib import Path
from unicodedata import normalize

from rulekb_ingest.files import limits
from rulekb_ingest.files.opening import open_source
from rulekb_ingest.files.paths import to_disk
from rulekb_ingest.model.errors import InputError, did_you_mean
from rulekb_ingest.model.reading import Reading
from rulekb_ingest.pipeline import read_source

from .opening import Project
from .settings import SourceTable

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
    for spelling in set(spellings):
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


def read_sources(project: Project, progress: Callable[[str], None]) -> dict[str, list[Reading]]:
    """Each edition's readings, in the order listed. A file that two globs match is read once."""
    tables = [table for edition in project.settings.edition for table in edition.sources]
    files = {table: matching_files(table.path, project.sources) for table in tables}
    if missing := [table for table in files if not files[table]]:
        raise InputError(_what_is_missing(project, missing))
    readings: dict[str, list[Reading]] = {}
    count = 0
    for edition in project.settings.edition:
        chosen: dict[str, SourceTable] = {}
        for table in edition.sources:
            for name in files[table]:
                # A table for one file overrides a glob that also matches it.
                if name not in chosen or table.overrides_detection:
                    chosen[name] = table
        readings[edition.id] = []
        for name, table in chosen.items():
            progress(f"reading {name}")
            source = open_source(project.sources / name, _shown_name(name, project), table.encoding)
            readings[edition.id].append(
                read_source(source, table.format, table.level, table.columns, project.vocabulary)
            )
            count += len(readings[edition.id][-1].entries)
            limits.check_rules(source.name, count)
    return readings


def _shown_name(name: str, project: Project) -> str:
    """Output never holds an absolute path."""
    if not Path(name).is_absolute():
        return name
    try:
        return Path(os.path.relpath(name, project.sources)).as_posix()
    except ValueError:  # another drive
        return Path(name).name


def _what_is_missing(project: Project, missing: list[SourceTable]) -> str:
    if project.is_bundled and project.sources == project.folder:
        lead = f'The bundled game "{project.folder.name}" holds no rule text. Pass --sources DIR, a folder with:'
        return "\n".join([lead, *(f"  {table.path}  {table.about or ''}".rstrip() for table in missing)])
    lines = []
    for table in missing:
        cause = "it is a folder; add /*.txt or the like" if (project.sources / table.path).is_dir() else "no such file"
        cause = "no file matches" if glob.has_magic(table.path) else cause
        nearby = [
            name
            for depth in ("*", "*/*", f"{Path(table.path).parent}/*")
            for name in matching_files(depth, project.sources)
        ]
        about = f" ({table.about})" if table.about else ""
        lines.append(f"{project.sources / table.path}: {cause}{about}.{did_you_mean(table.path, nearby)}")
    return "\n".join(lines)

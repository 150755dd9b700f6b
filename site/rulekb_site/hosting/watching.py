"""Notices when any file of a project changes."""

from contextlib import suppress
from pathlib import Path

from rulekb.project.globs import matching_files
from rulekb.project.opening import Project

Snapshot = dict[Path, tuple[int, int, int]]


def snapshot(project: Project) -> Snapshot:
    """The globs are matched afresh each time, so a new file and a replaced folder count too."""
    paths = [project.settings_path, project.corrections_path]
    for folder, pattern in project.globs:
        paths += (folder / name for name in matching_files(pattern, folder))
    found = {}
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            found[path] = status.st_mtime_ns, status.st_size, status.st_ino
    return found

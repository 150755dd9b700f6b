"""Notices when any file of a project changes."""

from contextlib import suppress
from pathlib import Path

from rulekb.project.opening import Project

Snapshot = dict[Path, tuple[int, int, int]]


def snapshot(project: Project) -> Snapshot:
    """The globs are matched afresh each time, so a new file and a replaced folder count too."""
    found = {}
    for path in project.files():
        with suppress(OSError):
            status = path.stat()
            found[path] = status.st_mtime_ns, status.st_size, status.st_ino
    return found

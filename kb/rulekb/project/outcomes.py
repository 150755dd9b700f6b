"""What a command makes of a whole project, kept until any file that went into it changes."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from rulekb.cache import Job, key_of
from rulekb_ingest.files.paths import file_digest, file_state
from rulekb_ingest.model.errors import InputError

from .bounds import Bounds, resolved
from .opening import Project

Result = TypeVar("Result")


def outcome(project: Project, name: str, make: Callable[[], Result]) -> Result:
    """`make` must read through this very `project`, which notes the further files that it looks for."""
    states = _states(project)
    if not states:
        return make()
    files = [(str(path), str(resolved(path)), bool(state), file_digest(path)) for path, state in states.items()]
    dates = [repository.date for repository in project.repositories()]
    place = str(project.folder), str(project.sources), sorted(map(str, project.bounds.roots))
    key = key_of(name, project.settings, project.sources_were_named, place, files, dates)
    job = Job(
        key, lambda: (make(), project.looked_at), lambda: _states(project) == states and _stand(project.looked_at)
    )
    result, looked_at = project.cache.recall(job)
    if not _stand(looked_at):
        project.cache.forget(key)
        result, _ = project.cache.recall(job)
    return result


def _stand(looked_at: dict[tuple[Path, Bounds], str | None]) -> bool:
    return all(bounds.digest_of(path) == digest for (path, bounds), digest in looked_at.items())


def _states(project: Project) -> dict[Path, object]:
    """Empty if it cannot be kept: a branch may move with no file changed, and a broken project must say so."""
    follows_git = any(own.ref and not table.git for table in project.settings.edition for own in table.revision)
    if follows_git or not project.cache.is_on_disk:
        return {}
    try:
        return {path: file_state(path) for path in project.files()}
    except InputError:
        return {}

"""A project as it was: at one of an edition's revisions, or at a commit of its own repository."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from rulekb.model.revision import CURRENT, Revision
from rulekb_ingest.model.errors import InputError

from .git import GitError, git
from .opening import Project, open_project
from .settings import EditionTable, RevisionTable, day_in


def revisions_of(project: Project, edition: EditionTable) -> list[Revision]:
    """Oldest first, and the current one last."""

    def date(table: EditionTable, written: str | None) -> str | None:
        repository = project.repository(table)
        return written or (repository.date if repository else None)

    earlier = [
        Revision(own.id, own.title or own.id, date(edition.at(own), own.date or day_in(own.id)))
        for own in edition.revision
    ]
    return [*earlier, Revision(CURRENT, "Current", date(edition, edition.date))]


@contextmanager
def at_revision(project: Project, edition: EditionTable, revision: RevisionTable) -> Iterator[Project]:
    """Today's project, with only that edition and that revision's sources."""
    editions = tuple(edition.at(revision) if table.id == edition.id else table for table in project.settings.edition)
    then = replace(project, settings=replace(project.settings, edition=editions, pages=()), only_edition=edition.id)
    if revision.ref and not edition.git:
        with _checked_out(project.sources, revision.ref) as (_, sources):
            yield replace(then, sources=sources, is_past=not revision.sources)
    else:
        yield replace(then, is_past=not revision.sources)


@contextmanager
def at_commit(project: Project, ref: str) -> Iterator[Project]:
    """With the settings and the corrections of that commit, if it has them."""
    with _checked_out(project.sources, ref) as (top, sources):
        depth = len(sources.relative_to(top).parts)
        own_sources, own_folder = project.sources.resolve(), project.folder.resolve()
        own_top = own_sources.parents[depth - 1] if depth else own_sources
        folder = top / own_folder.relative_to(own_top) if own_folder.is_relative_to(own_top) else None
        if folder and (folder / "rulekb.toml").is_file():
            yield replace(open_project(folder), sources=sources, is_past=True, home=project.folder)
        else:
            yield replace(project, sources=sources, is_past=True)


@contextmanager
def _checked_out(folder: Path, ref: str) -> Iterator[tuple[Path, Path]]:
    """A copy of the repository at `ref`, and `folder` in it. It has an index of its own, so nothing is touched."""
    commit = _commit(folder, ref)
    with tempfile.TemporaryDirectory(prefix="rulekb-") as temporary:
        top, index = Path(temporary, "tree"), {"GIT_INDEX_FILE": f"{temporary}/index"}
        try:
            repository = Path(git(folder, "rev-parse", "--show-toplevel"))
            inside = top / git(folder, "rev-parse", "--show-prefix")
            git(repository, "read-tree", commit, variables=index)
            git(repository, "checkout-index", "--all", f"--prefix={top.as_posix()}/", variables=index)
            inside.mkdir(parents=True, exist_ok=True)
            yield top, inside
        except GitError as error:
            raise InputError(f'{folder.resolve()}: "{ref}" cannot be read. Git says: {error}.') from None
        except InputError as error:
            raise InputError(str(error).replace(f"{top}/", f"{ref}:")) from None


def _commit(folder: Path, ref: str) -> str:
    if ref.startswith("-") or not ref.isprintable():
        raise InputError(f'"{ref}" is no git ref: a ref cannot start with "-", or hold a control character.')
    try:
        is_shallow = git(folder, "rev-parse", "--is-shallow-repository") == "true"
    except GitError as error:
        raise InputError(
            f'{folder.resolve()}: "{ref}" cannot be a git ref: {error}. Commit the sources to a git repository. '
            "Without one, `rulekb diff --since` takes a file from `rulekb export`."
        ) from None
    try:
        return git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    except GitError:
        advice = (
            "This is a shallow clone: run `git fetch --unshallow`, or give the checkout step `fetch-depth: 0`."
            if is_shallow
            else "Check its spelling, or run `git fetch`."
        )
        raise InputError(f'{folder.resolve()}: there is no branch, tag or commit "{ref}". {advice}') from None

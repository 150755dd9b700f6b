"""A project as it was: at one of an edition's revisions, or at a commit of its own repository."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from rulekb.model.revision import CURRENT, Revision
from rulekb_ingest.model.errors import InputError

from .bounds import resolved, work_tree
from .git import GitError, git
from .opening import Project, Table, open_project
from .settings import EditionTable, RevisionTable, day_in
from .sources import shown_name
from .toml import Filled

_SUBMODULE = "160000 "  # its mode in git's index
_USE_AN_EXPORT = "Commit the sources, or give `rulekb diff --since` a file from `rulekb export`."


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
        with _checked_out(_versioned(project), revision.ref) as tree:
            if lacking := tree.without_past(then):
                raise InputError(f'{next(iter(lacking.values()))} Give the revision "sources" in place of its "ref".')
            yield replace(tree.holding(then), is_past=not revision.sources)
    else:
        yield replace(then, is_past=not revision.sources)


@contextmanager
def at_commit(project: Project, ref: str) -> Iterator[Project]:
    """With the settings and the corrections of that commit, if it has them."""
    with _checked_out(_versioned(project), ref) as tree:
        lacking = tree.without_past(project)
        if (
            lacking
            and len(lacking) == len(set(_own_sources(project)))
            and not any(t.git for t in project.edition_tables)
        ):
            raise InputError(f"{next(iter(lacking.values()))} {_USE_AN_EXPORT}")
        folder = tree.copy_of(project.folder)
        if folder and (folder / "rulekb.toml").is_file():
            then = replace(open_project(folder, allowed=[tree.top, *project.bounds.roots]), home=project.folder)
            project = replace(then, sources=project.sources, cache=project.cache)
        yield replace(tree.holding(project), is_past=True, without_past=lacking)


def _versioned(project: Project) -> Path:
    """A folder of the repository that refs are looked up in: the project's, if the sources are its submodule."""
    own, of_sources = work_tree(project.folder), work_tree(project.sources)
    is_a_submodule = own and of_sources and own in of_sources.parents and (of_sources / ".git").is_file()
    return project.folder if is_a_submodule else project.sources


def _own_sources(project: Project) -> Iterator[str]:
    """Those that are in no fetched copy."""
    for edition in project.edition_tables:
        for source in edition.files:
            if project.start_of(edition, source) == project.sources:
                yield from (
                    shown_name(name, project) for name in replace(project, is_past=True).files_of(edition, source)
                )


@dataclass
class _Tree:
    """A copy of a repository at one commit, with its submodules."""

    ref: str
    repository: Path
    top: Path
    unread: list[Path] = field(default_factory=list)  # submodules that lack the commit
    submodules: list[Path] = field(default_factory=list)

    def add(self, repository: Path, commit: str) -> None:
        """It has an index of its own, so nothing is touched."""
        index = {"GIT_INDEX_FILE": f"{self.top.parent}/index-{len(self.submodules)}"}
        git(repository, "read-tree", commit, variables=index)
        git(repository, "checkout-index", "--all", f"--prefix={self.copy_of(repository)}/", variables=index)
        for line in git(repository, "ls-files", "-z", "--stage", variables=index).split("\0"):
            if line.startswith(_SUBMODULE):
                inner, inner_commit = repository / line.partition("\t")[2], line.split()[1]
                self.submodules.append(inner)
                if work_tree(inner) == inner and _has_commit(inner, inner_commit):
                    self.add(inner, inner_commit)
                else:
                    self.unread.append(inner)

    def copy_of(self, path: Path) -> Path | None:
        real = resolved(path)
        return self.top / real.relative_to(self.repository) if real.is_relative_to(self.repository) else None

    def holding(self, project: Project) -> Project:
        """With its sources in this copy. An absolute path would lead back to today's file."""

        def moved(source: Table) -> Table:
            is_absolute = Path(source.path).is_absolute()
            return (
                replace(source, path=Filled(os.path.relpath(source.path, project.sources))) if is_absolute else source
            )

        sources = self.copy_of(project.sources) or self.top
        sources.mkdir(parents=True, exist_ok=True)
        editions = tuple(
            replace(own, sources=tuple(map(moved, own.sources)), amendments=tuple(map(moved, own.amendments)))
            for own in project.settings.edition
        )
        settings = replace(project.settings, edition=editions)
        return replace(project, sources=sources, settings=settings, bounds=project.bounds.plus([self.top]))

    def without_past(self, project: Project) -> dict[str, str]:
        """Of today's sources, those of which git cannot say what they were, each with a sentence that says why."""
        copies = {name: self.copy_of(project.sources / name) for name in _own_sources(project)}
        missing = [name for name, copy in copies.items() if not copy or not copy.is_file()]
        causes = ((name, self._cause(resolved(project.sources / name))) for name in missing)
        return {name: f"{name} has no past at {self.ref} to compare with: {cause}." for name, cause in causes if cause}

    def _cause(self, file: Path) -> str | None:
        if not file.is_relative_to(self.repository):
            return "it is outside the repository"
        if any(map(file.is_relative_to, self.unread)):
            return "its submodule lacks that commit, which `git submodule foreach git fetch --unshallow` may bring"
        return None if file in self._known_to_git else "git ignores it"

    @cached_property
    def _known_to_git(self) -> set[Path]:
        """Today's files, committed or not, that are not ignored."""
        listings = [(self.repository, "--cached", "--recurse-submodules")]
        readable = (own for own in (self.repository, *self.submodules) if own not in self.unread)
        listings += ((own, "--others", "--exclude-standard") for own in readable)
        return {own / name for own, *options in listings for name in git(own, "ls-files", "-z", *options).split("\0")}


@contextmanager
def _checked_out(folder: Path, ref: str) -> Iterator[_Tree]:
    commit = _commit(folder, ref)
    with tempfile.TemporaryDirectory(prefix="rulekb-") as temporary:
        top = resolved(Path(temporary, "tree"))
        try:
            tree = _Tree(ref, resolved(Path(git(folder, "rev-parse", "--show-toplevel"))), top)
            tree.add(tree.repository, commit)
            yield tree
        except GitError as error:
            raise InputError(f'{folder.resolve()}: "{ref}" cannot be read. Git says: {error}.') from None
        except InputError as error:
            raise InputError(str(error).replace(f"{top}/", f"{ref}:")) from None


def _has_commit(repository: Path, commit: str) -> bool:
    try:
        git(repository, "cat-file", "-e", commit)
    except GitError:
        return False
    return True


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

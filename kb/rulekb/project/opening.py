"""Finds a project, and works out what its settings come to."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import starmap, takewhile
from pathlib import Path
from typing import TypeVar

from rulekb.cache import Cache
from rulekb.model.edition import Edition
from rulekb.shelf import Shelf
from rulekb_ingest.evidence.vocabulary import DEFAULT_VOCABULARY, Vocabulary
from rulekb_ingest.files.opening import read_text
from rulekb_ingest.model.errors import InputError, did_you_mean

from .bounds import Bounds, resolved, work_tree
from .folders import files_named
from .globs import matching_files, own_files
from .repository import Repository
from .settings import AmendmentTable, EditionTable, Settings, SourceTable
from .toml import Filled, parse_toml, structure

Table = TypeVar("Table", bound=SourceTable)

GAMES = Path(__file__).parent.parent / "games"


@dataclass(frozen=True)
class Project:
    folder: Path
    sources: Path  # where the source paths start
    settings: Settings
    bounds: Bounds  # where its paths may lead, besides the fetched copies
    has_corrections: bool = True
    sources_were_named: bool = False  # then nothing optional may be missing: it would be a slip
    is_past: bool = False  # then a source that is missing was added later
    without_past: Mapping[str, str] = field(default_factory=dict)  # of a past: why git cannot give a source
    only_edition: str | None = None
    home: Path | None = None  # of a copy: the project's own folder, where the paths of repositories start
    cache: Cache = field(default_factory=Cache, compare=False)
    # Files beyond `files()` that were looked for, such as pictures, each with its digest if it was there.
    looked_at: dict[tuple[Path, Bounds], str | None] = field(default_factory=dict, compare=False)

    def with_cache(self, stays_open: bool = False, on_disk: bool = True) -> "Project":
        if not on_disk:
            return replace(self, cache=Cache(None, stays_open))
        own = [self.folder, self.sources] if self.has_corrections else []
        trees = filter(None, map(work_tree, (self.folder, self.sources)))
        return replace(self, cache=Cache(Shelf.of_the_user([*map(resolved, own), *trees]), stays_open))

    def look_at(self, path: Path, bounds: Bounds) -> str | None:
        if (path, bounds) not in self.looked_at:
            self.looked_at[path, bounds] = bounds.digest_of(path)
        return self.looked_at[path, bounds]

    @property
    def title(self) -> str:
        return self.settings.title or "Rules"

    @cached_property
    def editions(self) -> tuple[Edition, ...]:
        tables = {table.id: table for table in self.settings.edition}

        def edition(table: EditionTable) -> Edition:
            base = edition(tables[table.base]) if table.base else Edition("", "")
            return Edition(
                table.id,
                table.title or table.id,
                table.complete or base.complete,
                table.badge or table.id,
                table.about,
                table.marked or base.marked,
                table.core_terms + base.core_terms,
                table.base,
            )

        return tuple(map(edition, self.edition_tables))

    @cached_property
    def edition_tables(self) -> tuple[EditionTable, ...]:
        """Without the optional editions and the supplements whose files are not there.

        An optional base is there for the editions that are based on it, and is left out with the last of them.
        """
        wanted = tuple(table for table in self.settings.edition if self.only_edition in (None, table.id))
        tables = {
            table.id: replace(table, sources=sources, amendments=self._present(table, table.amendments))
            for table in wanted
            if (sources := self._present(table, table.sources)) or not table.sources
        }
        for _ in () if self.only_edition else wanted:
            unused = {table.base for table in wanted} - {table.base for table in tables.values()}
            tables = {id_: own for id_, own in tables.items() if not (own.optional and id_ in unused)}
            tables = {id_: own for id_, own in tables.items() if not (own.optional and own.base not in (None, *tables))}
        lacks_a_base = not self.only_edition and any(own.base not in (None, *tables) for own in tables.values())
        return wanted if lacks_a_base or not tables else tuple(tables.values())

    def bases_of(self, edition: str) -> list[str]:
        """Nearest first."""
        base = next((table.base for table in self.settings.edition if table.id == edition), None)
        return [base, *self.bases_of(base)] if base else []

    def descends(self, later: str, earlier: str) -> bool:
        """An edition descends from its base, and one without a base from those that are listed before it."""
        line = [later, *self.bases_of(later)]
        trunk: list[str] = [table.id for table in self.settings.edition if not table.base]
        return earlier in line or (line[-1] in trunk and earlier in trunk[: trunk.index(line[-1])])

    def _present(self, edition: EditionTable, tables: tuple[Table, ...]) -> tuple[Table, ...]:
        def is_wanted(source: SourceTable) -> bool:
            may_be_missing = (edition.optional or source.supplement) and not self.sources_were_named
            may_be_missing = may_be_missing or (source.supplement and isinstance(source, AmendmentTable))
            return not may_be_missing or any(matching_files(source.path, self.start_of(edition, source)))

        return tuple(filter(is_wanted, tables))

    def repository(self, edition: EditionTable) -> Repository | None:
        return Repository.named(edition.git, edition.ref, self.home or self.folder) if edition.git else None

    def repositories(self) -> dict[Repository, str]:
        """Each with the first edition or revision that names it."""
        named: dict[Repository, str] = {}
        for table in self.settings.edition:
            for name, state in (
                (table.id, table),
                *((f"{table.id}@{own.id}", table.at(own)) for own in table.revision),
            ):
                if repository := self.repository(state):
                    named.setdefault(repository, name)
        return named

    def start_of(self, edition: EditionTable, source: SourceTable) -> Path:
        """Where a source's path starts."""
        repository = None if source.supplement else self.repository(edition)
        return repository.folder if repository else self.sources

    def files_of(self, edition: EditionTable, source: SourceTable) -> list[str]:
        """From `start_of`."""
        start = self.start_of(edition, source)
        return self.own_files(source.path, start, source.exclude)

    def own_files(self, pattern: str, start: Path, exclude: Iterable[str] = ()) -> list[str]:
        """In the past, what was out of bounds is missing: the change in hand may be the one that mends it."""
        bounds = self.bounds.plus([start] if start not in (self.folder, self.sources) else [])
        if not self.is_past:
            return own_files(pattern, start, bounds, exclude)
        excluded = {name for other in exclude for name in matching_files(other, start)}
        return sorted(name for name in set(matching_files(pattern, start)) - excluded if bounds.holds(start / name))

    def locate(self, file: str) -> Path:
        """Where a source is, by the name that findings give it. A repository's files start with their edition's id."""
        first, _, rest = file.partition("/")
        repositories = (self.repository(edition) for edition in self.settings.edition if edition.id == first)
        repository = next(repositories, None)
        return repository.folder / rest if repository and (repository.folder / rest).is_file() else self.sources / file

    def has_file(self, file: str) -> bool:
        """In bounds or not, since nothing of it is published."""
        path = self.locate(file)
        return self.look_at(path, Bounds(frozenset(resolved(path).parents[-1:]))) is not None

    def lenders(self) -> list["Project"]:
        """The projects that it borrows corrections from: folders beside it, or bundled games."""
        beside = {name: self.folder / name for name in self.settings.borrow}
        return [
            _open(GAMES / name, Bounds.around(GAMES))
            if name in bundled_games() and not (path / "rulekb.toml").exists()
            else _open(_find_folder(self.bounds.check(path)), self.bounds)
            for name, path in beside.items()
        ]

    @cached_property
    def vocabulary(self) -> Vocabulary:
        additions, cites = self.settings.vocabulary, self.settings.cites
        return self.cache.hold(
            lambda: ("vocabulary", *additions.items(), cites), lambda: DEFAULT_VOCABULARY.extended(additions, cites)
        )

    @property
    def previous(self) -> Path | None:
        return self.bounds.check(self.folder / self.settings.previous) if self.settings.previous else None

    @property
    def is_bundled(self) -> bool:
        return self.folder.parent == GAMES

    @property
    def settings_path(self) -> Path:
        return self.folder / "rulekb.toml"

    @property
    def corrections_path(self) -> Path:
        return self.bounds.check(self.folder / "corrections.toml")

    @property
    def states(self) -> list[EditionTable]:
        """Each edition as it stands, and as it stood at each of its revisions."""
        return [state for table in self.settings.edition for state in (table, *map(table.at, table.revision))]

    @property
    def globs(self) -> list[tuple[Path, str]]:
        """All that it reads, apart from its two TOML files: each glob, with the folder in which it starts."""
        sources = [(self.start_of(table, source), source.path) for table in self.states for source in table.files]
        own = [*(page.path for page in self.settings.pages), *filter(None, [self.settings.previous])]
        return [*sources, *((self.folder, path) for path in own)]

    def folders(self) -> dict[Path, bool]:
        """Where an edit may change what it reads, and whether that goes for the folders below too.

        Folders rather than files, since editors save by replacing, and a glob may gain a file.
        """
        found = {project.folder: False for project in (self, *self.lenders())}
        for pattern in starmap(Path, self.globs):
            fixed = Path(*takewhile(lambda part: not re.search(r"[*?[{]", part), pattern.parent.parts))
            nearest = next(folder for folder in (fixed, *fixed.parents) if folder.is_dir())
            found[nearest] = (
                found.get(nearest, False) or (nearest == fixed and fixed != pattern.parent) or pattern.name == "**"
            )
        return {resolved(path).parent: False for path in self.files() if path.is_symlink()} | found

    def files(self) -> Iterator[Path]:
        """Every file that it reads. The globs are matched afresh."""
        for project in (self, *self.lenders()) if self.has_corrections else ():
            yield from (project.settings_path, project.corrections_path)
        for folder, pattern in self.globs:
            yield from (folder / name for name in sorted(matching_files(pattern, folder)))


def bundled_games() -> list[str]:
    return sorted(path.parent.name for path in GAMES.glob("*/rulekb.toml"))


def open_project(where: str | Path, sources: str | Path | None = None, allowed: Iterable[str | Path] = ()) -> Project:
    """`allowed` are more folders or files that its paths may lead to."""
    folder = _find_folder(Path(where))
    if sources is not None and not Path(sources).is_dir():
        raise InputError(f"{sources}: the sources folder does not exist.{_nearest_folder(Path(sources), [])}")
    if sources is None:
        return _open(folder, Bounds.around(folder, *map(Path, allowed)))
    project = _open(folder, Bounds.around(folder, Path(sources), *map(Path, allowed)))
    return replace(project, sources=Path(sources), sources_were_named=True)


def _open(folder: Path, bounds: Bounds) -> Project:
    path = bounds.check(folder / "rulekb.toml")
    return Project(folder, folder, structure(parse_toml(read_text(path), path), Settings, str(path)), bounds)


def loose_project(files: dict[str, Path], complete: bool = False, allowed: Sequence[Path] = ()) -> Project:
    """A project with one file or folder an edition, and nothing on disk but those."""

    def sources(path: Path) -> tuple[SourceTable, ...]:
        return tuple(SourceTable(Filled(str(file))) for file in files_named(path, allowed))

    editions = [
        EditionTable(Filled(id_), str(file), sources(file), complete, badge=file.name) for id_, file in files.items()
    ]
    named = Bounds(frozenset()).plus(Path(source.path) for edition in editions for source in edition.sources)
    return Project(Path(), Path(), Settings(edition=tuple(editions)), named, has_corrections=False)


def _find_folder(where: Path) -> Path:
    if where.name == "rulekb.toml" and where.is_file():
        return where.parent
    if (where / "rulekb.toml").exists():
        return where
    if str(where) in bundled_games():
        return GAMES / where
    if where.is_dir():
        raise InputError(
            f"{where / 'rulekb.toml'}: no such file. Write one with `rulekb init FILE...`, name another folder "
            f"with -p, or try a bundled game: {', '.join(f'-p {game}' for game in bundled_games())}."
        )
    raise InputError(f"{where}: no such project folder or bundled game.{_nearest_folder(where, bundled_games())}")


def _nearest_folder(path: Path, others: list[str]) -> str:
    return did_you_mean(path.name, [*others, *sorted(p.name for p in path.parent.glob("[!.]*") if p.is_dir())])

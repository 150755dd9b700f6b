"""Reads the files that a project lists."""

import glob
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from rulekb.cache import Job, Same, key_of
from rulekb_ingest.evidence.kinds import kind_named
from rulekb_ingest.files import limits
from rulekb_ingest.files.paths import file_digest, file_state
from rulekb_ingest.model.errors import InputError, did_you_mean
from rulekb_ingest.model.options import Vault
from rulekb_ingest.model.progress import Progress
from rulekb_ingest.model.reading import Reading
from rulekb_ingest.outline.vault import survey
from rulekb_ingest.pipeline import read_path

from .globs import matching_files
from .linked_pictures import LinkedPictures
from .opening import Project
from .settings import AmendmentTable, EditionTable, SourceTable

WORTH_SHARING = 1_000_000  # bytes of sources, from which reading them is worth starting workers


@dataclass(frozen=True)
class EditionSources:
    main: list[Reading] = field(default_factory=list)
    supplements: list[Reading] = field(default_factory=list)
    amendments: list[tuple[AmendmentTable, Reading]] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)  # for each of those, a digest of all that went into it


class _Wanted(NamedTuple):
    edition: EditionTable
    table: SourceTable
    path: Path
    job: Job[Reading]


def read_sources(project: Project, progress: Progress) -> dict[str, EditionSources]:
    """Each edition's readings, in the order listed. A file that two globs match is read once."""
    files = _find_files(project)
    wanted = [own for edition in project.edition_tables for own in _wanted(edition, files, project, progress)]
    found: dict[str, EditionSources] = {edition.id: EditionSources() for edition in project.edition_tables}
    for (edition, table, path, job), reading in zip(wanted, _readings(wanted, project), strict=True):
        reading.source.is_now_at(path)
        bounds = project.bounds.plus([project.start_of(edition, table)])
        linked = LinkedPictures((*reading.entries, *reading.introductions), path, bounds, project)
        reading = _with_pictures(reading, linked, project)
        sources = found[edition.id]
        if isinstance(table, AmendmentTable):
            sources.amendments.append((table, reading))
        else:
            (sources.supplements if table.supplement else sources.main).append(reading)
        sources.keys.append(f"{job.key} {reading.source.digest} {linked.state()}")
    return found


def _readings(wanted: list[_Wanted], project: Project) -> list[Reading]:
    """Files are shared among the cores, but for PDFs: each of those shares its own pages."""
    pdfs = [own for own in wanted if own.path.suffix.lower() == ".pdf"]
    others = [own for own in wanted if own.path.suffix.lower() != ".pdf"]
    is_much = sum(own.path.stat().st_size for own in others if own.path.is_file()) > WORTH_SHARING
    read, count = {}, 0
    for jobs, share in (([own.job for own in others], is_much), ([own.job for own in pdfs], False)):
        for job, reading in zip(jobs, project.cache.recall_all(jobs, share), strict=True):
            read[job] = reading
            limits.check_rules(reading.source.name, count := count + len(reading.entries))
    return [read[own.job] for own in wanted]


def _wanted(
    edition: EditionTable, files: dict[SourceTable, list[str]], project: Project, progress: Progress
) -> Iterator[_Wanted]:
    # A file that a glob of the sources matches too is amendments only.
    amending = _tables_by_file(edition.amendments, files)
    tables = {name: own for name, own in _tables_by_file(edition.sources, files).items() if name not in amending}
    vault = survey(project.start_of(edition, table) / name for name, table in tables.items())
    for name, table in (*tables.items(), *amending.items()):
        shown = f"{edition.id}/{name}" if edition.git and not table.supplement else shown_name(name, project)
        path = project.start_of(edition, table) / name
        yield _Wanted(
            edition, table, path, _job(path, shown, table, None if name in amending else vault, project, progress)
        )


def _job(
    path: Path, name: str, table: SourceTable, vault: Vault | None, project: Project, progress: Progress
) -> Job[Reading]:
    def read() -> Reading:
        progress(f"reading {name}")
        reading = read_path(path, name, replace(table.options, vault=vault), project.vocabulary, progress)
        return _of_its_kind(reading, None if table.options.amends else table.kind)

    state, digest = file_state(path), file_digest(path)
    notes = vault and (sorted(vault.stock_headings), vault.has_few_chapters)
    key = key_of("reading", digest, name, path.name, table, notes, project.settings.vocabulary, project.settings.cites)
    return Job(key, read, lambda: bool(digest) and file_state(path) == state)


def _with_pictures(reading: Reading, linked: LinkedPictures, project: Project) -> Reading:
    def make() -> Reading:
        entries, introductions = (tuple(map(linked.put_into, own)) for own in (reading.entries, reading.introductions))
        return replace(reading, entries=entries, introductions=introductions)

    return project.cache.hold(lambda: ("pictures", Same(reading), linked.state()), make) if linked else reading


def _find_files(project: Project) -> dict[SourceTable, list[str]]:
    files, missing = {}, []
    for edition in project.edition_tables:
        repository = project.repository(edition)
        if repository and not repository.is_fetched:
            command = _fetch_command(project)
            command += " --since REF" * bool(project.home)
            raise InputError(f'{repository.shown}: edition "{edition.id}" is not fetched yet. Run `{command}`.')
        for table in edition.files:
            start = project.start_of(edition, table)
            files[table] = project.files_of(edition, table)
            if not files[table] and not project.is_past:
                missing.append((table, start))
    if missing:
        raise InputError(_what_is_missing(project, missing))
    return files


def _fetch_command(project: Project) -> str:
    folder = project.home or project.folder
    return "rulekb fetch" if folder == Path() else f"rulekb fetch -p {folder.name if project.is_bundled else folder}"


def _tables_by_file(tables: Iterable[SourceTable], files: dict[SourceTable, list[str]]) -> dict[str, SourceTable]:
    chosen: dict[str, SourceTable] = {}
    for table in tables:
        for name in files[table]:
            if name not in chosen or _outranks(table, chosen[name], name):
                chosen[name] = table
    return chosen


def _outranks(later: SourceTable, earlier: SourceTable, name: str) -> bool:
    """The last table with settings holds, but a glob does not undo those that were made for this very file."""
    was_set_for_it = earlier.overrides_detection and Path(earlier.path) == Path(name)
    is_a_glob = Path(later.path) != Path(name)
    return later.overrides_detection and not (was_set_for_it and is_a_glob)


def _of_its_kind(reading: Reading, kind: str | None) -> Reading:
    if not kind or reading.catalogue:
        return reading
    return replace(reading, entries=tuple(replace(entry, kind=kind_named(kind)) for entry in reading.entries))


def shown_name(name: str, project: Project) -> str:
    """Output never holds an absolute path."""
    if not Path(name).is_absolute():
        return name
    try:
        return Path(os.path.relpath(name, project.sources)).as_posix()
    except ValueError:  # another drive
        return Path(name).name


def _what_is_missing(project: Project, missing: list[tuple[SourceTable, Path]]) -> str:
    if project.is_bundled and all(start == project.folder for _, start in missing):
        lead = f'The bundled game "{project.folder.name}" holds no rule text. Pass --sources DIR, a folder with:'
        return "\n".join([lead, *(f"  {table.path}  {table.about or ''}".rstrip() for table, _ in missing)])
    lines = []
    for table, start in dict.fromkeys(missing):
        cause = "it is a folder; add /*.txt or the like" if (start / table.path).is_dir() else "no such file"
        cause = "no file matches" if glob.has_magic(table.path) else cause
        depths = ("*", "*/*", f"{Path(table.path).parent}/*")
        nearby = [name for depth in depths for name in sorted(matching_files(depth, start))]
        nearby = [name for name in nearby if project.bounds.plus([start]).holds(start / name)]
        about = f" ({table.about})" if table.about else ""
        lines.append(f"{start / table.path}: {cause}{about}.{did_you_mean(table.path, nearby)}")
    return "\n".join(lines)

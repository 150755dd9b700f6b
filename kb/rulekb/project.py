"""A project's rulekb.toml: its editions and where their sources are."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from rulekb_ingest.columns import USUAL_NAMES
from rulekb_ingest.errors import InputError, did_you_mean
from rulekb_ingest.files import read_text
from rulekb_ingest.readers import FORMATS

from .codes import CODES
from .model import Severity
from .names import RESERVED_SLUG
from .toml_table import TomlTable

GAMES = Path(__file__).parent / "games"
DEFAULT_CITES = ("special rule", "rule", "ability", "condition")
_EDITION_ID = re.compile(r"[^\W_](?:[\w.-]*\w)?")
_SITE_FILE = re.compile(r"\.(?:html|js|webmanifest)$", re.IGNORECASE)
SITE_FOLDERS = ("assets", "changes", "pages")


@dataclass(frozen=True)
class SourceSpec:
    path: str
    format: str | None = None
    level: int | None = None
    about: str | None = None
    columns: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Edition:
    id: str
    title: str
    complete: bool = False
    _badge: str = field(default="", repr=False)
    _about: str | None = field(default=None, repr=False)
    _marked: str | None = field(default=None, repr=False)  # what <code> passages mean in this edition
    _sources: tuple[SourceSpec, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Project:
    title: str
    folder: Path
    sources: Path
    editions: tuple[Edition, ...]
    about: str | None = None
    url: str | None = None
    notice: str | None = None
    cites: tuple[str, ...] = DEFAULT_CITES
    severities: dict[str, Severity | None] = field(default_factory=dict)  # None turns a code off
    pages: tuple[tuple[str, str], ...] = ()  # a glob, and the edition whose rules those pages cite
    previous: Path | None = None
    has_corrections: bool = True

    @property
    def is_bundled(self) -> bool:
        return self.folder.parent == GAMES

    @property
    def corrections_path(self) -> Path:
        return self.folder / "corrections.toml"


def bundled_games() -> list[str]:
    return sorted(path.parent.name for path in GAMES.glob("*/rulekb.toml"))


def open_project(where: str | Path, sources: str | Path | None = None) -> Project:
    folder = _find_folder(Path(where))
    if sources is not None and not Path(sources).is_dir():
        raise InputError(f"{sources}: the sources folder does not exist.{_nearest_folder(Path(sources), [])}")
    path = folder / "rulekb.toml"
    table = TomlTable.parse(read_text(path), path)
    table.allow("title", "about", "url", "notice", "cites", "edition", "severity", "pages", "previous")
    editions = tuple(map(_edition, table.tables("edition")))
    ids = [edition.id for edition in editions]
    if not editions:
        table.fail('it lists no edition. Add [[edition]] with an id and sources, such as sources = ["rules.txt"].')
    if twice := next((id_ for id_ in ids if [other.casefold() for other in ids].count(id_.casefold()) > 1), None):
        table.fail(f'two editions have the id "{twice}".')
    url, previous = table.get("url", str), table.get("previous", str)
    if url and not re.fullmatch(r"https?://[^\s\"<>]+", url):
        table.fail('"url" must be a web address that starts with https://.')
    pages = [_file_table(item, table, "pages").allow("path", "edition") for item in table.items("pages")]
    return Project(
        title=table.get("title", str) or "Rules",
        folder=folder,
        sources=folder if sources is None else Path(sources),
        editions=editions,
        about=table.get("about", str),
        url=url,
        notice=table.get("notice", str),
        cites=table.texts("cites") or DEFAULT_CITES,
        severities=_severities(TomlTable(table.get("severity", dict) or {}, f"{path}: [severity]")),
        pages=tuple((page.text("path"), page.choice("edition", ids) or ids[-1]) for page in pages),
        previous=folder / previous if previous else None,
    )


def loose_project(files: dict[str, Path], complete: bool = False) -> Project:
    """A project with one file an edition, and nothing on disk but those files."""
    editions = [
        Edition(id_, str(file), complete, _badge=file.name, _sources=(SourceSpec(str(file)),))
        for id_, file in files.items()
    ]
    return Project("Rules", Path(), Path(), tuple(editions), has_corrections=False)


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


def _edition(table: TomlTable) -> Edition:
    table.allow("id", "title", "sources", "complete", "badge", "about", "marked")
    id_ = table.text("id")
    taken = id_.casefold() in SITE_FOLDERS or RESERVED_SLUG.fullmatch(id_.casefold()) or _SITE_FILE.search(id_)
    if not _EDITION_ID.fullmatch(id_) or taken or len(id_) > 50:
        table.fail(
            f'the id "{id_}" cannot name a folder of the site. '
            f"Use up to 50 letters, digits, dots and hyphens, and none of: {', '.join(SITE_FOLDERS)}."
        )
    if not table.items("sources"):
        table.fail(f'edition "{id_}" lists no "sources".')
    return Edition(
        id=id_,
        title=table.get("title", str) or id_,
        complete=bool(table.get("complete", bool)),
        _badge=table.get("badge", str) or id_,
        _about=table.get("about", str),
        _marked=table.get("marked", str),
        _sources=tuple(_source(_file_table(item, table, "sources")) for item in table.items("sources")),
    )


def _file_table(item: object, parent: TomlTable, key: str) -> TomlTable:
    if not isinstance(item, str | dict):
        parent.fail(f'"{key}" must list paths in quotes, or tables such as {{ path = "rules.md" }}.')
    return TomlTable({"path": item} if isinstance(item, str) else item, f"{parent.where}: {key}")


def _source(table: TomlTable) -> SourceSpec:
    table.allow("path", "format", "level", "about", "columns")
    columns = TomlTable(table.get("columns", dict) or {}, f"{table.where}: columns").allow(*USUAL_NAMES)
    level = table.get("level", int)
    if level is not None and not 1 <= level <= 6:
        table.fail('"level" must be a heading level from 1 to 6.')
    return SourceSpec(
        table.text("path"),
        table.choice("format", FORMATS),
        level,
        table.get("about", str),
        tuple((role, columns.text(role)) for role in columns.values),
    )


def _severities(table: TomlTable) -> dict[str, Severity | None]:
    table.allow(*CODES)
    chosen = {code: table.choice(code, ("error", "warning", "note", "off")) for code in table.values}
    return {code: None if level == "off" else cast(Severity, level) for code, level in chosen.items()}

"""What rulekb.toml may say: a class a table, a field a key."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from typing import get_args

from rulekb.language.names import RESERVED_SLUG
from rulekb.model.codes import CODES
from rulekb.model.finding import Severity
from rulekb.model.revision import CURRENT
from rulekb_ingest.evidence.columns import USUAL_HEADINGS
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.files.decoding import is_known_encoding
from rulekb_ingest.model.options import FORMAT_NAMES, Options, page_ranges

from .toml import Filled, PathTable, RefusedError, Texts, check_choice, check_keys

# The lists of the vocabulary whose entries are more than words.
_FORMS_OF_WORDS = {
    "opposites": (r"[^/]*/[^/]*", 'two sides, as in "day / night"'),
    "tag_parts": (r"\w+: [1-9]", 'a kind and the number of a part, as in "dice: 2"'),
    "tag_wordings": (r"\w+: [^{}]*\{\}[^{}]*", 'a kind and words around {}, as in "range: {} paces"'),
}

SITE_FOLDERS = ("assets", "changes", "pages")
_EDITION_ID = re.compile(r"[^\W_](?:[\w.-]*\w)?")
_LONGEST_EDITION_ID = 50
_SITE_FILE = re.compile(r"\.(?:html|js|webmanifest)$", re.IGNORECASE)
_WEB_ADDRESS = re.compile(r"https?://[^\s\"<>]+")
_HEADING_LEVELS = range(1, 7)


@dataclass(frozen=True, eq=False)
class SourceTable(PathTable):
    format: str | None = None
    level: int | None = None
    about: str | None = None
    columns: Mapping[str, Filled] = field(default_factory=dict)
    encoding: Filled | None = None
    kind: Filled | None = None
    pages: Filled | None = None  # of a PDF: "3, 10-40"
    symbols: Mapping[str, str] = field(default_factory=dict)  # what the codes of a symbol font stand for
    exclude: Texts = ()  # globs of files that `path` matches and that are no sources
    supplement: bool = False  # it is outside the edition's repository, may be missing, and only fills gaps

    def __post_init__(self) -> None:
        check_keys(self.columns, USUAL_HEADINGS, "columns")
        check_choice("format", self.format, FORMAT_NAMES)
        if self.level is not None and self.level not in _HEADING_LEVELS:
            raise RefusedError('"level" must be a heading level from 1 to 6.')
        if self.encoding and not is_known_encoding(self.encoding):
            raise RefusedError(f'unknown encoding "{self.encoding}". Write one such as "windows-1251" or "shift_jis".')
        if self.pages and not page_ranges(self.pages):
            raise RefusedError(f'"pages" must be written like "3, 10-40", not "{self.pages}".')

    @property
    def options(self) -> Options:
        pages = page_ranges(self.pages or "") or ()
        symbols = {code.upper(): words for code, words in self.symbols.items()}
        return Options(self.format, self.level, self.columns, self.encoding, pages, symbols)

    @property
    def overrides_detection(self) -> bool:
        return self.options != Options() or bool(self.kind)


@dataclass(frozen=True, eq=False)
class AmendmentTable(SourceTable):
    title: Filled | None = None
    version: Filled | None = None
    date: Filled | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_date(self.date)

    @property
    def options(self) -> Options:
        return replace(super().options, amends=True)

    @property
    def overrides_detection(self) -> bool:
        return self.options != Options(amends=True) or bool(self.title or self.version or self.date)


@dataclass(frozen=True)
class PageTable(PathTable):
    edition: str | None = None  # whose rules those pages cite; by default the last


@dataclass(frozen=True)
class RevisionTable:
    id: Filled
    title: str | None = None
    ref: Filled | None = None
    sources: tuple[SourceTable, ...] = ()
    date: Filled | None = None
    amendments: tuple[AmendmentTable, ...] = ()

    def __post_init__(self) -> None:
        if self.id.casefold() == CURRENT:
            raise RefusedError(f'the id "{CURRENT}" is taken: it means the edition\'s own sources.')
        if not _is_an_id(self.id):
            raise RefusedError(
                f'the id "{self.id}" cannot name a page. '
                f"Use up to {_LONGEST_EDITION_ID} letters, digits, dots and hyphens."
            )
        if not self.ref and not self.sources:
            raise RefusedError(f'revision "{self.id}" needs "sources" or a git "ref".')
        _check_git_words(ref=self.ref)
        _check_date(self.date)


@dataclass(frozen=True)
class EditionTable:
    id: Filled
    title: str | None = None
    sources: tuple[SourceTable, ...] = ()
    complete: bool = False
    badge: str | None = None
    about: str | None = None
    marked: str | None = None
    git: Filled | None = None
    ref: Filled | None = None
    optional: bool = False  # without its sources, the project goes on without it
    core_terms: Texts = ()
    revision: tuple[RevisionTable, ...] = ()  # its earlier states, oldest first
    date: Filled | None = None  # of its own sources
    amendments: tuple[AmendmentTable, ...] = ()  # errata and questions, oldest first
    base: Filled | None = None  # the edition whose rules it has, unless it changes them

    def __post_init__(self) -> None:
        if not _can_name_a_folder(self.id):
            raise RefusedError(
                f'the id "{self.id}" cannot name a folder of the site. Use up to {_LONGEST_EDITION_ID} letters, '
                f"digits, dots and hyphens, and none of: {', '.join(SITE_FOLDERS)}."
            )
        if not self.sources and not self.base:
            raise RefusedError(f'edition "{self.id}" lists no "sources".')
        if self.ref and not self.git:
            raise RefusedError('"ref" needs "git", the repository that it is a branch, tag or commit of.')
        _check_git_words(git=self.git, ref=self.ref)
        _check_date(self.date)
        if twice := _repeated(revision.id for revision in self.revision):
            raise RefusedError(f'two revisions have the id "{twice}".')

    @property
    def files(self) -> tuple[SourceTable, ...]:
        return (*self.sources, *self.amendments)

    def at(self, revision: RevisionTable) -> "EditionTable":
        ref = (revision.ref or self.ref) if self.git else None
        sources, amendments = revision.sources or self.sources, revision.amendments or self._amendments_at(revision)
        return replace(self, sources=sources, amendments=amendments, ref=ref, revision=(), optional=False)

    def _amendments_at(self, revision: RevisionTable) -> tuple[AmendmentTable, ...]:
        """Those that its commit has, or else those that are dated no later than it."""
        day = revision.date or day_in(revision.id) or ""
        in_its_commit = bool(revision.ref and not revision.sources)
        return tuple(
            own for own in self.amendments if (in_its_commit and not own.supplement) or (own.date and own.date <= day)
        )


@dataclass(frozen=True)
class Settings:
    title: str | None = None
    about: str | None = None
    url: str | None = None
    notice: str | None = None
    cites: Texts = ()
    edition: tuple[EditionTable, ...] = ()
    severity: Mapping[str, str] = field(default_factory=dict)
    pages: tuple[PageTable, ...] = ()
    previous: str | None = None
    vocabulary: Mapping[str, Texts] = field(default_factory=dict)
    borrow: Texts = ()  # projects whose corrections apply here too
    same_fields: Texts = ()  # each "S / Strength"

    def __post_init__(self) -> None:
        ids = [edition.id for edition in self.edition]
        if not ids:
            raise RefusedError(
                'it lists no edition. Add [[edition]] with an id and sources, such as sources = ["rules.txt"].'
            )
        if twice := _repeated(ids):
            raise RefusedError(f'two editions have the id "{twice}".')
        _check_bases({edition.id: edition.base for edition in self.edition})
        if self.url and not _WEB_ADDRESS.fullmatch(self.url):
            raise RefusedError('"url" must be a web address that starts with https://.')
        for page in self.pages:
            check_choice("edition", page.edition, ids, "pages")
        check_keys(self.severity, CODES, "[severity]")
        for code, level in self.severity.items():
            check_choice(code, level, (*get_args(Severity), "off"), "[severity]")
        check_keys(self.vocabulary, [words.name for words in fields(Vocabulary)], "[vocabulary]")
        for names in self.same_fields:
            if "/" not in names:
                raise RefusedError(f'"{names}" in "same_fields" must name two fields or more, as in "S / Strength".')
        for key, (pattern, what) in _FORMS_OF_WORDS.items():
            for words in self.vocabulary.get(key, ()):
                if not re.fullmatch(pattern, words):
                    raise RefusedError(f'[vocabulary]: "{words}" in "{key}" must have {what}.')


def _check_bases(bases: Mapping[str, str | None]) -> None:
    for id_, base in bases.items():
        check_choice("base", base, bases, f'edition "{id_}"')
    for id_ in bases:
        line = [id_]
        while base := bases[line[-1]]:
            if base in line:
                circle = " is based on ".join(f'"{own}"' for own in (*line[line.index(base) :], base))
                raise RefusedError(f"the editions' bases form a circle: {circle}.")
            line.append(base)


def _repeated(ids: Iterable[str]) -> str | None:
    listed = list(ids)
    uses = Counter(map(str.casefold, listed))
    return next((id_ for id_ in listed if uses[id_.casefold()] > 1), None)


def _check_git_words(**values: str | None) -> None:
    for key, value in values.items():
        if value and (value.startswith("-") or not value.isprintable()):
            raise RefusedError(f'"{key}" cannot start with "-", or hold a control character.')


def _check_date(written: str | None) -> None:
    if written and day_in(written) != written:
        raise RefusedError(f'"date" must be a day such as "2025-10-31", not "{written}".')


def day_in(words: str) -> str | None:
    """The day that "2025-10-31" or "2025-10" starts with."""
    found = re.match(r"(\d{4})-(\d\d)(?:-(\d\d))?(?!\d)", words)
    with suppress(ValueError):
        return found and datetime.date(int(found[1]), int(found[2]), int(found[3] or 1)).isoformat()
    return None


def _can_name_a_folder(id_: str) -> bool:
    is_taken = id_.casefold() in SITE_FOLDERS or RESERVED_SLUG.fullmatch(id_.casefold()) or _SITE_FILE.search(id_)
    return _is_an_id(id_) and not is_taken


def _is_an_id(id_: str) -> bool:
    return bool(_EDITION_ID.fullmatch(id_)) and len(id_) <= _LONGEST_EDITION_ID

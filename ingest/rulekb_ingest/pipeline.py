"""From a file to its entries: the steps, in order."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from .evidence.vocabulary import DEFAULT_VOCABULARY, Vocabulary
from .files import limits
from .files.opening import open_source, read_text
from .files.packed import PackedFile
from .files.paths import from_disk
from .model.document import Document, Dropped
from .model.entry import Entry
from .model.errors import InputError
from .model.options import Options, Vault
from .model.picture import Picture
from .model.progress import Progress, silent
from .model.reading import NOTE, Reading
from .model.source import Source
from .outline.accounting import account
from .outline.amendments import cut_amendments, for_amendments
from .outline.cutting import cut
from .outline.notes import cut_note, name_of_file
from .outline.pictures import with_pictures
from .outline.vault import NOTE_ENDINGS
from .readers import FORMATS, PLAIN_FORMATS, detect_format, packed_reader
from .readers.paragraphs import read_lines
from .text.request import Request


def read_path(
    path: Path, name: str, options: Options, vocabulary: Vocabulary = DEFAULT_VOCABULARY, progress: Progress = silent
) -> Reading:
    """`name` is what pages and findings call the file."""
    vocabulary = for_amendments(vocabulary) if options.amends else vocabulary
    file = PackedFile(path, from_disk(name), options, vocabulary, progress)
    if packed := packed_reader(file):
        format, reader = packed
        source, document = reader.read(file)
        if options.amends:
            return _cut_amendments(source, format, document, vocabulary)
        return _cut(source, format, document, options.level, vocabulary)
    if options.amends:
        return _read_amendments(open_source(path, name, options.encoding), options, vocabulary)
    if options.vault and path.suffix.lower() in NOTE_ENDINGS and not options.format and not options.level:
        return _read_note(Source(file.name, read_text(path, encoding=options.encoding)), options.vault, vocabulary)
    source = open_source(path, name, options.encoding)
    return read_source(source, options.format, options.level, options.columns, vocabulary)


def read_source(
    source: Source,
    format: str | None = None,
    level: int | None = None,
    columns: Mapping[str, str] | None = None,
    vocabulary: Vocabulary = DEFAULT_VOCABULARY,
) -> Reading:
    """`format`, `level` (the rules' heading level) and `columns` override detection."""
    request = Request(source, vocabulary, columns or {})
    format = format or detect_format(request)
    return _cut(source, format, FORMATS[format].read(request), level, vocabulary)


def _read_amendments(source: Source, options: Options, vocabulary: Vocabulary) -> Reading:
    request = Request(source, vocabulary, options.columns, has_chrome=False)
    format = options.format or detect_format(request)
    if format == "battlescribe":
        raise InputError(f'{source.name}: this is army-list data, and no errata. List it under "sources".')
    document = read_lines(request) if format in PLAIN_FORMATS else FORMATS[format].read(request)
    return _cut_amendments(source, format, document, vocabulary)


def _cut_amendments(source: Source, format: str, document: Document, vocabulary: Vocabulary) -> Reading:
    return _reading(source, format, replace(document, entries=[]), *cut_amendments(document, vocabulary))


def _read_note(source: Source, vault: Vault, vocabulary: Vocabulary) -> Reading:
    document = FORMATS["markdown"].read(Request(source, vocabulary, has_chrome=False))
    if note := cut_note(source, document, vault, vocabulary):
        return _reading(source, NOTE, document, *note)
    chapter = _cut(source, "markdown", replace(document, is_whole_book=True), None, vocabulary)
    entries = (replace(entry, chapter_file=name_of_file(source.name)) for entry in chapter.entries)
    return replace(chapter, entries=tuple(entries))


def _cut(source: Source, format: str, document: Document, level: int | None, vocabulary: Vocabulary) -> Reading:
    return _reading(source, format, document, *cut(document, level, vocabulary))


def _reading(source: Source, format: str, document: Document, entries: list[Entry], left_out: list[Dropped]) -> Reading:
    entries += document.entries
    limits.check_rules(source.name, len(entries))
    declared = document.dropped + left_out
    dropped = account(source, entries, [piece for piece in declared if piece.holds is None], document.syntax)
    introductions = sorted((own.holds for own in declared if isinstance(own.holds, Entry)), key=lambda own: own.place)
    pictures = [piece for piece in declared if isinstance(piece.holds, Picture | str)]
    content, loose = with_pictures(source, entries + introductions, pictures)
    return Reading(
        source,
        format,
        tuple(content[: len(entries)]),
        dropped,
        document.catalogue,
        tuple(document.ragged_rows),
        tuple(content[len(entries) :]),
        tuple((picture.start, str(picture.holds)) for picture in loose),
    )

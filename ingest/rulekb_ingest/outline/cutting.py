"""From any reader's blocks to entries. Evidence makes one tree of headings, it is judged once, and then it is cut."""

from dataclasses import replace

from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.document import Document, Dropped
from rulekb_ingest.model.entry import Entry
from rulekb_ingest.model.picture import Picture

from .book.rules import numbered_outline
from .entries import entries_of
from .glossary import with_glossaries
from .judging import judge
from .names import told_apart, with_two_part_names
from .pictures import note_lone_pictures
from .topics import outline


def cut(document: Document, level: int | None, vocabulary: Vocabulary) -> tuple[list[Entry], list[Dropped]]:
    """`level` is the user's choice of the rules' heading level."""
    dropped: list[Dropped] = []
    pictures = [piece for piece in document.dropped if isinstance(piece.holds, Picture)]
    is_open = not level and document.level is None
    if numbered := numbered_outline(document.parts, dropped, vocabulary) if is_open else None:
        document = Document()  # whose front matter alone is left to judge
    elif is_open:
        document = with_glossaries(document, dropped, vocabulary)
    root = numbered or outline(document.parts, vocabulary)
    note_lone_pictures(root, pictures)
    is_book = judge(root, level or document.level, bool(level), document.is_whole_book, dropped)
    entries = with_two_part_names(list(entries_of(root, dropped)), vocabulary)
    entries = [replace(entry, in_whole_book=True) for entry in entries] if is_book else entries
    return told_apart(entries) if is_book or numbered else entries, dropped

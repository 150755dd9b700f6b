"""Compares two texts: the passes, in order. The verdict comes first, and nothing after it can overturn it."""

from collections.abc import Iterator
from dataclasses import replace

from rulekb.language.names import fold
from rulekb.language.sameness import same_words
from rulekb.model.diff import Phrase, Row, Status, TextChange, Value
from rulekb_ingest.model.entry import Entry

from .align.hunks import Edit, Hunk, crude_phrases, on_its_side, phrases
from .align.pairing import Match
from .align.pieces import outline
from .align.points import points_of, shown
from .align.tables import overlay
from .align.texts import Texts, wording
from .sweeps.survey import Context
from .values.cells import TableChange, compare_tables
from .values.finder import Cited, values_in
from .values.parts import values_of_parts

# The share of the shorter text that must live on, and of both together, for "edited" rather than "rewritten".
_KEPT_OF_SHORTER = 0.45
_KEPT_OF_BOTH = 0.2
# A stat block is read by its fields and parts, however little of its wording is left.
_SUBJECTS_OF_A_STAT_BLOCK = 3
_NONE_CITED = Cited()


def compare_texts(old: Entry, new: Entry, context: Context, cited: Cited = _NONE_CITED) -> TextChange:
    """Of their words alone: not their fields, nor their marks."""
    if old.whole_text() == new.whole_text():
        return TextChange("unchanged")
    if same_words(old, new):
        return TextChange("cosmetic")
    return context.cache.hold(
        lambda: ("comparison", wording(old), wording(new), context.key, repr(cited)),
        lambda: _described(old, new, context, cited),
    )


def _described(old: Entry, new: Entry, context: Context, cited: Cited) -> TextChange:
    texts = context.texts.get((old, new)) or Texts.of((outline(old), outline(new)), context.sweeps.renames)
    edits = context.sweeps.edits(texts)
    matches = [edit.match for edit in edits]
    status = _edited_or_rewritten(matches)

    headings = {-own.section: own.text for own in texts.old if own.is_heading}
    headings |= {own.section: own.text for own in texts.new if own.is_heading}
    tables = {edit: _table(edit.match, texts, context) for edit in edits if _role(edit.match) == "table"}
    of_parts = values_of_parts(edits, texts)
    of_prose = values_in(edits, cited, context.vocabulary, headings, status == "rewritten")
    of_tables = (value for table in tables.values() for value in table.values)
    values = sorted(dict.fromkeys((*of_parts.values, *of_tables, *of_prose.values)), key=_weight)

    rows = tuple(_rows(edits, tables, of_parts.hunks | of_prose.hunks))
    if not any(row.changed for row in rows):
        # The texts differ in a way that the passes above do not know.
        rows = (Row(crude_phrases(old.whole_text(), new.whole_text())),)
    points = points_of(matches, context.jargon) if status == "rewritten" else []
    return TextChange(status, tuple(values), rows, tuple(shown(point, context.jargon) for point in points))


def _role(match: Match) -> str:
    return next(own.role for own in (match.new, match.old) if own)


def _table(match: Match, texts: Texts, context: Context) -> TableChange:
    old, new = (texts.pieces[side].grid if side else None for side in (match.old, match.new))
    change = compare_tables(overlay(old, new), context.vocabulary)

    def is_sweeping(value: Value) -> bool:
        return None in (value.old, value.new) and (fold(value.field or ""), not value.new) in context.sweeps.lone_names

    return replace(change, values=[replace(value, is_minor=is_sweeping(value)) for value in change.values])


def _rows(edits: list[Edit], tables: dict[Edit, TableChange], valued: set[tuple[Edit, Hunk]]) -> Iterator[Row]:
    for edit in edits:
        match = edit.match
        if edit in tables:
            yield from (replace(row, moved=row.moved or match.moved, was_at=match.was_at) for row in tables[edit].rows)
            continue
        sentence = match.new or match.old
        assert sentence
        if match.old and match.new:
            own = [hunk for hunk in edit.hunks if (edit, hunk) in valued]
            found = phrases(match.old, match.new, edit.hunks, edit.swept, own)
        else:
            found = (Phrase(*on_its_side(sentence.text, not match.new), changed=True, is_sweeping=edit.is_stock),)
        has_moved = match.moved or match.crosses_sections
        yield Row(
            found, has_moved, sentence.role in ("heading", "name"), sentence.starts_paragraph, was_at=match.was_at
        )


def _weight(value: Value) -> tuple[bool, ...]:
    """Old beside new comes first, figures before words, and then what was gained or lost."""
    is_lone = None in (value.old, value.new)
    return value.is_minor, is_lone, not is_lone and value.kind != "number"


def _edited_or_rewritten(matches: list[Match]) -> Status:
    old = sum(len(match.old.words) for match in matches if match.old)
    new = sum(len(match.new.words) for match in matches if match.new)
    kept = sum(m.likeness * (len(m.old.words) + len(m.new.words)) / 2 for m in matches if m.old and m.new)
    recognisable = kept >= _KEPT_OF_SHORTER * min(old, new) and kept >= _KEPT_OF_BOTH * (old + new) / 2
    subjects = sum(bool(match.old and match.new and match.new.is_pinned) for match in matches)
    return "edited" if recognisable or subjects >= _SUBJECTS_OF_A_STAT_BLOCK or not min(old, new) else "rewritten"

"""Compares two rules."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from rulekb.language.names import fold, same_but_for_bracket
from rulekb.language.words import key_of, without_line_ends
from rulekb.model.diff import Change, Phrase, Row, Status, TextChange
from rulekb.model.lineage import Lineage
from rulekb.model.rule import Rule
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.entry import Entry

from .align import Match, align
from .fields import FieldNames, compare_fields, compare_prices
from .flavour import flavour_bears_on_play
from .headings import heading_values
from .phrases import hunks, phrases
from .sentences import Sentence, sentences_of
from .values import ValueFinder

# The share of the shorter text that must live on, and of both together, for "edited" rather than "rewritten".
_KEPT_OF_SHORTER = 0.45
_KEPT_OF_BOTH = 0.2
_BY_WEIGHT = ("unchanged", "cosmetic", "edited", "rewritten")


def compare(
    old: Rule,
    new: Rule,
    lineage: Lineage | None,
    vocabulary: Vocabulary,
    lost_names: Sequence[str] = (),
    gained_names: Sequence[str] = (),
    field_names: FieldNames | None = None,
) -> Change:
    """`lost_names` and `gained_names` are the rules that only one side cites, as it writes them."""
    above = heading_values(old, new, vocabulary)
    texts = old.entry, new.entry
    stats = TextChange("unchanged")
    if (old.fields and new.fields) or old.entry.own_fields() or new.entry.own_fields():
        stats = compare_fields(old, new, field_names or FieldNames())
        texts = _without_fields(old.entry), _without_fields(new.entry)
    prices = compare_prices(old, new) if old.prices or new.prices else []
    text = compare_texts(*texts, vocabulary, lost_names, gained_names, always_align=bool(above))
    figures = sum(value.kind == "number" and None not in (value.old, value.new) for value in text.values)
    paired_first = sorted((*stats.values, *prices), key=lambda value: None in (value.old, value.new))
    values = (*paired_first, *text.values[:figures], *above, *text.values[figures:])
    status = max(text.status, stats.status, "edited" if prices else "unchanged", key=_BY_WEIGHT.index)
    return Change(old, new, cast(Status, status), _is_renamed(old, new), values, lineage, rows=stats.rows + text.rows)


def _without_fields(entry: Entry) -> Entry:
    return replace(entry, fields=(), sections=entry.prose_sections)


def compare_texts(
    old: Entry,
    new: Entry,
    vocabulary: Vocabulary,
    lost_names: Sequence[str] = (),
    gained_names: Sequence[str] = (),
    always_align: bool = False,
) -> TextChange:
    if not always_align and old.whole_text() == new.whole_text():
        return TextChange("unchanged")
    if not always_align and without_line_ends(old.whole_text()) == without_line_ends(new.whole_text()):
        return TextChange("cosmetic")
    with_flavour = flavour_bears_on_play(old, new, vocabulary)
    before, after = sentences_of(old, with_flavour), sentences_of(new, with_flavour)
    if not always_align and _meaning(before) == _meaning(after):
        return TextChange("cosmetic")
    matches = align(before, after)
    finder = ValueFinder(matches, list(lost_names), list(gained_names), vocabulary)
    rows = tuple(_row(match, finder) for match in matches)
    return TextChange(_status(matches), tuple(finder.values()), rows)


def _is_renamed(old: Rule, new: Rule) -> bool:
    if not old.name or not new.name:
        return False
    return fold(old.name) != fold(new.name) and not same_but_for_bracket(old.name, new.name)


def _meaning(sentences: list[Sentence]) -> str:
    return "".join([key_of(sentence.words) for sentence in sentences])


def _row(match: Match, finder: ValueFinder) -> Row:
    sentence = match.new or match.old
    assert sentence
    if match.old and match.new:
        changes = hunks(match.old, match.new)
        if changes:
            finder.add_aligned(match.old, match.new, match.likeness, changes)
        shown = phrases(match.old, match.new, changes)
    else:
        finder.add_unaligned(sentence, is_old=match.new is None)
        shown = (Phrase(sentence.text * (match.new is None), sentence.text * (match.old is None), changed=True),)
    return Row(shown, match.moved, sentence.is_heading, sentence.starts_paragraph)


def _status(matches: list[Match]) -> Status:
    old = sum(len(match.old.words) for match in matches if match.old)
    new = sum(len(match.new.words) for match in matches if match.new)
    kept = sum(m.likeness * (len(m.old.words) + len(m.new.words)) / 2 for m in matches if m.old and m.new)
    recognisable = kept >= _KEPT_OF_SHORTER * min(old, new) and kept >= _KEPT_OF_BOTH * (old + new) / 2
    return "edited" if recognisable or not min(old, new) else "rewritten"

"""Compares two rules."""

from collections.abc import Sequence
from dataclasses import dataclass

from rulekb.language.names import fold, same_but_for_bracket
from rulekb.language.words import key_of
from rulekb.model.diff import Change, Phrase, Row, Status, Value
from rulekb.model.lineage import Lineage
from rulekb.model.rule import Rule
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.entry import Entry

from .align import Match, align
from .flavour import flavour_bears_on_play
from .headings import heading_values
from .phrases import hunks, phrases
from .sentences import Sentence, sentences_of
from .values import ValueFinder

# The share of the shorter text that must live on, and of both together, for "edited" rather than "rewritten".
_KEPT_OF_SHORTER = 0.45
_KEPT_OF_BOTH = 0.2


@dataclass(frozen=True)
class TextChange:
    status: Status
    values: tuple[Value, ...] = ()
    rows: tuple[Row, ...] = ()


def compare(
    old: Rule,
    new: Rule,
    lineage: Lineage | None,
    vocabulary: Vocabulary,
    lost_names: Sequence[str] = (),
    gained_names: Sequence[str] = (),
) -> Change:
    """`lost_names` and `gained_names` are the rules that only one side cites, as it writes them."""
    above = heading_values(old, new, vocabulary)
    text = compare_texts(old.entry, new.entry, vocabulary, lost_names, gained_names, always_align=bool(above))
    figures = sum(value.kind == "number" and None not in (value.old, value.new) for value in text.values)
    values = (*text.values[:figures], *above, *text.values[figures:])
    return Change(old, new, text.status, _is_renamed(old, new), values, lineage, rows=text.rows)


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

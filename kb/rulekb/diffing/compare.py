"""Compares two rules."""

import re
from collections.abc import Sequence

from ..model import Lineage, Rule
from ..names import fold, heading_value, same_but_for_bracket, split_qualifier
from ..wording import cosmetic_key, key_of
from .align import Match, align
from .flavour import flavour_bears_on_play
from .model import Change, Phrase, Row, Status, Value
from .phrases import hunks, phrases
from .sentences import Sentence, sentences_of
from .values import ValueFinder

# The share of the shorter text that must live on, and of both together, for "edited" rather than "rewritten".
_KEPT_OF_SHORTER = 0.45
_KEPT_OF_BOTH = 0.2
_FIGURE = re.compile(
    r"(?i)(?:(?<=level )|(?<=tier )|(?<=rank ))\d+|\d+(?:st|nd|rd|th)?(?=[ -](?:level|tier|rank|points?|pts)\b)"
)


def compare(
    old: Rule, new: Rule, lineage: Lineage | None, lost_names: Sequence[str] = (), gained_names: Sequence[str] = ()
) -> Change:
    """`lost_names` and `gained_names` are the rules that only one side cites, as it writes them."""
    renamed = bool(
        old.name and new.name and fold(old.name) != fold(new.name) and not same_but_for_bracket(old.name, new.name)
    )
    parameter = _heading_values(old, new)
    if not parameter and old._entry.whole_text() == new._entry.whole_text():
        return Change(old, new, "unchanged", renamed, lineage=lineage)
    with_flavour = flavour_bears_on_play(old._entry, new._entry)
    before, after = sentences_of(old._entry, with_flavour), sentences_of(new._entry, with_flavour)
    if not parameter and _meaning(before) == _meaning(after):
        return Change(old, new, "cosmetic", renamed, lineage=lineage)
    matches = align(before, after)
    finder = ValueFinder(matches, list(lost_names), list(gained_names))
    rows = tuple(_row(match, finder) for match in matches)
    values = finder.values()
    figures = sum(value.kind == "number" and None not in (value.old, value.new) for value in values)
    values[figures:figures] = parameter
    return Change(old, new, _status(matches), renamed, tuple(values), lineage, _rows=rows)


def _meaning(sentences: list[Sentence]) -> str:
    return "".join([key_of(sentence.words) for sentence in sentences])


def _heading_values(old: Rule, new: Rule) -> list[Value]:
    """A changed (X), value or tag. An inferred name cannot show that its heading had no (X)."""
    found = []
    a, b = (heading_value(rule.name or "") or rule.parameter for rule in (old, new))
    unknown = any(side is None and rule.named_by in (None, "inferred") for side, rule in ((a, old), (b, new)))
    if not unknown and cosmetic_key(a or "") != cosmetic_key(b or ""):
        found.append(
            Value(a and f"({a})", b and f"({b})", "parameter", f"{split_qualifier(new.name or old.name or '')[0]} ", "")
        )
    lost, gained = _tags_lost(old, new), _tags_lost(new, old)
    if lost or gained:
        found.append(Value(", ".join(lost) or None, ", ".join(gained) or None, "tag", "Tags: ", ""))
    return found


def _tags_lost(rule: Rule, other: Rule) -> list[str]:
    """Chapters are rearranged freely, so one counts only if its figure changed: from "Level 1" to "Level 2"."""
    if rule._own_tags is None or other._own_tags is None:
        own = []
    else:
        own = [tag for tag in rule._own_tags if fold(tag) not in map(fold, other._own_tags)]
    chapters = {fold(str(group)): _FIGURE.sub("0", str(group)) for group in other._entry.groups}
    moved = [
        str(group)
        for group in rule._entry.groups
        if fold(str(group)) not in chapters and _FIGURE.sub("0", str(group)) in chapters.values()
    ]
    return own + moved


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

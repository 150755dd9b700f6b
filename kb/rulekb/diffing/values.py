"""The changes that bear on play, old beside new."""

from collections.abc import Iterator
from itertools import product
from typing import get_args

from rulekb.language.opposites import are_opposites
from rulekb.language.similarity import GLUE, stem
from rulekb.model.diff import Value, ValueKind
from rulekb_ingest.evidence.vocabulary import Vocabulary

from .align import Match
from .clauses import cells, clauses
from .phrases import Hunk, hunks_within
from .sentences import Sentence
from .terms import Term, terms

_CONTEXT_WORDS = 5
# In sentences less alike than this, a stray "may" or "all" is rewording rather than a change.
_CLOSE = 0.62
# A short sentence is unlike itself after a change of this many words, and still close.
_FEW_WORDS = 4
# In a longer rewritten stretch, two terms are not at one place.
_WIDEST_PLACE = 8
_KIND_ORDER: tuple[str, ...] = get_args(ValueKind)


class ValueFinder:
    """Collects one pair of rules' values, match by match."""

    def __init__(
        self, matches: list[Match], lost_names: list[str], gained_names: list[str], vocabulary: Vocabulary
    ) -> None:
        self._matches, self._vocabulary = matches, vocabulary
        self._names = {m.old: lost_names for m in matches} | {m.new: gained_names for m in matches}
        self._found: dict[Sentence, list[Term]] = {}
        self._key_sets: dict[tuple[bool, bool], set[str]] = {}
        self._paired: list[Value] = []
        self._alone: list[tuple[Term, bool, bool]] = []  # a term, whether it is old, and whether it is aligned

    def _terms(self, sentence: Sentence) -> list[Term]:
        if sentence not in self._found:
            self._found[sentence] = terms(sentence, self._vocabulary, self._names[sentence])
        return self._found[sentence]

    def _other_side_has(self, term: Term, is_old: bool, only_unaligned: bool = False) -> bool:
        if (is_old, only_unaligned) not in self._key_sets:
            others = [m.new if is_old else m.old for m in self._matches if not (only_unaligned and m.old and m.new)]
            keys = {found.key for other in others if other for found in self._terms(other) if not found.in_example}
            self._key_sets[is_old, only_unaligned] = keys
        return term.key in self._key_sets[is_old, only_unaligned]

    def add_unaligned(self, sentence: Sentence, is_old: bool) -> None:
        for term in self._terms(sentence):
            lacking = term.kind == "reference" or (term.is_quantity and not self._other_side_has(term, is_old))
            if lacking and not term.in_example:
                self._alone.append((term, is_old, False))

    def add_aligned(self, old: Sentence, new: Sentence, likeness: float, hunks: list[Hunk]) -> None:
        """Marks the hunks that hold a value."""
        close = likeness >= _CLOSE or sum(len(hunk.old) + len(hunk.new) for hunk in hunks) <= _FEW_WORDS
        old_terms, new_terms = self._terms(old), self._terms(new)
        parts = cells(old, new) or clauses(old, new, old_terms, new_terms)
        for before, after in parts:
            # What comes before the part counts as one change, which puts the part's words side by side.
            changes = [Hunk(range(before.start), range(after.start)), *hunks_within(old, new, before, after)]
            a = [term for term in old_terms if term.words.start in before]
            b = [term for term in new_terms if term.words.start in after]
            self._add_terms(old, new, *_unmatched(a, b, changes), changes, hunks, close)
        if not parts:
            self._add_terms(old, new, *_unmatched(old_terms, new_terms, hunks), hunks, hunks, close)
        for lost, gained in _opposites(old, new, hunks, self._vocabulary) if close else ():
            self._paired.append(Value(lost.text, gained.text, "opposite", *_context(gained)))
            _mark(hunks, lost, gained)

    def _add_terms(
        self,
        old: Sentence,
        new: Sentence,
        lost: list[Term],
        gained: list[Term],
        changes: list[Hunk],
        shown: list[Hunk],
        close: bool,
    ) -> None:
        for a, b in _counterparts(lost, gained, changes, close):
            unchanged = (
                not close and a.kind == "number" and self._other_side_has(a, True) and self._other_side_has(b, False)
            )
            if not unchanged:
                self._paired.append(_value(a, b, lost, gained))
                _mark(shown, a, b)
        for side, is_old in ((lost, True), (gained, False)):
            for term in side:
                if self._is_noise(term, is_old, close):
                    continue
                always_counts = term.is_quantity or term.kind == "reference"
                negates = _negates_shared_word(term, new if is_old else old)
                if always_counts or negates or (close and _is_small(changes, term, is_old)):
                    self._alone.append((term, is_old, True))
                    _mark(shown, term if is_old else None, None if is_old else term)

    def _is_noise(self, term: Term, is_old: bool, close: bool) -> bool:
        """A measure without its figure, "one" as a pronoun, a figure that only moved, or a reworded example."""
        if term.kind == "unit" or term.text.startswith("one"):
            return True
        only_moved = term.is_quantity and self._other_side_has(term, is_old, only_unaligned=close)
        return only_moved or (term.in_example and not close)

    def values(self) -> list[Value]:
        """Old beside new comes first, and figures before words."""
        shown = {(value.old or "").casefold() for value in self._paired if value.kind == "reference"}
        shown |= {(value.new or "").casefold() for value in self._paired if value.kind == "reference"}
        alone: dict[object, Value] = {}
        for term, is_old, aligned in self._alone:
            if term.kind != "reference" or term.text.casefold() not in shown:
                value = Value(term.text if is_old else None, None if is_old else term.text, term.kind, *_context(term))
                alone.setdefault(
                    (term.key, is_old, term.sentence if aligned and term.kind != "reference" else None), value
                )
        ranked = [*dict.fromkeys(self._paired), *alone.values()]
        return sorted(ranked, key=lambda value: (None in (value.old, value.new), _KIND_ORDER.index(value.kind)))


def _overlaps(term: Term, positions: range) -> bool:
    """An empty range is the gap where words came or went; it counts inside a term."""
    if positions:
        return term.words.start < positions.stop and positions.start < term.words.stop
    return term.words.start < positions.start < term.words.stop


def _unmatched(old: list[Term], new: list[Term], hunks: list[Hunk]) -> tuple[list[Term], list[Term]]:
    """Terms without their like at the same place, or beside the same word."""
    lost, gained = [], list(new)
    for term in old:
        place = _new_place(term, hunks)
        twins = [other for other in gained if other.key == term.key]
        twin = next(
            (other for other in twins if other.words.start < place.stop and place.start < other.words.stop), None
        )
        if twin:
            gained.remove(twin)
        else:
            lost.append(term)
    for term in list(lost):
        if twin := next(
            (other for other in gained if other.key == term.key and _neighbours(other) & _neighbours(term)), None
        ):
            lost.remove(term)
            gained.remove(twin)
    return lost, gained


def _new_place(term: Term, hunks: list[Hunk]) -> range:
    """Where an old term's words are in the new sentence, give or take the changes that touch them."""
    shift = sum(len(hunk.new) - len(hunk.old) for hunk in hunks if hunk.old.stop <= term.words.start)
    touching = [hunk.new for hunk in hunks if _overlaps(term, hunk.old)]
    if not touching:
        return range(term.words.start + shift, term.words.stop + shift)
    growth = sum(len(hunk.new) - len(hunk.old) for hunk in hunks if _overlaps(term, hunk.old))
    return range(
        min(touching[0].start, term.words.start + shift), max(touching[-1].stop, term.words.stop + shift + growth)
    )


def _neighbours(term: Term) -> set[str]:
    """What the term is about: the word after it, or at a sentence's end the word before."""
    words = [word for word, _, _ in term.sentence.words]
    after = words[term.words.stop : term.words.stop + 1]
    return {
        after[0]
        if after and after[0].isalpha()
        else "<" + "".join(words[max(term.words.start - 1, 0) : term.words.start])
    }


def _family(term: Term) -> str:
    return "number" if term.is_quantity or term.key.isdigit() else term.kind


def _counterparts(lost: list[Term], gained: list[Term], hunks: list[Hunk], close: bool) -> Iterator[tuple[Term, Term]]:
    """Takes out pairs of one kind: at the same place, then beside the same word, then the last of their kind."""

    def at_same_place(a: Term, b: Term) -> bool:
        place = _new_place(a, hunks)
        overlaps = b.words.start < place.stop and place.start < b.words.stop
        place_is_telling = close or len(place) < _WIDEST_PLACE or _family(a) == "number"
        return overlaps and place_is_telling

    def beside_same_word(a: Term, b: Term) -> bool:
        return bool(_neighbours(a) & _neighbours(b))

    def last_figures(a: Term, b: Term) -> bool:
        alone = all(sum(term.kind == "number" for term in side) == 1 for side in (lost, gained))
        return alone and a.kind == b.kind == "number" and _shape(a) == _shape(b)

    for fits in (
        lambda a, b: at_same_place(a, b) and _shape(a) == _shape(b),
        at_same_place,
        beside_same_word,
        last_figures,
    ):
        for a in list(lost):
            alike = (b for b in gained if (a.kind == b.kind or _family(a) == _family(b)) and fits(a, b))
            if a in lost and (b := next(alike, None)):
                lost.remove(a)
                gained.remove(b)
                if a.key != b.key:
                    yield a, b


def _opposites(old: Sentence, new: Sentence, hunks: list[Hunk], vocabulary: Vocabulary) -> Iterator[tuple[Term, Term]]:
    """Small changes that turn a word round: "and" to "or", "a friendly" to "an enemy"."""
    for hunk in hunks:
        if len(hunk.old) <= 2 and len(hunk.new) <= 2:
            for i, j in product(hunk.old, hunk.new):
                a, b = old.words[i][0], new.words[j][0]
                if are_opposites(a, b, vocabulary):
                    yield Term("opposite", a, old, range(i, i + 1)), Term("opposite", b, new, range(j, j + 1))


def _shape(term: Term) -> tuple[bool, ...]:
    """Distances, dice, target numbers and modifiers do not stand in for each other."""
    return term.key.endswith('"'), "d" in term.key, term.key.endswith("+"), term.key[0] in "+-"


def _value(a: Term, b: Term, lost: list[Term], gained: list[Term]) -> Value:
    """A number and its unit that both change are one value: "1 minute" beside "8 hours"."""
    units = [
        next((term for term in side if term.kind == "unit" and 0 <= term.words.start - number.words.stop < 2), None)
        for number, side in ((a, lost), (b, gained))
    ]
    if units[0] and units[1]:
        lost.remove(units[0])
        gained.remove(units[1])
        a, b = (
            Term(n.kind, n.key, n.sentence, range(n.words.start, u.words.stop))
            for n, u in ((a, units[0]), (b, units[1]))
        )
    return Value(a.text, b.text, "number" if _family(b) == "number" else b.kind, *_context(b))


def _negates_shared_word(term: Term, other: Sentence) -> bool:
    """A "not" whose verb the other sentence still has, as opposed to one that went with its whole clause."""
    if term.kind != "permission" or not any(word in term.key for word in ("no", "never")):
        return False
    following = [word for word, _, _ in term.sentence.words[term.words.stop :] if word not in GLUE][:1]
    return all(stem(word) in {stem(own) for own, _, _ in other.words} for word in following)


def _is_small(hunks: list[Hunk], term: Term, is_old: bool) -> bool:
    """The term is most of its change, not one word of a rewritten clause."""
    touched = [hunk for hunk in hunks if _overlaps(term, hunk.old if is_old else hunk.new)]
    return all(max(len(hunk.old), len(hunk.new)) <= len(term.words) + 2 for hunk in touched)


def _mark(hunks: list[Hunk], old: Term | None, new: Term | None) -> None:
    for hunk in hunks:
        hunk.has_value |= bool(old and _overlaps(old, hunk.old)) or bool(new and _overlaps(new, hunk.new))


def _context(term: Term) -> tuple[str, str]:
    """The words around a term. Each keeps the space, or lack of one, that parts it from the term."""
    start, end = term.span
    lead, rest, label = term.sentence.text[:start], term.sentence.text[end:], ""
    columns, column = term.sentence.columns, lead.count(" | ")
    if 0 < column < len(columns) and columns[column]:
        # In a table, the row's and the column's name say more than the figures on either side.
        row = lead.partition(" | ")[0]
        row = row if any(map(str.isalpha, row)) else f"{columns[0]} {row}".strip()
        lead, rest, label = lead.rpartition(" | ")[2], rest.partition(" | ")[0], f"{row}, {columns[column]}: "
    before, after = lead.split(" "), rest.split(" ")
    kept = _CONTEXT_WORDS + 1
    return label + "…" * (len(before) > kept) + " ".join(before[-kept:]), " ".join(after[:kept]) + "…" * (
        len(after) > kept
    )

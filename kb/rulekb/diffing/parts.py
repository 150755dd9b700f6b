"""Pairs the cells or clauses of two aligned sentences, so that a value stays with its subject."""

from itertools import pairwise, permutations

from ..similarity import GLUE, stem
from .sentences import Sentence
from .terms import Term

Parts = list[tuple[range, range]]

_CLAUSE_JOINERS = frozenset({",", ";", "and", "but"})
_MOST_CLAUSES = 5
_VALUED = ("number", "permission")  # other terms, such as "minimum", also say what a clause is about
# Two clauses are about the same if they share this much of their other words.
_SAME_SUBJECT = 0.5


def cells(old: Sentence, new: Sentence) -> Parts:
    """Two rows of a table, by column. Empty unless they have the same columns, in any order."""
    if not old.columns or not new.columns:
        return []
    before, after = ([column.casefold() for column in row.columns] for row in (old, new))
    left, right = old.cells(), new.cells()
    if sorted(before) != sorted(after) or not len(left) == len(right) == len(before):
        return []
    order = [sorted(range(len(names)), key=names.__getitem__) for names in (before, after)]
    return [(left[i], right[j]) for i, j in sorted(zip(*order, strict=True))]


def clauses(old: Sentence, new: Sentence, old_terms: list[Term], new_terms: list[Term]) -> Parts:
    """Empty unless the sentences have the same clauses but for their values, in any order."""
    if len(old_terms) < 2 or len(new_terms) < 2:
        return []
    left, right = _clauses(old, old_terms), _clauses(new, new_terms)
    if not 1 < len(left) == len(right) <= _MOST_CLAUSES:
        return []
    # "Each model gains" leads up to every clause, and says nothing for the first.
    lead = next((i for i, (a, b) in enumerate(zip(old.words, new.words, strict=False)) if a[0] != b[0]), 0)
    lead = min(
        [lead, *(term.words.start for term in (*old_terms, *new_terms) if term.kind in _VALUED or lead in term.words)]
    )
    for skipped in (0, lead):
        a, b = _subjects(old, left, old_terms, skipped), _subjects(new, right, new_terms, skipped)
        shares = [[len(x & y) / len(x | y) if x and y else 0.0 for y in b] for x in a]
        fitting = [
            (sum(scores), order)
            for order in permutations(range(len(right)))
            if min(scores := [shares[i][j] for i, j in enumerate(order)]) >= _SAME_SUBJECT
        ]
        if fitting:
            _, order = max(fitting, key=lambda fit: fit[0])
            left, right = (
                [range(max(part.start, lead), max(part.stop, lead)) for part in side] for side in (left, right)
            )
            parts = [(left[i], right[j]) for i, j in enumerate(order)]
            balanced = all(_figures(old_terms, x) == _figures(new_terms, y) for x, y in parts)
            return parts if balanced else []
    return []


def _figures(terms: list[Term], part: range) -> int:
    return sum(term.kind == "number" and term.words.start in part for term in terms)


def _clauses(sentence: Sentence, terms: list[Term]) -> list[range]:
    in_a_term = {position for term in terms for position in term.words}
    joints = [i for i, (word, _, _) in enumerate(sentence.words) if word in _CLAUSE_JOINERS and i not in in_a_term]
    return list(filter(None, (range(a + 1, b) for a, b in pairwise([-1, *joints, len(sentence.words)]))))


def _subjects(sentence: Sentence, parts: list[range], terms: list[Term], skipped: int) -> list[set[str]]:
    valued = {position for term in terms if term.kind in _VALUED for position in term.words}
    words = [word for word, _, _ in sentence.words]
    return [
        {stem(words[i]) for i in part if i >= skipped and i not in valued and words[i] not in GLUE} for part in parts
    ]

"""Pairs the clauses of two aligned sentences, so that a value stays with its subject."""

from itertools import permutations

from rulekb.language.similarity import GLUE, stem

from .sentences import Sentence
from .terms import Term

Parts = list[tuple[range, range]]

_CLAUSE_JOINERS = frozenset({",", ";", "and", "but"})
_MOST_CLAUSES = 5
_VALUED = ("number", "permission")  # other terms, such as "minimum", also say what a clause is about
# Two clauses are about the same if they share this much of their other words.
_SAME_SUBJECT = 0.5


def clauses(old: Sentence, new: Sentence, old_terms: list[Term], new_terms: list[Term]) -> Parts:
    """Empty unless the sentences have the same clauses but for their values, in any order."""
    if len(old_terms) < 2 or len(new_terms) < 2:
        return []
    left, right = _clauses(old, old_terms), _clauses(new, new_terms)
    if not 1 < len(left) == len(right) <= _MOST_CLAUSES:
        return []
    lead = _shared_lead(old, new, [*old_terms, *new_terms])
    for skipped in (0, lead):
        if order := _best_order(_subjects(old, left, old_terms, skipped), _subjects(new, right, new_terms, skipped)):
            parts = [(_after(lead, left[i]), _after(lead, right[j])) for i, j in enumerate(order)]
            return parts if all(_figures(old_terms, a) == _figures(new_terms, b) for a, b in parts) else []
    return []


def _shared_lead(old: Sentence, new: Sentence, terms: list[Term]) -> int:
    """How many words, such as "Each model gains", lead up to every clause and belong to none."""
    same = next((i for i, (a, b) in enumerate(zip(old.words, new.words, strict=False)) if a != b), 0)
    return min([same, *(term.words.start for term in terms if term.kind in _VALUED or same in term.words)])


def _best_order(old: list[set[str]], new: list[set[str]]) -> tuple[int, ...]:
    """Each old subject's place among the new; empty if one has no like."""
    shares = [[len(a & b) / len(a | b) if a and b else 0.0 for b in new] for a in old]
    scored = {order: [shares[i][j] for i, j in enumerate(order)] for order in permutations(range(len(new)))}
    fitting = [order for order, scores in scored.items() if min(scores) >= _SAME_SUBJECT]
    return max(fitting, key=lambda order: sum(scored[order]), default=())


def _after(start: int, part: range) -> range:
    return range(max(part.start, start), max(part.stop, start))


def _figures(terms: list[Term], part: range) -> int:
    return sum(term.kind == "number" and term.words.start in part for term in terms)


def _clauses(sentence: Sentence, terms: list[Term]) -> list[range]:
    in_a_term = {position for term in terms for position in term.words}
    return list(filter(None, sentence.split(_CLAUSE_JOINERS, in_a_term)))


def _subjects(sentence: Sentence, parts: list[range], terms: list[Term], skipped: int) -> list[set[str]]:
    valued = {position for term in terms if term.kind in _VALUED for position in term.words}
    words = sentence.words
    return [
        {stem(words[i]) for i in part if i >= skipped and i not in valued and words[i] not in GLUE} for part in parts
    ]

"""Words that turn a rule round when one takes the other's place. They are too common to count anywhere else."""

from functools import cache
from itertools import product

from rulekb_ingest.evidence.vocabulary import Vocabulary


def are_opposites(a: str, b: str, vocabulary: Vocabulary) -> bool:
    return frozenset((a, b)) in _pairs(vocabulary)


@cache
def _pairs(vocabulary: Vocabulary) -> frozenset[frozenset[str]]:
    sides = (line.casefold().partition("/") for line in vocabulary.opposites)
    return frozenset(frozenset(pair) for one, _, other in sides for pair in product(one.split(), other.split()))

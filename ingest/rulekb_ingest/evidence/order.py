"""Order as evidence: most lists of rules are sorted, with a few slips; and lines in a row belong together."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any


def longest_sorted(keys: Sequence[Any]) -> set[int]:
    """The indexes of a longest subsequence in rising order."""
    ends: list[int] = []
    before: dict[int, int | None] = {}
    for index, key in enumerate(keys):
        length = bisect_right(ends, key, key=keys.__getitem__)
        before[index] = ends[length - 1] if length else None
        ends[length : length + 1] = [index]
    chain = set()
    last = ends[-1] if ends else None
    while last is not None:
        chain.add(last)
        last = before[last]
    return chain


def adjacent_runs(indexes: Iterable[int]) -> Iterator[list[int]]:
    """[1, 2, 5] gives [1, 2] and [5]."""
    for _, group in groupby(enumerate(indexes), key=lambda pair: pair[1] - pair[0]):
        yield [index for _, index in group]

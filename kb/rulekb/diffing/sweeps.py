"""The changes that an edition made throughout, and where two sentences show one of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from rulekb.language.similarity import GLUE

from .phrases import Hunk
from .sentences import Sentence
from .terms import figure_in

FIGURE = "#"
_LONGEST_SWAP = 24  # words
_WIDEST_GAP = 2


class Swap(NamedTuple):
    """Folded words, with a mark for each figure. One side may be empty."""

    old: str
    new: str


class Stretch(NamedTuple):
    swap: Swap
    hunks: Sequence[Hunk]
    old: range
    new: range


@dataclass
class Sweeps:
    swaps: set[Swap] = field(default_factory=set)
    renames: dict[str, str] = field(default_factory=dict)  # of fields and parts, by key
    lone_names: set[tuple[str, bool]] = field(default_factory=set)  # keys that only the old, or the new, edition has

    def mark(self, old: Sentence, new: Sentence, hunks: list[Hunk]) -> None:
        for stretch in stretches(old, new, hunks) if self.swaps else ():
            if stretch.swap in self.swaps:
                for hunk in stretch.hunks:
                    hunk.is_sweeping = True

    def covers(self, sentence: Sentence, is_old: bool) -> bool:
        """A sentence without a counterpart is a stock one."""
        return bool(self.swaps) and lone_swap(sentence, is_old) in self.swaps

    def in_new_terms(self, sentence: Sentence) -> str:
        """Its words with every sweeping change made, so that an old sentence reads like its new self."""
        line = masked(sentence)
        return self._pattern.sub(lambda found: self._replacements[found[0]], line) if self._pattern else line

    @cached_property
    def _replacements(self) -> dict[str, str]:
        return {old or new: new if old else "" for old, new in sorted(self.swaps)}

    @cached_property
    def _pattern(self) -> re.Pattern[str] | None:
        longest_first = sorted(self._replacements, key=len, reverse=True)
        return re.compile(f"(?<![^ ])(?:{'|'.join(map(re.escape, longest_first))})(?![^ ])") if longest_first else None


def masked(sentence: Sentence, positions: range | None = None) -> str:
    if positions is None:
        return _masked_line(sentence.key)
    return " ".join(_masks(sentence.key)[positions.start : positions.stop])


@lru_cache(maxsize=1 << 16)
def _masked_line(key: str) -> str:
    return " ".join(_masks(key))


@lru_cache(maxsize=1 << 16)
def _masks(key: str) -> list[str]:
    return [word if word.isalpha() or not figure_in(word) else FIGURE for word in key.split(" ")]


def lone_swap(sentence: Sentence, is_old: bool) -> Swap:
    return Swap(masked(sentence), "") if is_old else Swap("", masked(sentence))


def stretches(old: Sentence, new: Sentence, hunks: list[Hunk]) -> Iterator[Stretch]:
    """Each run of neighbouring changes, alone and with the word on either side. None has a figure that changed."""
    for first in range(len(hunks)):
        for last in range(first, len(hunks)):
            own = hunks[first : last + 1]
            before, after = range(own[0].old.start, own[-1].old.stop), range(own[0].new.start, own[-1].new.stop)
            is_apart = last > first and own[-1].old.start - own[-2].old.stop > _WIDEST_GAP
            if is_apart or max(len(before), len(after)) > _LONGEST_SWAP or changes_a_figure(old, new, own[-1]):
                break
            if last > first and changes_a_figure(old, new, Hunk(before, after)):
                continue
            if any(_means_something(old, hunk.old) or _means_something(new, hunk.new) for hunk in own):
                yield from _with_context(old, new, own, before, after)


def _with_context(old: Sentence, new: Sentence, hunks: list[Hunk], before: range, after: range) -> Iterator[Stretch]:
    room_left = min(before.start, after.start, 1)
    room_right = min(len(old.words) - before.stop, len(new.words) - after.stop, 1)
    for left, right in product(range(room_left + 1), range(room_right + 1)):
        a, b = (range(side.start - left, side.stop + right) for side in (before, after))
        yield Stretch(Swap(masked(old, a), masked(new, b)), hunks, a, b)


def changes_a_figure(old: Sentence, new: Sentence, hunk: Hunk) -> bool:
    """Or the unit of one. Figures may be added after the old ones."""
    if (
        len(hunk.old) == len(hunk.new) == 1
        and hunk.old.start
        and any(map(str.isdigit, old.words[hunk.old.start - 1][0]))
    ):
        return True
    before = list(filter(None, (figure_in(old.words[i][0]) for i in hunk.old)))
    after = list(filter(None, (figure_in(new.words[j][0]) for j in hunk.new)))
    return bool(before and after) and before != after[: len(before)]


def _means_something(sentence: Sentence, positions: range) -> bool:
    return any(word.isalpha() and word not in GLUE for word in (sentence.words[i][0] for i in positions))

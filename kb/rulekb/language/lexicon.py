"""Finds known names in running text, however they are spelt."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache

from .names import NAME_WORD, fold, fold_word

_GAP = r"[ \-‐‑/]{0,2}?|[,!:.] | ['’]"
_NEXT_WORD = re.compile(f"(?:{_GAP})(?P<word>{NAME_WORD.pattern})")
_WORD_START = re.compile(r"(?<![\w'’-])\w")
_LONGEST_NAME = 70


class Lexicon:
    """A trie of folded names, kept as a sorted list so that "Backdraft" and "Back draft" take the same path."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._names = {fold(name): name for name in names}
        self._keys = sorted(self._names)

    def __contains__(self, name: str) -> bool:
        return fold(name) in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names.values())

    def __bool__(self) -> bool:
        return bool(self._names)

    def spelling(self, name: str) -> str:
        return self._names.get(fold(name), name)

    def ends(self, text: str, start: int) -> list[int]:
        """Where the names that start here end, longest first."""
        ends, key, position = [], "", start
        while word := _NEXT_WORD.match(text, position, position + _LONGEST_NAME):
            key += fold_word(word["word"])
            index = bisect_left(self._keys, key)
            if index == len(self._keys) or not self._keys[index].startswith(key):
                break
            position = word.end()
            if self._keys[index] == key and self._has_its_marks(key, text[start:position]):
                ends.append(position)
        return ends[::-1]

    def _has_its_marks(self, key: str, phrase: str) -> bool:
        """Punctuation ends a phrase, unless the name has it too."""
        return all(mark in self._names[key] for mark in ",!:." if mark in phrase)

    def start_before(self, text: str, end: int) -> int | None:
        """Where the longest name that ends here starts."""
        stop = end - text.endswith("!", 0, end)
        key, start = "", stop
        starts = []
        for word in reversed(NAME_WORD.findall(text, max(stop - _LONGEST_NAME, 0), stop)):
            key, start = fold_word(word) + key, text.rfind(word, 0, start)
            if key in self._names and _WORD_START.match(text, start):
                starts.append(start)
        return next((start for start in reversed(starts) if stop in self.ends(text, start)), None)


@lru_cache(maxsize=16)
def lexicon_of(names: tuple[str, ...]) -> Lexicon:
    """The very same one for the same names, so that what was found with it serves the next build too."""
    return Lexicon(names)

"""Joins lines, and mends the words that were split between them."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from rulekb_ingest.evidence.english import SMALL_WORDS
from rulekb_ingest.model.text import Run, Text

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*(?![\w-])")
_FIRST_HALF = re.compile(r"([^\W\d_]+)-$")
_COMPOUND_START = re.compile(r"([^\W\d_]+(?:-[^\W\d_]+)*)-$")
_SECOND_HALF = re.compile(r"[^\W\d_]+")
_KEEP_THEIR_HYPHEN = frozenset("non self half well all one two three four six".split())
_HYPHENATED = re.compile(r"re-(?:roll|e)")
_SHORTEST_WORD = 3
_LONGEST_SYLLABLE = 4
_LONGEST_HALF = 40
_AT_A_LINES_END = re.compile(r"(?<![^\W\d_])([^\W\d_]++)-\n([^\W\d_]+)")
_AFTER_A_SPACE = re.compile(r"(?<= )[^\W\d_]+")
_TELLING_LENGTH = 10_000  # characters


class LineJoiner:
    """Whether a hyphen belongs to its word is told by how the rest of the text spells it."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _spelt(self) -> set[str]:
        whole_words = re.sub(r"-\n\w+", "-", self._text)
        return set(_WORD.findall(whole_words.casefold()))

    @cached_property
    def _splits_words(self) -> bool:
        """A long text that never splits one of its own words breaks its lines mostly at real hyphens."""
        ends = _AT_A_LINES_END.findall(self._text.casefold())
        return len(self._text) < _TELLING_LENGTH or any(start + end in self._spelt for start, end in ends)

    def join(self, lines: Iterable[Text]) -> Text:
        runs: list[Run] = []
        for line, following in pairwise([*lines, Text()]):
            if self._is_split(line.plain, following.plain):
                runs += line.cut(0, len(line.plain) - 1).runs
            else:
                runs += line.runs
                is_attached = not following or re.search(r"\S[-–—/]$", line.plain[-2:])
                if not is_attached and not self._is_broken(line.plain, following.plain):
                    runs.append(runs[-1]._replace(text=" ", start=runs[-1].end, target=None))
        return Text(tuple(runs))

    def _is_broken(self, line: str, following: str) -> bool:
        """A cell that is too narrow for its word breaks it without a hyphen. The rest is then no word of the text."""
        rest = line.isalpha() and following[0].islower() and _SECOND_HALF.match(following)
        return bool(rest and (line + rest[0]).casefold() in self._spelt and rest[0] not in self._within_lines)

    @cached_property
    def _within_lines(self) -> set[str]:
        return set(_AFTER_A_SPACE.findall(self._text.casefold()))

    def _is_split(self, line: str, following: str) -> bool:
        first, second = _FIRST_HALF.search(line[-_LONGEST_HALF:]), _SECOND_HALF.match(following)
        if not first or not second or (second[0][0].isupper() and not first[1].isupper()):
            return False
        start, end = first[1].casefold(), second[0].casefold()
        # The word may have more hyphens than this one: "line-of-" and "sight".
        whole = (_COMPOUND_START.search(line[-_LONGEST_HALF:]) or first)[1], (_WORD.match(following) or second)[0]
        for left, right in ((whole[0].casefold(), whole[1].casefold()), (start, end)):
            if left + right in self._spelt or f"{left}-{right}" in self._spelt:
                return left + right in self._spelt
        if (
            ("-" in whole[0] and start in SMALL_WORDS)
            or start in _KEEP_THEIR_HYPHEN
            or _HYPHENATED.match(f"{start}-{end}")
        ):
            return False
        are_words = [len(half) >= _SHORTEST_WORD and half in self._spelt for half in (start, end)]
        may_be_words = any(are_words) or min(len(start), len(end)) > _LONGEST_SYLLABLE
        return not (all(are_words) or (may_be_words and not self._splits_words))

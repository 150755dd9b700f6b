"""Finds what an edition changed throughout, from its pairs of texts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product

from rulekb.language.citations import FUNCTION_WORDS
from rulekb.language.names import fold
from rulekb.language.similarity import GLUE
from rulekb.model.diff import Sweep

from .namesakes import likeness
from .outline import Piece
from .phrases import hunks
from .sentences import Sentence
from .swapped_terms import Terms, swapped_terms
from .sweeps import Stretch, Swap, Sweeps, lone_swap, masked, stretches
from .tables import overlay
from .terms import figure_in
from .texts import Texts

_FEWEST_RULES = 3
_SMALLEST_SHARE = 0.015  # of the pairs that differ
# A term was swapped if the other edition has it in at most this share of as many texts.
_LEFT_OVER = 0.25
# And its replacement stands in at least this share of the pairs that had it.
_REPLACED = 0.4
_SAME_PART = 0.4
_MOST_LONE_PIECES = 12  # of one text; each is compared with each of the other's


@dataclass
class _Votes:
    rules: set[int] = field(default_factory=set)
    places: set[object] = field(default_factory=set)
    spellings: Counter[tuple[str, str]] = field(default_factory=Counter)


class SweepFinder:
    """Names come first, since a renamed field is only compared once that is known."""

    def __init__(self, unchanged: Iterable[str], differing: int) -> None:
        self.sweeps, self.table = Sweeps(), list[Sweep]()
        self._unchanged = [text.casefold() for text in unchanged]
        self._differing, self._fewest = differing, max(_FEWEST_RULES, differing * _SMALLEST_SHARE)
        self._names: tuple[Counter[str], Counter[str]] = Counter(), Counter()
        self._spelt: dict[str, str] = {}
        self._fields: set[str] = set()
        self._maybe_renamed: set[str] = set()  # with other figures, so neither paired nor folded
        self._renames: Counter[tuple[str, str]] = Counter()
        self._old: list[str] = []
        self._new: list[str] = []
        self._votes: dict[Swap, _Votes] = defaultdict(_Votes)

    def find_names(self, pairs: Iterable[Texts]) -> None:
        for texts in pairs:
            self._count_names(texts)
        self._add_names()

    def find_wordings(self, pairs: Sequence[Texts]) -> None:
        for number, texts in enumerate(pairs):
            self._old.append(_line(texts.old))
            self._new.append(_line(texts.new))
            self._count_swaps(texts, number)
        self._add_swaps()
        self._add_terms(Terms(texts.old for texts in pairs), Terms(texts.new for texts in pairs))

    def _count_names(self, texts: Texts) -> None:
        sides = [[texts.pieces[s] for s in side if s.is_pinned] for side in (texts.old, texts.new)]
        for counts, pieces in zip(self._names, sides, strict=True):
            names = {piece.key: piece.bare_name for piece in pieces if piece.name}
            counts.update(names.keys())
            self._spelt |= names
            self._fields.update(piece.key for piece in pieces if piece.role == "field" and not piece.is_nested)
        before, after = ([piece for piece in pieces if piece.name] for pieces in sides)
        lost, gained = _only_in(before, after), _only_in(after, before)
        self._renames.update({(a.key, b.key) for a, b in product(lost, gained) if likeness(a, b) >= _SAME_PART})
        for a, b in product(lost, gained):
            if a.role == b.role == "field" and re.sub(r"\d+", "0", a.value) == re.sub(r"\d+", "0", b.value):
                self._maybe_renamed |= {a.key, b.key}
        grids = [[piece.grid for piece in pieces if piece.grid] for pieces in sides]
        if len(grids[0]) == len(grids[1]) == 1:
            tables = overlay(grids[0][0], grids[1][0])
            for counts, grid in zip(self._names, (tables.old, tables.new), strict=True):
                headings = {fold(row[0]): row[0] for row in grid.rows if row[0].isalpha()}
                counts.update(headings.keys())
                self._spelt |= headings

    def _count_swaps(self, texts: Texts, number: int) -> None:
        matches = texts.aligned(Sweeps())
        pairs = [(m.old, m.new) for m in matches if m.old and m.new and m.old.role in ("prose", "field")]
        lost = [match.old for match in matches if match.old and not match.new]
        gained = [match.new for match in matches if match.new and not match.old]
        for old, new in pairs:
            label = texts.pieces[old].label_length if old.role == "field" else 0
            changes = [hunk for hunk in hunks(old, new) if hunk.old.start >= label]
            for stretch in stretches(old, new, changes):
                self._vote(
                    stretch.swap, number, [(old, hunk.old) for hunk in stretch.hunks], _spelling(old, new, stretch)
                )
        for sentence, is_old in (*((own, True) for own in lost), *((own, False) for own in gained)):
            if sentence.role == "prose" and not sentence.subject:
                spelling = (sentence.text, "") if is_old else ("", sentence.text)
                self._vote(lone_swap(sentence, is_old), number, [sentence], spelling)

    def _vote(self, swap: Swap, number: int, places: Iterable[object], spelling: tuple[str, str]) -> None:
        votes = self._votes[swap]
        votes.rules.add(number)
        votes.places.update(places)
        votes.spellings[spelling] += 1

    def _add_names(self) -> None:
        sweeps, table = self.sweeps, self.table
        old, new = self._names
        gone, fresh = self._names_only_in(old, new), self._names_only_in(new, old)
        for (a, b), count in self._renames.most_common():
            if a in gone and b in fresh and count >= max(self._fewest, min(old[a], new[b]) * _REPLACED):
                sweeps.renames[a] = b
                table.append(Sweep(self._spelt[a], self._spelt[b], min(old[a], new[b])))
                gone.remove(a)
                fresh.remove(b)
        for key in (gone | fresh) - self._maybe_renamed:
            count = max(old[key], new[key])
            # A part that a few rules lost, such as one attack, is each one's own change.
            if key in self._fields or count >= self._differing * _LEFT_OVER:
                sweeps.lone_names.add((key, key in gone))
                table.append(
                    Sweep(self._spelt[key], None, count) if key in gone else Sweep(None, self._spelt[key], count)
                )

    def _names_only_in(self, own: Counter[str], other: Counter[str]) -> set[str]:
        common = (key for key, count in own.items() if count >= self._fewest and not other[key])
        return {key for key in common if not self._still_stands(self._spelt[key], own[key])}

    def _still_stands(self, words: str, rules: int) -> bool:
        """The texts that did not change have these words too."""
        wanted = max(re.split(r"\bN\b", words), key=len).casefold()
        return sum(wanted in text for text in self._unchanged) > rules * _LEFT_OVER

    def _add_swaps(self) -> None:
        """The best supported first. Of equals, the one that explains most changes in the fewest words."""
        likely = [(swap, votes) for swap, votes in self._votes.items() if len(votes.rules) >= self._fewest * 2 / 3]
        likely.sort(key=lambda pair: (-len(pair[1].places), -len(pair[1].rules), len("".join(pair[0])), pair[0]))
        explained: set[object] = set()
        for swap, votes in likely:
            if len({tuple(re.findall(r"\d+", "".join(sides))) for sides in votes.spellings}) > 1:
                continue  # a whole sentence, whose figure is each rule's own
            if len(votes.places - explained) * 2 > len(votes.places) and (count := self._rules_with(swap, votes)):
                old, new = (re.sub(r"^[.,;: ]+|[,;:( ]+$", "", side) for side in votes.spellings.most_common(1)[0][0])
                if not self._still_stands(old if old not in new else new, count):
                    explained |= votes.places
                    self.sweeps.swaps.add(swap)
                    self.table.append(Sweep(old or None, new or None, count))

    def _add_terms(self, before: Terms, after: Terms) -> None:
        sweeps, table = self.sweeps, self.table
        known = list(sweeps.swaps)
        for old, new, sweep in swapped_terms(before, after, self._fewest):
            is_known = any(old[1] in swap.old and new[1] in swap.new for swap in known)
            if not is_known and not self._still_stands(sweep.old or "", sweep.rules):
                table.append(sweep)
                sweeps.swaps.update(Swap(" ".join(old) + ending, " ".join(new) + ending) for ending in ("", "s"))

    def _rules_with(self, swap: Swap, votes: _Votes) -> int:
        """0 unless it was made throughout."""
        old, new = f" {swap.old} ", f" {swap.new} "
        if swap.old and FUNCTION_WORDS.union(GLUE).issuperset(swap.old.split()):
            return 0
        only_adds = not swap.old or old in new
        mark, having, lacking = (new, self._new, self._old) if only_adds else (old, self._old, self._new)
        bearers = [index for index, text in enumerate(having) if mark in text]
        if sum(mark in text for text in lacking) > len(bearers) * _LEFT_OVER:
            return 0
        is_a_swap = swap.new and not only_adds and new not in old
        count = sum(new in self._new[index] for index in bearers) if is_a_swap else len(votes.rules)
        is_typical = count >= len(bearers) * _REPLACED and len(votes.rules) >= count * _REPLACED
        return count if is_typical and count >= self._fewest else 0


def _line(sentences: Sequence[Sentence]) -> str:
    return f" {' . '.join(map(masked, sentences))} "


def _only_in(pieces: list[Piece], others: list[Piece]) -> list[Piece]:
    keys = {other.key for other in others}
    return [piece for piece in pieces if piece.key not in keys][:_MOST_LONE_PIECES]


def _spelling(old: Sentence, new: Sentence, stretch: Stretch) -> tuple[str, str]:
    return _written(old, stretch.old), _written(new, stretch.new)


def _written(sentence: Sentence, positions: range) -> str:
    """With an N for each figure."""
    if not positions:
        return ""
    found = sentence.words[positions.start : positions.stop]
    text, start = sentence.text[: found[-1][2]], found[0][1]
    for word, first, last in reversed(found):
        if figure_in(word) and not word.isalpha():
            text = f"{text[:first]}N{text[last:]}"
    return text[start:]

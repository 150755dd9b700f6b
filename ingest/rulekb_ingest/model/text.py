"""Inline text: flat styled runs that remember where they came from."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from typing import Literal, NamedTuple

from .source import Place, Source

Style = Literal["bold", "italic", "marked", "struck", "caps", "raised", "lowered"]


@dataclass(frozen=True, eq=False)
class Edit:
    """What an erratum did to a passage."""

    was: str
    erratum: Place
    is_deletion: bool = False  # then it is carried by the character beside what went


class Run(NamedTuple):
    """Characters of one style. `start` and `end` are offsets into the source."""

    text: str
    source: Source
    start: int
    end: int
    styles: frozenset[Style] = frozenset()
    target: str | None = None  # what the source itself links these words to
    was: str | None = None  # the source's wording, where a correction replaced it
    edit: Edit | None = None

    @property
    def unfused(self) -> str:
        """A raised digit must not join the number before it."""
        return f"^{self.text}" if "raised" in self.styles and self.text[:1].isdigit() else self.text

    def offset(self, index: int) -> int:
        # An entity or a correction is longer or shorter than what it stands for.
        return self.start + index if len(self.text) == self.end - self.start else self.start

    def cut(self, start: int, end: int) -> "Run":
        text, source, first, last, styles, target, was, edit = self
        if len(text) == last - first:
            first, last = first + start, first + end
        return Run(text[start:end], source, first, last, styles, target, was, edit)


@dataclass(frozen=True, slots=True, eq=False)
class Text:
    """One passage. Passages compare by identity, so that references and edits can be keyed by them."""

    runs: tuple[Run, ...] = ()
    plain: str = field(init=False)
    _ends: tuple[int, ...] = field(init=False, repr=False)  # where each run ends in `plain`
    _shown: str | None = field(init=False, repr=False, default=None)

    def __post_init__(self) -> None:
        if len(self.runs) == 1:  # as nearly all are
            object.__setattr__(self, "plain", self.runs[0].text)
            object.__setattr__(self, "_ends", (len(self.plain),))
            return
        pieces = [run.text for run in self.runs]
        object.__setattr__(self, "plain", "".join(pieces))
        object.__setattr__(self, "_ends", tuple(accumulate(map(len, pieces))))

    def __reduce__(self) -> tuple[type["Text"], tuple[tuple[Run, ...]]]:
        return Text, (self.runs,)

    @classmethod
    def at(cls, source: Source, start: int, end: int) -> "Text":
        return cls((Run(source.text[start:end], source, start, end),))

    def standing_in(self, words: str, target: str | None = None) -> "Text":
        """Words that the source implies here and does not spell, such as a sum."""
        anchor = self.runs[0]
        return Text((Run(words, anchor.source, anchor.start, anchor.start, target=target),))

    @classmethod
    def join(cls, texts: Iterable["Text"], between: str = " ") -> "Text":
        runs: list[Run] = []
        for text in texts:
            if runs and text.runs and between:
                last = runs[-1]
                runs.append(Run(between, last.source, last.end, last.end, last.styles))
            runs.extend(text.runs)
        return cls(tuple(runs))

    def links(self) -> Iterator[tuple[int, int, str]]:
        """The start, the end and the address of each."""
        end = 0
        for address, runs in groupby(self.runs, key=lambda run: run.target):
            start, end = end, end + sum(len(run.text) for run in runs)
            if address:
                yield start, end, address

    def __bool__(self) -> bool:
        return bool(self.plain)

    def __add__(self, other: "Text") -> "Text":
        return Text(self.runs + other.runs)

    def __str__(self) -> str:
        """As plain text, in which struck words must still look struck."""
        if self._shown is None:
            pieces = [f"~~{run.text}~~" if "struck" in run.styles else run.unfused for run in self.runs]
            object.__setattr__(self, "_shown", " ".join("".join(pieces).split()))
        return self._shown or ""

    @property
    def in_force(self) -> str:
        return "".join([run.unfused for run in self.runs if "struck" not in run.styles])

    def cut(self, start: int, end: int | None = None) -> "Text":
        end = len(self.plain) if end is None else end
        if start <= 0 and end >= len(self.plain):
            return self
        if len(self.runs) == 1 and 0 <= start < min(end, len(self.plain)):  # as when a reader cuts up a file
            return Text((self.runs[0].cut(start, min(end, len(self.plain))),))
        runs = []
        for index in range(bisect_right(self._ends, start), len(self.runs) if start < end else 0):
            run, last = self.runs[index], self._ends[index]
            first = last - len(run.text)
            if first >= end:
                break
            runs.append(
                run if start <= first and last <= end else run.cut(max(start - first, 0), min(end, last) - first)
            )
        return Text(tuple(runs))

    def strip(self) -> "Text":
        start, end = len(self.plain) - len(self.plain.lstrip()), len(self.plain.rstrip())
        return self if (start, end) == (0, len(self.plain)) else self.cut(start, end)

    def split(self, separator: str) -> list["Text"]:
        """The stripped pieces between matches of a regular expression."""
        edges = [0, *(edge for match in re.finditer(separator, self.plain) for edge in match.span()), len(self.plain)]
        return [self.cut(start, end).strip() for start, end in zip(edges[::2], edges[1::2], strict=True)]

    def replace_range(self, start: int, end: int, new: "Text") -> "Text":
        return self.cut(0, start) + new + self.cut(end)

    def run_at(self, index: int) -> tuple[Run, int]:
        """The run that holds a character, and the character's index in it."""
        position = min(bisect_right(self._ends, index), len(self.runs) - 1)
        return self.runs[position], index - self._ends[position] + len(self.runs[position].text)

    def place(self, index: int = 0) -> Place:
        run, inside = self.run_at(index)
        return run.source.place(run.offset(inside))


def restyled(text: Text, styles: frozenset[Style], target: str | None = None) -> Text:
    """With these styles added. Words that are already a link stay one."""
    if not styles and not target:
        return text
    runs = [Run(*r[:4], r.styles | styles, target or r.target, r.was, r.edit) for r in text.runs]
    return Text(tuple(runs))

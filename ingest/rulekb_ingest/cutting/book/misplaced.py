"""Mends the lines of a book that was converted from print: numbers that lost their line, or stand on one alone."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from rulekb_ingest.evidence.numbers import NUMBER, Key, follows, number_key
from rulekb_ingest.model.document import PAGE_NUMBER, Dropped
from rulekb_ingest.model.text import Text

from .book_lines import BookLine

_ALONE = re.compile(rf"{NUMBER}\.")
_OPENING = re.compile(rf"({NUMBER})\b")
_INSIDE = re.compile(rf" (?=\d+[.-]\d)(?P<number>{NUMBER})(?:\.? (?=[A-Z\[“\"【])|\.$)")
_PAGE_NUMBER = re.compile(r"\d{1,3}")
_LOOK_BACK = 12
_CITES = re.compile(r"(?:\b(?:rules?|sections?|see|in|of|to|and|or|through|per)|[(§,])$", re.IGNORECASE)


def mended(lines: list[BookLine], dropped: list[Dropped]) -> list[BookLine]:
    page_numbers = {line for line in lines if line.is_heading and _PAGE_NUMBER.fullmatch(line.text.plain)}
    dropped += Dropped.of_all((line.text for line in page_numbers), PAGE_NUMBER)
    parted = _with_run_ons_parted([line for line in lines if line not in page_numbers])
    return list(_with_lone_numbers_joined(parted))


def _with_lone_numbers_joined(lines: Iterable[BookLine]) -> Iterator[BookLine]:
    """A number in the margin comes out as a line of its own, above its heading or its paragraph."""
    waiting: BookLine | None = None
    for line in lines:
        if waiting and line.text and line.mark is None and not line.text.plain[0].isdigit():
            number = waiting.text or line.text.standing_in(f"{waiting.mark}.")
            yield replace(line, text=Text.join([number, line.text]), gap=None, is_first=False)
            waiting = None
            continue
        yield from filter(None, [waiting])
        is_alone = _ALONE.fullmatch(line.text.plain) if line.text else line.mark and not line.whole
        waiting = line if is_alone else None
        yield from [line] * (not is_alone)
    yield from filter(None, [waiting])


def _with_run_ons_parted(lines: list[BookLine]) -> Iterator[BookLine]:
    """A number inside a line starts a clause if it is the next one due, and opens no line of its own."""
    openings = [found and number_key(found[1]) for line in lines for found in [_OPENING.match(line.text.plain)]]
    openings = [key or _key_of_mark(line) for key, line in zip(openings, lines, strict=True)]
    printed = set(openings)
    last: Key | None = None
    for line, opening in zip(lines, openings, strict=True):
        last, start = opening or last, 0
        for inside in _INSIDE.finditer(line.text.plain) if last and not line.whole else ():
            key, before = (
                number_key(inside["number"]),
                line.text.plain[max(inside.start() - _LOOK_BACK, 0) : inside.start()],
            )
            if last and len(key) > 1 and key not in printed and follows(key, last) and not _CITES.search(before):
                yield _piece(line, start, inside.start())
                last, start = key, inside.start()
        yield _piece(line, start, len(line.text.plain)) if start else line


def _key_of_mark(line: BookLine) -> Key | None:
    return (int(line.mark),) if line.mark and line.mark.isdigit() and line.depth == 1 else None


def _piece(line: BookLine, start: int, end: int) -> BookLine:
    piece = replace(line, text=line.text.cut(start, end).strip(), is_first=False, is_last=False)
    return replace(piece, gap=None, mark=None) if start else piece

"""Tells which passages are headings, and of what level, from their size, weight and font and from the bookmarks."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

from rulekb_ingest.evidence.english import is_bare, is_name
from rulekb_ingest.model.symbols import SYMBOL

from .layout import Bookmark, Font, PrintedLine, squashed
from .paragraphs import Passage
from .tables import LIST_MARK

_LARGER = 1.08
_MOSTLY = 2 / 3
_MOST_LINES = 3
# In lines: a heading that is no larger than the text has space above it.
_SPACE_ABOVE = 1.2
_SPACE_UNDER_A_HEADING = 1.5  # which leaves some space below itself anyway
# In font sizes: the lines of one heading.
_CLOSE = 1.5
_LABELLED = re.compile(r"[^:]+: *\S")
_NUMBERED = re.compile(r"(?:[A-Z]?\d+|[A-Z])(?:\.(?:\d+|[A-Z]\b))+\.? ")
_NO_HEADING = re.compile(r"•|Fig(?:ure|\.) ?\d")  # a bullet, or a caption
_LONGEST_BOOKMARKED = 150
_OPENING_PASSAGES = 3


class _Look(NamedTuple):
    """Sorted from the most prominent."""

    size: float
    weight: int
    is_in_capitals: bool
    face: str
    depth: int  # of its number, negated


def with_headings_whole(passages: list[Passage], body: Font) -> list[Passage]:
    """A heading may be broken over lines anywhere."""
    joined: list[Passage] = []
    for passage in passages:
        if joined and _continues_heading(passage, joined[-1], body):
            joined[-1].lines += passage.lines
        else:
            joined.append(passage)
    return joined


def _continues_heading(passage: Passage, above: Passage, body: Font) -> bool:
    last, line = above.lines[-1], passage.lines[0]
    is_close = line.shares_a_column_with(last) and 0 < line.y - last.y < line.size * _CLOSE
    is_alike = line.font == last.font and line.size >= body.size * _LARGER
    return is_close and is_alike and is_bare(above.words) and not LIST_MARK.match(line.words)


def heading_levels(pieces: list[Passage | None], body: Font, bookmarks: list[Bookmark]) -> dict[Passage, int]:
    """None stands for a table."""
    passages = list(filter(None, pieces))
    marked = _bookmarked(passages, bookmarks, body)
    found: dict[Passage, _Look] = {}
    sizes = [own.lines[0].size if own else body.size for own in pieces[1:]]
    for above, passage, size_below in zip([None, *pieces], pieces, [*sizes, None], strict=False):
        if passage and (passage in marked or _is_heading(passage, above in found, size_below, body)):
            found[passage] = _look(passage)
    found = _with_their_like(found, passages, body)
    _mend_slips(found, passages)
    # What the bookmarks leave out stands below all that they list.
    deepest = max(marked.values(), default=0)
    looks = sorted({look for passage, look in found.items() if passage not in marked}, reverse=True)
    rank = {look: deepest + position for position, look in enumerate(looks, 1)}
    # Unless they list most headings of its look.
    uses, listed = Counter(found.values()), Counter((found[passage], level) for passage, level in marked.items())
    rank |= {look: level for (look, level), count in listed.items() if count >= uses[look] * _MOSTLY}
    return _with_twins_level({passage: marked.get(passage) or rank[look] for passage, look in found.items()})


def _with_their_like(found: dict[Passage, _Look], passages: list[Passage], body: Font) -> dict[Passage, _Look]:
    """A name in a type that is mostly the headings' is one, whatever stands around it."""
    named = [own for own in passages if own in found or (len(own.lines) == 1 and _is_a_lone_name(own.lines[0]))]
    headings, uses = (Counter(own.lines[0].font for own in group) for group in (found, passages))
    fonts = {
        font for font, count in headings.items() if count > 2 and count >= uses[font] / 2 and font.size > body.size
    }
    return {own: _look(own) for own in named if own in found or own.lines[0].font in fonts}


def _is_a_lone_name(line: PrintedLine) -> bool:
    is_of_one_font = all(span.font == line.font for cell in line.cells for span in cell.spans)
    return is_of_one_font and not line.is_sideways and is_name(line.words) and _could_be_a_title(line.words)


def _mend_slips(looks: dict[Passage, _Look], passages: list[Passage]) -> None:
    """A heading in another weight than the last is its equal, if both head the same run of several fonts."""
    under: dict[Passage, list[Font]] = {}
    fonts: list[Font] = []
    for passage in passages:
        if passage in looks:
            fonts = under[passage] = []
        elif len(fonts) < _OPENING_PASSAGES:
            fonts.append(passage.lines[0].font)
    for above, own in pairwise(under):
        is_alike = looks[own]._replace(weight=looks[above].weight, face=looks[above].face) == looks[above]
        if is_alike and under[own] == under[above] and len(set(under[own])) > 1:
            looks[own] = looks[above]


def _with_twins_level(levels: dict[Passage, int]) -> dict[Passage, int]:
    """Headings that open with the same part are of one kind. A larger heading that follows each is inside it."""
    order = list(levels)
    kinds: dict[tuple[int, str], list[int]] = defaultdict(list)
    for at, (heading, first) in enumerate(pairwise(order)):
        if levels[first] > levels[heading]:
            kinds[levels[heading], re.sub(r"\d", "", squashed(first.words))].append(at)
    for (level, _), twins in kinds.items():
        over = next((levels[own] for own in reversed(order[: twins[0]]) if levels[own] < level), 0)
        between = [min(levels[own] for own in order[a:b]) for a, b in pairwise(twins)]
        larger = [own for own in between if over + 1 < own < level]
        if len(larger) > 1 and len(larger) == len(between):
            levels |= {order[at]: min(larger) - 1 for at in twins}
    return levels


def _bookmarked(passages: list[Passage], bookmarks: list[Bookmark], body: Font) -> dict[Passage, int]:
    by_title: dict[tuple[int, str], Passage] = {}
    short = (passage for passage in passages if _may_be_bookmarked(passage, body))
    for passage in sorted(short, key=lambda passage: -passage.lines[0].size):
        by_title.setdefault((passage.lines[0].page, _title(passage.words)), passage)
    # A heading that tops its page may have its bookmark at the foot of the page before.
    tried = [(mark, step) for step in (1, 0) for mark in bookmarks if _title(mark.title)]
    found = {mark: own for mark, step in tried if (own := by_title.get((mark.page + step, _title(mark.title))))}
    # After pages were moved, a bookmark's page may be stale. A large title that the book has once is still its own.
    large = {place: own for place, own in by_title.items() if own.lines[0].size >= body.size * _LARGER}
    uses = Counter(title for _, title in large) + Counter(_title(mark.title) for mark in bookmarks)
    lone = {title: own for (_, title), own in large.items() if uses[title] == 2}
    found = {mark: own for mark in bookmarks if (own := lone.get(_title(mark.title)))} | found
    return {passage: mark.level for mark, passage in found.items()}


def _may_be_bookmarked(passage: Passage, body: Font) -> bool:
    """Word bookmarks every numbered clause that has a heading's style, though it is set as plain text."""
    is_a_clause = passage.lines[0].font == body and _NUMBERED.match(passage.words)
    is_prose = is_a_clause and not is_name(_NUMBERED.sub("", passage.words))
    return len(passage.words) < _LONGEST_BOOKMARKED and not is_prose and not passage.words.startswith("•")


def _title(words: str) -> str:
    return squashed(re.sub(r"^[A-Z]\.? (?=[A-Z])", "", SYMBOL.sub("", words))).lstrip("0123456789")


def _is_heading(passage: Passage, is_under_heading: bool, size_below: float | None, body: Font) -> bool:
    first, words = passage.lines[0], passage.words
    if len(passage.lines) > _MOST_LINES or not _could_be_a_title(words) or first.is_sideways:
        return False
    if first.font.is_typewriter and not body.is_typewriter:
        return False
    spans = [span for line in passage.lines for cell in line.cells for span in cell.spans]
    fonts = {span.font for span in spans if any(map(str.isalpha, span.words))}
    if first.size >= body.size * _LARGER:
        is_subtitle = first.font.is_italic and not is_name(words)
        return not is_subtitle and all(font.name != body.name or font.size > body.size for font in fonts)
    stands_out = all(font.is_bold_beside(body) for font in fonts) or (words.isupper() and first.font.name != body.name)
    if not stands_out or not size_below or not is_name(_NUMBERED.sub("", words)) or _LABELLED.match(words):
        return False
    is_apart = passage.space_above > _SPACE_ABOVE and (
        not is_under_heading or passage.space_above > _SPACE_UNDER_A_HEADING
    )
    return is_apart and first.size >= size_below and not words.endswith(":")


def _could_be_a_title(words: str) -> bool:
    words = SYMBOL.sub("", words)
    has_letters = bool(re.search(r"[^\W\d_]{2}|^[A-Z]$", words))
    return has_letters and is_bare(words.rstrip(":…").removesuffix("...")) and not _NO_HEADING.match(words)


def _look(passage: Passage) -> _Look:
    font = passage.lines[0].cells[0].spans[0].font
    number = _NUMBERED.match(passage.words)
    depth = number[0].rstrip(". ").count(".") if number else 0
    font = font if font.size == passage.lines[0].size else passage.lines[0].font
    return _Look(round(font.size * 2) / 2, font.prominence, bool(number) or passage.words.isupper(), font.name, -depth)

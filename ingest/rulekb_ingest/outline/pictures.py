"""Gives each picture, and the type of each side box, to the entry that it stands in."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from rulekb_ingest.model.document import BOX, Dropped
from rulekb_ingest.model.entry import Entry, Mark
from rulekb_ingest.model.picture import Picture
from rulekb_ingest.model.source import Source

from .topics import Topic

_LINE_END = re.compile(r"\n|\\n|</?(?:p|div|li|tr|h[1-6]|d[dt]|br|figure|figcaption)\b", re.IGNORECASE)
_CAPTION = re.compile(r"(?:fig(?:ure|\.)?|diagram|illustration) ?\d", re.IGNORECASE)
_NEARBY = 2000  # characters of markup that may stand between a picture and its word


def note_lone_pictures(root: Topic, pictures: list[Dropped]) -> None:
    """A heading over a map and no words is not empty. Its picture would else go to the rule above."""
    headed = [(topic, topic.heading) for topic in root.descendants() if topic.heading] if pictures else []
    pictures = sorted(pictures, key=lambda piece: piece.start)
    for (topic, heading), following in zip_longest(headed, (heading for _, heading in headed[1:])):
        source, start = heading.runs[-1].source, heading.runs[-1].end
        end = following.runs[0].start if following else len(source.text)
        at = bisect_left(pictures, start, key=lambda piece: piece.start)
        if at < len(pictures) and pictures[at].start < end and not topic.own_passages():
            piece = pictures[at]
            is_an_icon = _in_one_line(source, start, piece.start) or (
                following and _in_one_line(source, piece.end, end)
            )
            topic.has_only_a_picture = piece.start == piece.end or not is_an_icon


def _in_one_line(source: Source, start: int, end: int) -> bool:
    return end - start < _NEARBY and not _LINE_END.search(source.text, start, end)


def with_pictures(source: Source, entries: list[Entry], pictures: list[Dropped]) -> tuple[list[Entry], list[Dropped]]:
    """And the pictures that stand above them all."""
    if not pictures:
        return entries, []
    stretches = sorted(
        (run.start, run.end, index, run.text)
        for index, entry in enumerate(entries)
        for text in entry.all_passages()
        if text not in entry.groups
        for run in text.runs
        if run.end > run.start and run.text.strip()
    )

    in_one_line = partial(_in_one_line, source)
    marks: dict[int, list[Mark]] = defaultdict(list)
    shown: dict[int, list[Picture]] = defaultdict(list)
    loose = []
    for piece in sorted(pictures, key=lambda piece: piece.start):
        position = bisect_right(stretches, (piece.start,))
        above, below = stretches[max(position - 1, 0) : position], stretches[position : position + 1]
        follows_a_word = bool(above) and in_one_line(above[0][1], piece.start)
        opens_a_line = (
            below and (piece.end > piece.start or piece.reason == BOX) and in_one_line(piece.end, below[0][0])
        )
        if not (owner := below if opens_a_line and not follows_a_word else above):
            loose.append(piece)
            continue
        start, _, index, words = owner[0]
        word = "".join(words[: piece.start - start].split()[-1:]) if follows_a_word else ""
        marks[index].append(Mark(piece.reason.capitalize(), word, str(piece.holds)))
        if isinstance(piece.holds, Picture):
            caption = "" if follows_a_word else _caption(entries[index], piece, source)
            shown[index].append(replace(piece.holds, offset=piece.start, is_in_a_line=follows_a_word, caption=caption))
    placed = (
        replace(own, marks=tuple(marks[i]), pictures=tuple(shown[i])) if i in marks else own
        for i, own in enumerate(entries)
    )
    return list(placed), loose


def _caption(entry: Entry, picture: Dropped, source: Source) -> str:
    """The paragraph below it or above it, if that is marked or worded as one."""
    texts = sorted(filter(None, entry.rule_passages()), key=lambda text: text.runs[0].start)
    at = bisect_left(texts, picture.end, key=lambda text: text.runs[0].start)
    below, above = texts[at : at + 1], texts[max(at - 1, 0) : at]
    if below and "<figcaption" in source.text[picture.end : min(below[0].runs[0].start, picture.end + _NEARBY)]:
        return below[0].plain
    return next((text.plain for text in (*below, *above) if _CAPTION.match(text.plain)), "")

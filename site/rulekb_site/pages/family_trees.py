"""Lays out a picture of each family of rules that was renamed, split or merged: a line of boxes for each edition."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from rulekb.compendium import Compendium
from rulekb.language.names import fold
from rulekb.model.rule import Rule

WIDTH = 340
_LEFT, _BOX_HEIGHT, _ROW_HEIGHT, _GAP = 62, 34, 60, 6
_WIDEST_BOX = 150
_LETTER_WIDTH = 6.4
_MOST_IN_A_ROW = 4


@dataclass(frozen=True)
class Box:
    rule: Rule
    x: int
    y: int
    width: int
    lines: list[str]


@dataclass(frozen=True)
class Tree:
    boxes: list[Box]
    lines: list[tuple[str, bool]]  # a path, and whether it joins false friends
    rows: list[tuple[str, int]]  # an edition, and the height of its line

    @property
    def height(self) -> int:
        return self.rows[-1][1] + _BOX_HEIGHT + 1


def family_trees(kb: Compendium, families: Iterable[list[Rule]]) -> Iterator[Tree]:
    order = [edition.id for edition in kb.editions]
    for family in families:
        if family[0].has_stats or len({fold(rule.name) for rule in family if rule.name}) < 2:
            continue
        members = sorted(family, key=lambda rule: order.index(rule.edition))
        rows = [list(row) for _, row in groupby(members, key=lambda rule: rule.edition)]
        if max(map(len, rows)) <= _MOST_IN_A_ROW:
            boxes = {box.rule: box for number, row in enumerate(rows) for box in _row(row, number)}
            editions = [(row[0].edition, boxes[row[0]].y) for row in rows]
            yield Tree(list(boxes.values()), list(_lines(kb, boxes)), editions)


def _row(rules: list[Rule], number: int) -> Iterator[Box]:
    room = (WIDTH - _LEFT) // len(rules)
    width = min(room - _GAP, _WIDEST_BOX)
    for index, rule in enumerate(rules):
        lines = textwrap.wrap(rule.name or rule.title, int(width / _LETTER_WIDTH), max_lines=2, placeholder="…")
        yield Box(rule, _LEFT + index * room + (room - width) // 2, 1 + number * _ROW_HEIGHT, width, lines)


def _lines(kb: Compendium, boxes: dict[Rule, Box]) -> Iterator[tuple[str, bool]]:
    """A link is left out where two others make it, by way of an edition in between."""
    below = {
        rule: {other: link for other, link in kb.counterparts(rule) if other in boxes and boxes[other].y > box.y}
        for rule, box in boxes.items()
    }
    for rule, links in below.items():
        for other, link in links.items():
            if not any(other in below[between] for between in links):
                yield _path(boxes[rule], boxes[other]), link.false_friend


def _path(above: Box, below: Box) -> str:
    """One that skips an edition swings round its boxes."""
    start, end = above.x + above.width // 2, below.x + below.width // 2
    top, bottom = above.y + _BOX_HEIGHT, below.y
    if bottom - top < _ROW_HEIGHT:
        return f"M{start} {top}L{end} {bottom}"
    side = _LEFT if end < (WIDTH + _LEFT) // 2 else WIDTH
    return f"M{start} {top}C{side} {top} {side} {bottom} {end} {bottom}"

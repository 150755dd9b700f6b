"""Lays out the small picture of a rule: what cites it, what it cites, and its lineage above and below."""

import re
from dataclasses import dataclass

from rulekb.model.rule import Rule

# rule.jinja draws with the same sizes.
WIDTH, BOX_WIDTH, BOX_HEIGHT = 360, 104, 40
_MIDDLE = BOX_HEIGHT // 2
_STEP = 48
_LINE_LENGTH = 15  # what fits a box
_LINE = re.compile(rf"\S.{{0,{_LINE_LENGTH - 1}}}(?= |$)|\S{{1,{_LINE_LENGTH}}}")
_MOST_PER_SIDE = 6
_MOST_PER_LINEAGE = 3
_COLUMNS = {
    "citing": 1,
    "lineage": (WIDTH - BOX_WIDTH) // 2,
    "self": (WIDTH - BOX_WIDTH) // 2,
    "cited": WIDTH - BOX_WIDTH - 1,
}


@dataclass(frozen=True)
class Box:
    rule: Rule
    role: str
    x: int
    y: int
    lines: list[str]
    is_foreign: bool


@dataclass(frozen=True)
class Picture:
    height: int
    boxes: list[Box]  # the rule itself is last
    hidden: int

    @property
    def arrows(self) -> str:
        """An SVG path from each citing box to the rule, and from the rule to each cited box."""
        centre = self.boxes[-1]
        ends = [
            (box, centre) if box.role == "citing" else (centre, box)
            for box in self.boxes
            if box.role in ("citing", "cited")
        ]
        return "".join(
            f"M{a.x + BOX_WIDTH} {a.y + _MIDDLE}C{b.x - 9} {a.y + _MIDDLE} {b.x - 17} {b.y + _MIDDLE} "
            f"{b.x - 4} {b.y + _MIDDLE}h3m-4-3 4 3-4 3"
            for a, b in ends
        )

    @property
    def lineage(self) -> str:
        heights = [box.y + _MIDDLE for box in self.boxes if box.role in ("lineage", "self")]
        return f"M{WIDTH // 2} {min(heights)}V{max(heights)}"


def picture(rule: Rule, citing: list[Rule], cited: list[Rule], earlier: list[Rule], later: list[Rule]) -> Picture:
    sides = {"citing": citing[:_MOST_PER_SIDE], "cited": cited[:_MOST_PER_SIDE]}
    above, below = earlier[-_MOST_PER_LINEAGE:], later[:_MOST_PER_LINEAGE]
    # Rows count from the rule's own, in halves, so that each side is centred on it.
    placed = [(other, role, 2 * i - len(side) + 1) for role, side in sides.items() for i, other in enumerate(side)]
    placed += [(other, "lineage", 2 * (i - len(above))) for i, other in enumerate(above)]
    placed += [(other, "lineage", 2 * (i + 1)) for i, other in enumerate(below)]
    placed.append((rule, "self", 0))
    top = min(row for _, _, row in placed)
    boxes = [
        Box(
            other,
            role,
            _COLUMNS[role],
            2 + (row - top) * _STEP // 2,
            _lines(other, rule),
            other.edition != rule.edition,
        )
        for other, role, row in placed
    ]
    total = len(citing) + len(cited) + len(earlier) + len(later)
    return Picture(max(box.y for box in boxes) + BOX_HEIGHT + 2, boxes, total + 1 - len(boxes))


def _lines(rule: Rule, centre: Rule) -> list[str]:
    """A rule of another edition gives its second line to the edition's badge."""
    name, room = rule.name or "Unnamed", 2 if rule.edition == centre.edition else 1
    lines = [name] if len(name) <= _LINE_LENGTH else [line.strip() for line in _LINE.findall(name)]
    if len(lines) <= room:
        return lines
    last = " ".join(lines[room - 1 :])[: _LINE_LENGTH - 1].rstrip()
    return [*lines[: room - 1], f"{last}…"]

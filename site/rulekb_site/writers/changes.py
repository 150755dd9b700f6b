"""How a change's values, rows and points are arranged, in every report."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from textwrap import shorten
from typing import NamedTuple

from rulekb.model.diff import Change, Diff, Passage, Point, Row, Sweep, Value

SWEEPING = "Throughout"
_FEWEST_ON_A_CARD, _MOST_ON_A_SHORT_CARD = 6, 10
_QUOTATIONS_A_SIDE = 2
_SHORT_SIDE, _VALUES_IN_A_GIST = 60, 3


class Shown(NamedTuple):
    value: Value
    times: int


def headline(change: Change) -> list[Shown]:
    """The same change to the same subject is said once."""
    alike: dict[object, list[Value]] = {}
    for value in _with_few_quotations(change.headline) if change.points else change.headline:
        alike.setdefault((value.old, value.new, value.field), []).append(value)
    return [Shown(values[0], len(values)) for values in alike.values()]


def brief(values: Iterable[Value]) -> list[Shown]:
    """For a timeline, which links to the rest."""
    return [Shown(value, 1) for value in values if not value.is_minor][:_FEWEST_ON_A_CARD]


def above_texts(change: Change) -> list[Shown]:
    """A clause that came or went is not quoted above its own text."""
    whole = {value for clause in change.clauses if not (clause.old and clause.new) for value in clause.values}
    return [shown for shown in headline(change) if shown.value not in whole]


def _with_few_quotations(values: list[Value]) -> Iterator[Value]:
    """A rewritten rule has them all below, under "Only in"."""
    quoted: Counter[bool] = Counter()
    for value in values:
        is_quotation = value.kind in ("sentence", "part")
        quoted[value.new is None] += is_quotation
        if not is_quotation or quoted[value.new is None] <= _QUOTATIONS_A_SIDE:
            yield value


def card(change: Change) -> tuple[list[Shown], int]:
    """Every changed figure, then others while there is room. And how many are left out."""
    everything = headline(change)
    figures = [shown for shown in everything if _is_a_changed_figure(shown.value)]
    others = [shown for shown in everything if not _is_a_changed_figure(shown.value)]
    room = max(_FEWEST_ON_A_CARD // (2 if change.points else 1) - len(figures), 0)
    return figures + others[:room], len(others[room:])


def short_card(change: Change) -> tuple[list[Shown], int]:
    """For a rule's own page, where a unit's fifty new prices would bury the rest."""
    shown, more = card(change)
    return shown[:_MOST_ON_A_SHORT_CARD], more + len(shown[_MOST_ON_A_SHORT_CARD:])


def _is_a_changed_figure(value: Value) -> bool:
    has_figure = value.kind == "number" or any(map(str.isdigit, f"{value.old}{value.new}"))
    return bool(value.old and value.new) and has_figure


def gist(change: Change) -> str:
    """Its first few values in one line."""
    shown = [_short_value(value) for value, _ in card(change)[0][:_VALUES_IN_A_GIST]]
    more = len(headline(change)) - len(shown)
    return "; ".join([*shown, *[f"and {more} more"] * bool(more)])


def _short_value(value: Value) -> str:
    sides = old_beside_new(*(side and shorten(side, _SHORT_SIDE, placeholder="…") for side in (value.old, value.new)))
    return f"{value.field} {sides}" if value.field else sides


def sweep_line(sweep: Sweep) -> str:
    return old_beside_new(sweep.old, sweep.new)


def old_beside_new(old: str | None, new: str | None) -> str:
    if old and new:
        return f"{old} → {new}"
    return f"gone: {old}" if old else f"new: {new}"


def runs_of_rows(rows: Iterable[Row]) -> Iterator[tuple[bool, list[Row]]]:
    """Each table by itself, and the sentences between them. True marks a table."""
    for is_table, run in groupby(rows, key=lambda row: len(row.cells)):
        yield bool(is_table), list(run)


class Arranged(NamedTuple):
    """A rewritten rule's points."""

    shared: list[Point]
    alone: list[tuple[str, list[Passage]]]  # under "Only in …"
    examples: list[tuple[str, list[Passage]]]


def arranged(change: Change, diff: Diff) -> Arranged:
    shared = [point for point in change.points if point.old and point.new]
    names = ("before", "now") if diff.is_errata else (f"in {diff.old.badge}", f"in {diff.new.badge}")
    lost = [passage for point in change.points if not point.new for passage in point.old]
    gained = [passage for point in change.points if not point.old for passage in point.new]

    def sides(heading: str, is_example: bool) -> list[tuple[str, list[Passage]]]:
        found = ([passage for passage in side if passage.is_example == is_example] for side in (lost, gained))
        return [(f"{heading} {name}", passages) for name, passages in zip(names, found, strict=True) if passages]

    return Arranged(shared, sides("Only", is_example=False), sides("Examples", is_example=True))

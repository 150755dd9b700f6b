"""The logic of army-list data: limits, and modifiers with their conditions. The terms are New Recruit's."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

_FIGURE = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?")
_ANY_FIGURE = re.compile(r"(?:(?<![\w.])-)?\d+(?:\.\d+)?")  # the faces of a die too
_LARGEST = 1e12
_LONGEST_VALUE = 100_000  # characters. Each replacement may multiply a text
COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "lessThan": operator.lt,
    "atMost": operator.le,
    "equalTo": operator.eq,
    "notEqualTo": operator.ne,
    "atLeast": operator.ge,
    "greaterThan": operator.gt,
}
_ARITHMETIC: dict[str, Callable[[float, float, int], float]] = {
    "increment": lambda value, step, times: value + step * times,
    "decrement": lambda value, step, times: value - step * times,
    "multiply": lambda value, step, times: value * step**times,
    "divide": lambda value, step, times: value / step**times,
    "modulo": lambda value, step, _: operator.mod(value, step),
    "power": lambda value, step, times: value ** (step**times),
    "floor": lambda value, step, _: max(value, step),
    "ceil": lambda value, step, _: min(value, step),
}
# Modifiers apply in these steps, and within one step as they are written.
_STEPS = (
    ("set", "add", "remove", "set-primary", "unset-primary"),
    ("append", "prepend"),
    ("increment", "decrement", "multiply", "divide", "modulo", "power"),
    ("floor", "ceil"),
    ("replace",),
)
STEP_OF = {kind: step for step, kinds in enumerate(_STEPS) for kind in kinds}


class Query(NamedTuple):
    """What is counted, and where."""

    field: str  # "selections", "forces", or the id of a type of cost
    scope: str
    child: str
    is_deep: bool = False
    with_child_forces: bool = False
    is_shared: bool = True  # every link to one entry counts
    is_percent: bool = False


class Condition(NamedTuple):
    """A test of a query, or a group of tests. One with both counts the selections that pass its members."""

    type: str
    value: float = 0
    query: Query | None = None
    members: tuple["Condition", ...] = ()
    most: float | None = None  # of the members that may pass, in a group that counts them

    @property
    def holds_without_army(self) -> bool:
        """Then every count is 0, and nothing is an instance of anything."""
        if not self.query:
            return (any if self.type == "or" else all)(member.holds_without_army for member in self.members)
        return COMPARISONS[self.type](0, self.value) if self.type in COMPARISONS else self.type == "notInstanceOf"


class Repeat(NamedTuple):
    query: Query
    every: float
    times: int
    rounds_up: bool


class Gate(NamedTuple):
    """When a modifier applies. Its repeats add up, and those of the groups around it multiply that."""

    conditions: tuple[Condition, ...] = ()
    repeats: tuple[tuple[Repeat, ...], ...] = ()

    def queries(self) -> Iterator[Query]:
        yield from (repeat.query for level in self.repeats for repeat in level)
        waiting = list(self.conditions)
        for condition in waiting:
            waiting += condition.members
            yield from [condition.query] if condition.query else ()

    @property
    def is_open_without_army(self) -> bool:
        return not self.repeats and all(condition.holds_without_army for condition in self.conditions)


ALWAYS = Gate()


class Limit(NamedTuple):
    id: str
    is_minimum: bool
    value: str
    query: Query


class Modifier(NamedTuple):
    """`field` is a word such as "name" or "hidden", or the id of a characteristic, a type of cost or a limit."""

    type: str
    field: str
    value: str
    gate: Gate = ALWAYS
    old: str = ""  # what a replacement replaces
    join: str = " "
    position: int | None = None  # which figure or match: from 1, or from the end if negative. 0 is all
    unless: str = ""  # words whose presence skips it
    scope: str = ""  # with `affects`, the way from its own entry to those that it changes
    affects: str = ""

    @property
    def is_relative(self) -> bool:
        return self.scope not in ("", "self") or self.affects not in ("", "self")

    @property
    def is_worked_out(self) -> bool:
        """Not so New Recruit's cumulative and triangular modifiers, nor a count of associations."""
        return self.type in STEP_OF and all(own.field != "associations" for own in self.gate.queries())

    def applied_to(self, value: str, times: int = 1) -> str:
        match self.type:
            case "set":
                return self.value
            case "append" | "prepend" if not (self.unless and self.unless in value):
                return self.join.join(filter(None, (value, self.value)[:: 1 if self.type == "append" else -1]))
            case "replace" if not self.old:
                return value or self.value
            case "replace" if len(value) + value.count(self.old) * len(self.value) < _LONGEST_VALUE:
                return _at(self.position or 0, re.compile(re.escape(self.old)), value, lambda _: self.value)
            case kind if kind in _ARITHMETIC and (step := number_in(self.value)) is not None:
                figures, position = (_FIGURE, 1) if self.position is None else (_ANY_FIGURE, self.position)
                return _at(position, figures, value, lambda figure: _worked_out(kind, figure, step, times))
        return value


def _at(position: int, pattern: re.Pattern[str], value: str, replacement: Callable[[str], str]) -> str:
    found = list(pattern.finditer(value))
    chosen = found if not position else found[position - (position > 0) :][:1]
    for match in reversed(chosen):
        value = value[: match.start()] + replacement(match[0]) + value[match.end() :]
    return value


def _worked_out(kind: str, figure: str, step: float, times: int) -> str:
    try:
        result = _ARITHMETIC[kind](float(figure), step, times)
    except ArithmeticError:
        return figure
    return format_number(result, 6) if isinstance(result, float) and abs(result) < _LARGEST else figure


def in_order(modifiers: Iterable[Modifier]) -> list[Modifier]:
    return sorted(modifiers, key=lambda modifier: STEP_OF.get(modifier.type, len(_STEPS)))


def modified(value: str, field: str, modifiers: Iterable[Modifier]) -> str:
    """By those of the modifiers that need no army."""
    for modifier in in_order(own for own in modifiers if own.field == field):
        if modifier.gate == ALWAYS and not modifier.is_relative:
            value = modifier.applied_to(value)
    return value


def annotated(name: str, annotation: str) -> str:
    return " ".join(f"{name} ({annotation})".split() if annotation else name.split())


@lru_cache(maxsize=1 << 12)
def number_in(text: str) -> float | None:
    """None unless the text is nothing but a number."""
    return float(text) if re.fullmatch(r"-?\d{1,12}(?:\.\d+)?", text.strip()) else None


def format_number(number: float, places: int = 2) -> str:
    return f"{round(number, places) + 0.0:.{places}f}".rstrip("0").rstrip(".")

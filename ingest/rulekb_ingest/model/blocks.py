"""The closed set of blocks that stands between every reader and every writer."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from .text import Text

Counting = Literal["1", "a", "A", "i", "I"]
_NUMERALS = ((100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))


@dataclass(frozen=True)
class Paragraph:
    text: Text


@dataclass(frozen=True)
class ListBlock:
    items: tuple[tuple["Block", ...], ...]
    first_number: int | None = None  # None for bullets
    counting: Counting = "1"

    def mark(self, index: int) -> str:
        """What an item of a numbered list is printed with, without its dot."""
        return counted((self.first_number or 0) + index, self.counting)


@dataclass(frozen=True)
class Table:
    rows: tuple[tuple[Text, ...], ...]
    has_header: bool = True
    spans: tuple[tuple[int, int, int], ...] = ()  # the row, the column and the width of each cell that spans columns


@dataclass(frozen=True)
class FusedTable:
    """Rows whose cells ran together, kept as they stand because the split is not certain."""

    lines: tuple[Text, ...]


@dataclass(frozen=True, eq=False)
class Clause:
    """A numbered paragraph of a book, with its examples. Clauses do not nest: their numbers say what is under what."""

    number: str  # whole, as it is cited
    body: tuple["Block", ...]


Block = Paragraph | ListBlock | Table | FusedTable | Clause


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block, nested ones too, in reading order."""
    for block in blocks:
        yield block
        if isinstance(block, ListBlock):
            for item in block.items:
                yield from walk(item)
        elif isinstance(block, Clause):
            yield from walk(block.body)


def passages(blocks: Iterable[Block]) -> Iterator[Text]:
    for block in walk(blocks):
        match block:
            case Paragraph(text):
                yield text
            case Table(rows):
                yield from (cell for row in rows for cell in row if cell)
            case FusedTable(lines):
                yield from lines


def map_passages(blocks: Iterable[Block], change: Callable[[Text], Text]) -> tuple[Block, ...]:
    def changed(block: Block) -> Block:
        match block:
            case Paragraph(text):
                return Paragraph(change(text))
            case ListBlock(items):
                return replace(block, items=tuple(map_passages(item, change) for item in items))
            case Table(rows):
                return replace(block, rows=tuple(tuple(map(change, row)) for row in rows))
            case FusedTable(lines):
                return FusedTable(tuple(map(change, lines)))
            case Clause(number, body):
                return Clause(number, map_passages(body, change))

    return tuple(map(changed, blocks))


def plain_text(blocks: Iterable[Block], between: str = "\n\n") -> str:
    def plain(block: Block) -> str:
        match block:
            case Paragraph(text):
                return str(text)
            case ListBlock(items, first):
                return "\n".join(
                    ("• " if first is None else f"{block.mark(index)}. ") + plain_text(item, "\n").replace("\n", "\n  ")
                    for index, item in enumerate(items)
                )
            case Table(rows):
                return "\n".join("\t".join(map(str, row)) for row in rows)
            case FusedTable(lines):
                return "\n".join(map(str, lines))
            case Clause(number, body):
                return f"{number} {plain_text(body, between)}"

    return between.join(map(plain, blocks))


def nest_items(items: list[tuple[int, int | None, Text]], countings: Mapping[Text, Counting] = {}) -> list[Block]:
    """Lists from (depth, number, text) items. A deeper item belongs to the one before it."""
    lists: list[tuple[int | None, list[tuple[Block, ...]], Counting]] = []
    index = 0
    while index < len(items):
        depth, number, text = items[index]
        end = next((i for i in range(index + 1, len(items)) if items[i][0] <= depth), len(items))
        following = None if not lists or lists[-1][0] is None else lists[-1][0] + len(lists[-1][1])
        if not lists or number != following:
            lists.append((number, [], countings.get(text, "1")))
        lists[-1][1].append((Paragraph(text), *nest_items(items[index + 1 : end], countings)))
        index = end
    return [ListBlock(tuple(members), first, counting) for first, members, counting in lists]


def counted(number: int, counting: Counting) -> str:
    if counting == "1" or number < 1:
        return str(number)
    letters = _roman(number) if counting in "iI" else _letters(number)
    return letters.upper() if counting.isupper() else letters


def _letters(number: int) -> str:
    rest, last = divmod(number - 1, 26)
    return (_letters(rest) if rest else "") + chr(ord("a") + last)


def _roman(number: int) -> str:
    if number > 399:
        return str(number)
    value, numeral = next(pair for pair in _NUMERALS if pair[0] <= number)
    return numeral + (_roman(number - value) if number > value else "")

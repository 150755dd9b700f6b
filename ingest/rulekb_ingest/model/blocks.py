"""The closed set of blocks that stands between every reader and every writer."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from .text import Text


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: Text


@dataclass(frozen=True, slots=True)
class ListBlock:
    items: tuple[tuple["Block", ...], ...]
    first_number: int | None = None  # None for bullets


@dataclass(frozen=True, slots=True)
class Table:
    rows: tuple[tuple[Text, ...], ...]
    has_header: bool = True


@dataclass(frozen=True, slots=True)
class FusedTable:
    """Rows whose cells ran together, kept as they stand because the split is not certain."""

    lines: tuple[Text, ...]


Block = Paragraph | ListBlock | Table | FusedTable


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block, nested ones too, in reading order."""
    for block in blocks:
        yield block
        if isinstance(block, ListBlock):
            for item in block.items:
                yield from walk(item)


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

    return tuple(map(changed, blocks))


def plain_text(blocks: Iterable[Block], between: str = "\n\n") -> str:
    def plain(block: Block) -> str:
        match block:
            case Paragraph(text):
                return str(text)
            case ListBlock(items, first):
                return "\n".join(
                    ("• " if first is None else f"{first + index}. ") + plain_text(item, "\n").replace("\n", "\n  ")
                    for index, item in enumerate(items)
                )
            case Table(rows):
                return "\n".join("\t".join(map(str, row)) for row in rows)
            case FusedTable(lines):
                return "\n".join(map(str, lines))

    return between.join(map(plain, blocks))


def nest_items(items: list[tuple[int, int | None, Text]]) -> list[Block]:
    """Lists from (depth, number, text) items. A deeper item belongs to the one before it."""
    lists: list[tuple[int | None, list[tuple[Block, ...]]]] = []
    index = 0
    while index < len(items):
        depth, number, text = items[index]
        end = next((i for i in range(index + 1, len(items)) if items[i][0] <= depth), len(items))
        following = None if not lists or lists[-1][0] is None else lists[-1][0] + len(lists[-1][1])
        if not lists or number != following:
            lists.append((number, []))
        lists[-1][1].append((Paragraph(text), *nest_items(items[index + 1 : end])))
        index = end
    return [ListBlock(tuple(members), first) for first, members in lists]

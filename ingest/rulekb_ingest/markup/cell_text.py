"""A table's cell holds text only, so the blocks that a file puts in one become its lines."""

from collections.abc import Iterable, Iterator

from rulekb_ingest.model.blocks import Block, ListBlock, passages
from rulekb_ingest.model.document import Part, as_block
from rulekb_ingest.model.text import Text


def cell_text(parts: Iterable[Part]) -> Text:
    return Text.join(_lines(map(as_block, parts)), "\n")


def _lines(blocks: Iterable[Block]) -> Iterator[Text]:
    """A numbered item keeps its number, by which the text may speak of it."""
    for block in blocks:
        if not isinstance(block, ListBlock):
            yield from passages([block])
            continue
        for index, item in enumerate(block.items):
            lines = list(filter(None, _lines(item)))
            if lines and block.first_number is not None:
                lines[0] = lines[0].standing_in(f"{block.mark(index)}. ") + lines[0]
            yield from lines

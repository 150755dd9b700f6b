"""Markdown as blocks, by markdown-it-py and its plug-ins: a whole file, or a cell of a data file."""

from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.files import limits
from rulekb_ingest.model.document import Dropped, Part
from rulekb_ingest.model.text import Text

from .blocks import read_blocks
from .callouts import with_callouts_placed
from .cursor import Cursor
from .inline import InlineReader
from .parser import parser
from .repairs import repaired
from .unprinted import without_unprinted


def markdown_parts(text: Text, dropped: list[Dropped], vocabulary: Vocabulary, keeps_lines: bool = False) -> list[Part]:
    """With `keeps_lines`, a line end inside a paragraph stays one."""
    if not text:
        return []
    file = text.runs[0].source.name
    text = repaired(without_unprinted(text, dropped))
    tokens = parser().parse(text.plain)
    limits.check_nesting(file, max((token.level for token in tokens), default=0))
    inline = InlineReader(file, Cursor(text, dropped), vocabulary, "\n" if keeps_lines else " ")
    return with_callouts_placed(read_blocks(tokens, inline), vocabulary)

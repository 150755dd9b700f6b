"""The rows of a data file as entries. Their cells may hold HTML, Markdown, or an app's tags."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rulekb_ingest.evidence.columns import Roles, columns_with_a_role, is_bookkeeping
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.blocks import Paragraph, passages
from rulekb_ingest.model.document import BOOKKEEPING, Document, Dropped, Part, as_block
from rulekb_ingest.model.entry import RULE
from rulekb_ingest.model.text import Text
from rulekb_ingest.outline.entries import entry_of
from rulekb_ingest.outline.rows import Cells, row_parts
from rulekb_ingest.outline.topics import outline
from rulekb_ingest.syntax.html.blocks import fragment_parts
from rulekb_ingest.syntax.html.inline_tags import TAG
from rulekb_ingest.syntax.markdown import SYNTAX, markdown_cell_parts
from rulekb_ingest.syntax.typed_styles import with_typed_styles
from rulekb_ingest.text.edits import without_comments
from rulekb_ingest.text.lines import blocks_in

from .app_tags import without_app_tags

# A table's ruled row, a heading or a quotation. "# of models" and "> 5" are none.
_MARKDOWN_BLOCK = re.compile(r"^(?:(?=.*\|)[ :|]*+-[ :|-]*+$|#{2,6} \S|# [A-Z]|> [A-Z*\[])", re.MULTILINE)
_MARKDOWN_INLINE = re.compile(
    r"\]\([^\s()]*[#/.][^\s()]*[ )]|\[\[[^\W\d]|~~\w|\*\*\*\w|(?<!\w)__?[^\W_][^_\n]*__?(?!\w)"
)


def add_row(
    document: Document,
    header: Cells,
    row: Cells,
    roles: Roles,
    vocabulary: Vocabulary,
    groups: tuple[Text, ...] = (),
    kind: str = RULE,
) -> None:
    document.syntax = f'{SYNTAX}"'

    def read_cell(cell: Text) -> Sequence[Part]:
        cell = without_app_tags(cell, document.dropped, vocabulary)
        parts = _marked_up_parts(cell, document.dropped, vocabulary)
        return blocks_in(with_typed_styles(cell)) if parts is None else parts

    def read_line(cell: Text) -> Text:
        cell = without_app_tags(cell, document.dropped, vocabulary)
        # Tags in a name are either all HTML, or part of the name.
        read = fragment_parts if TAG.search(cell.plain) else _marked_up_parts
        parts = read(cell, document.dropped, vocabulary)
        return Text.join(passages(map(as_block, parts))) if parts else cell

    row = [without_comments(cell, document.dropped).strip() for cell in row]
    ids = _bookkeeping_columns(header, row, roles)
    document.dropped += Dropped.of_all((row[index] for index in ids), BOOKKEEPING)
    (topic,) = outline(row_parts(header, row, roles | {"ids": ids}, 1, read_cell, read_line), vocabulary).children
    document.dropped += Dropped.of_all((aside.text for aside in topic.asides if aside.kind == "book"), BOOKKEEPING)
    if topic.heading or topic.has_text:
        entry = replace(entry_of(topic, groups), kind=kind, flavour_is_marked=True)
        if any(entry.all_passages()):
            document.entries.append(entry)


def _marked_up_parts(cell: Text, dropped: list[Dropped], vocabulary: Vocabulary) -> list[Part] | None:
    """None for plain text, in which Markdown would misread a star or a number that opens a line."""
    if not _MARKDOWN_BLOCK.search(cell.plain):
        html = fragment_parts(cell, dropped, vocabulary)
        if html is not None or not _MARKDOWN_INLINE.search(cell.plain):
            return html
    parts: list[Part] = []
    for part in markdown_cell_parts(cell, dropped, vocabulary):
        parts += blocks_in(with_typed_styles(part.text)) if isinstance(part, Paragraph) else [part]
    return parts


def _bookkeeping_columns(header: Cells, row: Cells, roles: Roles) -> list[int]:
    with_a_role = columns_with_a_role(roles)
    return [
        index
        for index, cell in enumerate(row)
        if index not in with_a_role and is_bookkeeping(header[index].plain if index < len(header) else "", cell.plain)
    ]

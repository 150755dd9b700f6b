"""The rows of a data file as entries. Their cells may hold HTML, or styles typed as in Markdown."""

from collections.abc import Sequence
from dataclasses import replace

from rulekb_ingest.cutting.entries import entry_of
from rulekb_ingest.cutting.lines import blocks_in
from rulekb_ingest.cutting.outline import outline
from rulekb_ingest.cutting.rows import Cells, row_parts
from rulekb_ingest.evidence.columns import Roles, is_bookkeeping
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.blocks import passages
from rulekb_ingest.model.document import DATA, MARKUP, Document, Dropped, Part, as_block
from rulekb_ingest.model.entry import RULE
from rulekb_ingest.model.text import Text

from .html_blocks import fragment_parts
from .typed_styles import with_typed_styles


def add_row(
    document: Document,
    header: Cells,
    row: Cells,
    roles: Roles,
    vocabulary: Vocabulary,
    groups: tuple[Text, ...] = (),
    kind: str = RULE,
) -> None:
    def read_cell(cell: Text) -> Sequence[Part]:
        parts = fragment_parts(cell, document.dropped, vocabulary)
        return blocks_in(with_typed_styles(cell)) if parts is None else parts

    def read_line(cell: Text) -> Text:
        parts = fragment_parts(cell, document.dropped, vocabulary)
        return Text.join(passages(map(as_block, parts))) if parts else cell

    ids = _bookkeeping_columns(header, row, roles)
    document.dropped += Dropped.of_all((row[index] for index in ids), DATA)
    (topic,) = outline(row_parts(header, row, roles | {"ids": ids}, 1, read_cell, read_line), vocabulary).children
    document.dropped += Dropped.of_all((aside.text for aside in topic.asides if aside.kind == "book"), MARKUP)
    if topic.heading or topic.has_text:
        entry = replace(entry_of(topic, groups), kind=kind)
        if any(entry.all_passages()):
            document.entries.append(entry)


def _bookkeeping_columns(header: Cells, row: Cells, roles: Roles) -> list[int]:
    with_a_role = {index for found in roles.values() for index in found}
    return [
        index
        for index, cell in enumerate(row)
        if index not in with_a_role and is_bookkeeping(header[index].plain if index < len(header) else "", cell.plain)
    ]

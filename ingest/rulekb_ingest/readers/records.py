"""Rules as rows under named columns, whether from a spreadsheet or from JSON."""

from collections.abc import Iterable

from ..blocks import Block, Paragraph, passages
from ..columns import USUAL_NAMES, is_bookkeeping
from ..document import DATA, MARKUP, Document, Dropped, Part
from ..entry import Entry, Section
from ..lines import blocks_of, split_lines
from ..segment import body_and_sections
from ..text import Text
from .html import fragment_parts
from .light_markup import with_light_markup

_LIST_SEPARATOR = r"[,;|\n]"

Row = list[Text]
NAME_AND_TEXT: dict[str, list[int]] = {role: [] for role in USUAL_NAMES} | {"name": [0], "text": [1]}


def add_entry(
    document: Document, header: Row, row: Row, columns: dict[str, list[int]], groups: tuple[Text, ...] = ()
) -> None:
    """A column that has no role becomes a section, since it may hold a cost or a range."""

    def cells(role: str) -> list[Text]:
        return [row[index] for index in columns[role] if index < len(row) and row[index]]

    def passage(role: str) -> Text | None:
        parts = [part for cell in cells(role) for part in fragment_parts(cell, document.dropped) or [Paragraph(cell)]]
        texts = [text for part in parts for text in _texts(part)]
        return Text.join(texts).strip() or None

    def listed(role: str) -> tuple[Text, ...]:
        return tuple(item for cell in cells(role) for item in cell.split(_LIST_SEPARATOR) if item)

    body, sections = _body(Text.join(cells("text")), document)
    used = {index for found in columns.values() for index in found}
    for index, cell in enumerate(row):
        if cell and index not in used:
            title = header[index] if index < len(header) else Text()
            if is_bookkeeping(title.plain, cell.plain):
                document.dropped += Dropped.of(cell, DATA)
            elif title:
                own, deeper = _body(cell, document)
                sections += [Section(title, tuple(own)), *deeper]
            else:
                body += blocks_of(split_lines(cell))
    name = passage("name")
    pages = [f"page {cell}" if cell.plain.isdigit() else str(cell) for cell in cells("book")]
    document.dropped += [piece for cell in cells("book") for piece in Dropped.of(cell, MARKUP)]
    place = next(cell for cell in (*cells("name"), *row) if cell).place()
    entry = Entry(
        place,
        name,
        tuple(body),
        tuple(sections),
        passage("flavour"),
        passage("summary"),
        listed("tags"),
        listed("aliases"),
        groups,
        book=", ".join(pages) or None,
    )
    if any(entry.all_passages()):
        document.entries.append(entry)


def _texts(part: Part) -> Iterable[Text]:
    return passages([part]) if isinstance(part, Block) else filter(None, [part.text])


def _body(cell: Text, document: Document) -> tuple[list[Block], list[Section]]:
    parts = fragment_parts(cell, document.dropped)
    return body_and_sections(blocks_of(split_lines(with_light_markup(cell))) if parts is None else parts, lambda _: 1)

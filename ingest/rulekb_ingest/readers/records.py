"""Rules as rows under named columns, whether from a spreadsheet or from JSON."""

import re
from collections.abc import Iterable, Mapping

from ..blocks import Block, Paragraph, passages
from ..document import DATA, MARKUP, Document, Dropped, Heading, Part
from ..entry import Entry, Section
from ..errors import InputError, did_you_mean
from ..lines import blocks_of, split_lines
from ..text import Text
from .html import fragment_parts
from .light_markup import with_light_markup

# The usual names of each column. A later group counts only where the file has none of an earlier one.
USUAL_NAMES = {
    "name": ("name|rule name|ability name|title|term", "rule|special rule|ability|keyword|spell|feat|condition|trait"),
    "text": ("description|text|rules? text|effects?|definition|body|desc|content|wording", "rules?|details"),
    "flavour": ("flavou?r(?: text)?|legend|lore|fluff",),
    "summary": ("summary|short(?: description)?",),
    "tags": ("tags?|categor(?:y|ies)|type|faction(?: id)?|group|keywords",),
    "aliases": ("alias(?:es)?|aka|also known as",),
    "book": ("book|source|publication|page",),
}
_ID_COLUMN = re.compile(r"(?:.* )?(?:id|uuid|slug)|index|no\.?|#")
_LIST_SEPARATOR = r"[,;|\n]"

Row = list[Text]


def _plain(column: str) -> str:
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_:*-]", " ", column).casefold().split())


def usual_columns(header: list[str], role: str, taken: Iterable[int] = ()) -> list[int]:
    for names in USUAL_NAMES[role]:
        if found := [i for i, column in enumerate(header) if re.fullmatch(names, _plain(column)) and i not in taken]:
            return found
    return []


def choose_columns(file: str, header: list[str], given: Mapping[str, str]) -> dict[str, list[int]]:
    listed = ", ".join(f'"{column}"' for column in header if column)
    chosen: dict[str, list[int]] = {}
    for role, column in given.items():
        chosen[role] = [index for index, name in enumerate(header) if _plain(name) == _plain(column)][:1]
        if not chosen[role]:
            raise InputError(
                f'{file}: it has no column "{column}".{did_you_mean(column, header)} Its columns are: {listed}.'
            )
    for role in USUAL_NAMES:
        if role not in chosen:
            chosen[role] = usual_columns(header, role, [index for found in chosen.values() for index in found])
    for role in ("name", "text"):
        if len(chosen[role]) != 1:
            raise InputError(
                f"{file}: it is not clear which column holds a rule's {role}. Its columns are: {listed}. "
                f'Say so in rulekb.toml: sources = [{{ path = "{file}", columns = {{ name = "...", text = "..." }} }}]'
            )
    return chosen


def add_entry(document: Document, header: Row, row: Row, columns: dict[str, list[int]]) -> None:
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
            if " " not in cell.plain and (_ID_COLUMN.fullmatch(_plain(title.plain)) or "://" in cell.plain):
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
        book=", ".join(pages) or None,
    )
    if any(entry.all_passages()):
        document.entries.append(entry)


def _texts(part: Part) -> Iterable[Text]:
    return passages([part]) if isinstance(part, Block) else filter(None, [part.text])


def _body(cell: Text, document: Document) -> tuple[list[Block], list[Section]]:
    bodies: list[list[Block]] = [[]]
    headings = []
    parts = fragment_parts(cell, document.dropped)
    for part in blocks_of(split_lines(with_light_markup(cell))) if parts is None else parts:
        if isinstance(part, Heading) and part.text:
            headings.append(part.text)
            bodies.append([])
        elif isinstance(part, Block):
            bodies[-1].append(part)
    return bodies[0], [Section(heading, tuple(body)) for heading, body in zip(headings, bodies[1:], strict=True)]

"""Gives headings to rules that are written as "Name: text" paragraphs or as the rows of a table."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile, pairwise

from .blocks import Block, ListBlock, Paragraph, Table, passages
from .columns import usual_columns
from .document import MARKUP, Document, Dropped, Field, Heading, Part
from .lines import blocks_of, split_lines
from .prose import is_name, names_a_collection, speaks_of_itself
from .text import Text

_LEVEL = 20  # below every level that markup can express
_FEWEST_IN_CHAPTER = 4
_MOSTLY = 0.6
_RUN_IN = re.compile(r"(?P<name>[^\n]{1,90}?)(?::(?:\s+|$)|\s[–—-]\s|\s*\n)")
_NAME_LINE = re.compile(r"(?P<name>[^\n.]{1,70}): *\n")
_RESULT = re.compile(r"\d[\d +–-]*(?:or \w+)?")
_NOT_A_NAME = re.compile(r"(?:for )?example|note|table|e\.g|exception|designer.s note", re.IGNORECASE)


def run_in_name(text: Text) -> tuple[Text, Text] | None:
    """The name and the rest of a paragraph that opens with a bold name or with "Name:"."""
    bold = 0
    for run in text.runs:
        if "bold" not in run.styles:
            break
        bold += len(run.text)
    if bold:
        name_end = len(text.plain[:bold].rstrip(" .:"))
        rest = bold + len(re.split(r"[^\s:.–—]", text.plain[bold:], maxsplit=1)[0])
    elif match := _NAME_LINE.match(text.plain) or _RUN_IN.match(text.plain):
        name_end, rest = match.end("name"), match.end()
    else:
        return None
    name = text.cut(0, name_end).strip()
    if not name or not is_name(name.plain) or _NOT_A_NAME.fullmatch(name.plain) or speaks_of_itself(name.plain):
        return None
    return name, text.cut(rest).strip()


def with_glossaries(document: Document) -> Document:
    """The whole document may be a glossary, or one chapter of it."""
    if document.level is not None:
        return document
    dropped = list(document.dropped)
    if _is_all_glossary(document.parts):
        return Document(list(_expand(document.parts, dropped)), dropped, _LEVEL)
    starts = [index for index, part in enumerate(document.parts) if isinstance(part, Heading)]
    lone_title = sum(isinstance(part, Heading) and part.level == 1 for part in document.parts) == 1
    parts = document.parts[: starts[0]] if starts else list(document.parts)
    for start, end in pairwise([*starts, len(document.parts)]):
        heading, *body = document.parts[start:end]
        is_chapter = isinstance(heading, Heading) and heading.level <= 2 and names_a_collection(str(heading.text))
        is_title = start == starts[0] and isinstance(heading, Heading) and heading.level == 1 and lone_title
        if (is_chapter or is_title) and _count_rules(body) >= (len(body) if is_title else _FEWEST_IN_CHAPTER) > 1:
            body = list(_expand(body, dropped))
        parts += [heading, *body]
    return Document(parts, dropped)


def _count_rules(parts: list[Part]) -> int:
    return sum(isinstance(part, Heading) and part.level == _LEVEL for part in _expand(parts, []))


def _is_all_glossary(parts: list[Part]) -> bool:
    """The headings, if any, only title or group the rules, and the text below them names its own."""
    headings = [(index, part) for index, part in enumerate(parts) if isinstance(part, Heading)]
    if any(heading.text is None for _, heading in headings):
        return False
    lone_title = sum(heading.level == 1 for _, heading in headings) == 1
    only_groups = all(
        names_a_collection(str(heading.text))
        or (lone_title and heading.level == 1)
        or _opens_with_glossary_table(parts[index + 1 : index + 2])
        for index, heading in headings
    )
    if only_groups:
        return _count_rules(parts) > 0
    tables = [part for part in parts if isinstance(part, Table) and _is_glossary_table(part)]
    rows = sum(len(table.rows) for table in tables)
    blocks = [part for part in parts if isinstance(part, Block)]
    return rows > 2 * len(headings) and _length(tables) > _length(blocks) * _MOSTLY


def _length(blocks: Iterable[Block]) -> int:
    return sum(len(text.plain) for text in passages(blocks))


def _opens_with_glossary_table(parts: list[Part]) -> bool:
    return any(isinstance(part, Table) and _is_glossary_table(part) for part in parts)


def _is_glossary_table(table: Table) -> bool:
    """A table that is rolled on belongs to the rule above it."""
    is_rolled_on = all(row and _RESULT.fullmatch(row[0].plain) for row in table.rows[table.has_header :])
    return not is_rolled_on and bool(_rules_in_rows(table))


def _expand(parts: list[Part], dropped: list[Dropped]) -> Iterator[Part]:
    inside_rule = False
    for part in parts:
        if isinstance(part, Table) and (rules := _rules_in_rows(part)):
            if part.has_header:
                dropped.extend(piece for cell in part.rows[0] for piece in Dropped.of(cell, MARKUP))
            yield from rules
        elif isinstance(part, Paragraph) and (named := run_in_name(part.text)):
            inside_rule = True
            yield Heading(_LEVEL, named[0])
            yield from blocks_of(split_lines(named[1]))
        elif isinstance(part, ListBlock) and not inside_rule and _lists_rules(part):
            for item in part.items:
                yield from _expand(list(item), dropped)
        else:
            inside_rule = inside_rule and not isinstance(part, Heading)
            yield part


def _lists_rules(block: ListBlock) -> bool:
    return all(item and isinstance(item[0], Paragraph) and run_in_name(item[0].text) for item in block.items)


def _rules_in_rows(table: Table) -> list[Part]:
    """A rule a row, if most rows open with a name and go on with prose."""
    if table.has_header and table.rows and (by_header := _rules_under_header(table)):
        return by_header
    # A first column that held only pictures is empty.
    rows = [list(dropwhile(lambda cell: not cell, row)) for row in table.rows[table.has_header :] if any(row)]
    parts: list[Part] = []
    named = 0
    for first, *others in rows:
        name: Text | None = None
        if any(others) and len(first.plain) < 90 and re.search(r"[^\W\d_]{2}", first.plain):
            name, cells = first.cut(0, len(first.plain.rstrip(":"))), others
        elif split := run_in_name(first):
            name, cells = split[0], [split[1], *others]
        else:
            cells = [first, *others]
        named += name is not None and any(len(cell.plain.split()) >= 3 for cell in cells)
        parts.append(Heading(_LEVEL, name))
        parts.extend(block for cell in cells for block in blocks_of(split_lines(cell)))
    return parts if named * 2 > len(rows) else []


def _rules_under_header(table: Table) -> list[Part]:
    """Of three or more columns, the header says which are the name and the text. The rest are as in a spreadsheet."""
    header = list(map(str, table.rows[0]))
    names = usual_columns(header, "name")
    texts, tags = (usual_columns(header, role, names) for role in ("text", "tags"))
    if len(header) < 3 or len(names) != 1 or len(texts) != 1:
        return []
    # Under "Action, Condition, Effect" or "Ability, Name, Effect", it is the first column that names the rule.
    if names != [0] and (usual_columns(header[:1], "name") or not re.search("(?i)name|title|term", header[names[0]])):
        return []
    parts: list[Part] = []
    for row in filter(any, table.rows[1:]):
        cells = {index: cell for index, cell in enumerate(row) if cell}
        parts.append(Heading(_LEVEL, cells.pop(names[0], None)))
        parts += [Field("tag", tag) for index in tags for tag in cells.pop(index, Text()).split(",") if tag]
        parts += blocks_of(split_lines(cells.pop(texts[0], Text())))
        for index, cell in cells.items():
            parts.append(Heading(_LEVEL + 1, table.rows[0][index] if index < len(header) else None))
            parts += blocks_of(split_lines(cell))
    return parts

"""Gives headings to rules that are written as "Name: text" paragraphs or as the rows of a table."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile, pairwise

from rulekb_ingest.evidence.columns import Roles, rival_name_columns, usual_columns
from rulekb_ingest.evidence.play import names_a_collection
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.blocks import Block, ListBlock, Paragraph, Table, passages
from rulekb_ingest.model.document import COLUMN, Document, Dropped, Heading, Part
from rulekb_ingest.model.text import Text
from rulekb_ingest.text.labels import run_in_name
from rulekb_ingest.text.lines import blocks_in

from .rows import row_parts

_LEVEL = 20  # below every level that markup can express
_CHAPTER_LEVELS = (1, 2)
_FEWEST_IN_CHAPTER = 4
# Tables of rules make the document a glossary once they hold this share of its text.
_MOSTLY = 0.6
_LONGEST_NAME_CELL = 90
_FEWEST_WORDS_OF_PROSE = 3
# With two columns, the first is the name whatever the header says.
_FEWEST_NAMED_COLUMNS = 3
_RESULT = re.compile(r"\d[\d +–-]*(?:or \w+)?")
_SAYS_NAME = re.compile("name|title|term", re.IGNORECASE)


def with_glossaries(document: Document, dropped: list[Dropped], vocabulary: Vocabulary) -> Document:
    """The whole document may be a glossary, or one chapter of it."""
    if _is_all_glossary(document.parts, vocabulary):
        return Document(as_glossary(document.parts, dropped, vocabulary), level=_LEVEL)
    starts = [index for index, part in enumerate(document.parts) if isinstance(part, Heading)]
    lone_title = _has_lone_title(document.parts)
    parts = document.parts[: starts[0]] if starts else list(document.parts)
    for start, end in pairwise([*starts, len(document.parts)]):
        heading, *body = document.parts[start:end]
        assert isinstance(heading, Heading)
        is_title = lone_title and start == starts[0] and heading.level == 1
        if _heads_a_glossary(heading, body, is_title, vocabulary):
            body = as_glossary(body, dropped, vocabulary)
        parts += [heading, *body]
    return Document(parts, is_whole_book=document.is_whole_book)


def as_glossary(parts: list[Part], dropped: list[Dropped], vocabulary: Vocabulary) -> list[Part]:
    """For parts that are known to be one."""
    return list(_expand(parts, dropped, vocabulary))


def _has_lone_title(parts: list[Part]) -> bool:
    return sum(isinstance(part, Heading) and part.level == 1 for part in parts) == 1


def _heads_a_glossary(heading: Heading, body: list[Part], is_title: bool, vocabulary: Vocabulary) -> bool:
    """Under the title every paragraph must be a rule. Under a chapter such as "Keywords", a few will do."""
    if is_title:
        return _count_rules(body, vocabulary) >= len(body) > 1
    is_chapter = heading.level in _CHAPTER_LEVELS and names_a_collection(str(heading.text), vocabulary)
    return is_chapter and _count_rules(body, vocabulary) >= _FEWEST_IN_CHAPTER


def _count_rules(parts: list[Part], vocabulary: Vocabulary) -> int:
    return sum(isinstance(part, Heading) and part.level == _LEVEL for part in _expand(parts, [], vocabulary))


def _is_all_glossary(parts: list[Part], vocabulary: Vocabulary) -> bool:
    """The headings, if any, only title or group the rules, and the text below them names its own."""
    headings = [(index, part) for index, part in enumerate(parts) if isinstance(part, Heading)]
    if any(heading.text is None for _, heading in headings):
        return False
    lone_title = _has_lone_title(parts)
    only_groups = all(
        names_a_collection(str(heading.text), vocabulary)
        or (lone_title and heading.level == 1)
        or _glossary_tables(parts[index + 1 : index + 2], vocabulary)
        for index, heading in headings
    )
    if only_groups:
        return _count_rules(parts, vocabulary) > 0
    blocks = [part for part in parts if isinstance(part, Block)]
    if sum(len(block.rows) for block in blocks if isinstance(block, Table)) <= 2 * len(headings):
        return False  # and a long book is spared the look at each of its tables
    tables = _glossary_tables(parts, vocabulary)
    rows = sum(len(table.rows) for table in tables)
    return rows > 2 * len(headings) and _length(tables) > _length(blocks) * _MOSTLY


def _length(blocks: Iterable[Block]) -> int:
    return sum(len(text.plain) for text in passages(blocks))


def _glossary_tables(parts: list[Part], vocabulary: Vocabulary) -> list[Table]:
    tables = [part for part in parts if isinstance(part, Table)]
    return [table for table in tables if not _is_rolled_on(table) and _rules_in_rows(table, vocabulary)]


def _is_rolled_on(table: Table) -> bool:
    """Such a table belongs to the rule above it."""
    return all(row and _RESULT.fullmatch(row[0].plain) for row in table.rows[table.has_header :])


def _expand(parts: list[Part], dropped: list[Dropped], vocabulary: Vocabulary) -> Iterator[Part]:
    inside_rule = False
    for part in parts:
        if isinstance(part, Table) and (rules := _rules_in_rows(part, vocabulary)):
            if part.has_header:
                dropped += Dropped.of_all(part.rows[0], COLUMN)
            yield from rules
        elif isinstance(part, Paragraph) and (named := run_in_name(part.text, vocabulary)):
            inside_rule = True
            yield Heading(_LEVEL, named[0])
            yield from blocks_in(named[1])
        elif isinstance(part, ListBlock) and not inside_rule and _lists_rules(part, vocabulary):
            for item in part.items:
                yield from _expand(list(item), dropped, vocabulary)
        else:
            inside_rule = inside_rule and not isinstance(part, Heading)
            yield part


def _lists_rules(block: ListBlock, vocabulary: Vocabulary) -> bool:
    return all(
        item and isinstance(item[0], Paragraph) and run_in_name(item[0].text, vocabulary) for item in block.items
    )


def _rules_in_rows(table: Table, vocabulary: Vocabulary) -> list[Part]:
    rows = [row for row in table.rows[table.has_header :] if any(row)]
    if table.has_header and rows and (roles := _roles_by_header(table, vocabulary)):
        return [part for row in rows for part in row_parts(table.rows[0], row, roles, _LEVEL)]
    return _rules_by_first_cell(rows, vocabulary)


def _roles_by_header(table: Table, vocabulary: Vocabulary) -> Roles | None:
    header = list(map(str, table.rows[0]))
    names = usual_columns(header, "name", vocabulary)
    texts, tags = (usual_columns(header, role, vocabulary, names) for role in ("text", "tags"))
    if len(header) < _FEWEST_NAMED_COLUMNS or len(names) != 1 or len(texts) != 1:
        return None
    # Under "Action, Condition, Effect" or "Ability, Name, Effect", it is the first column that names the rule.
    first_may_name = usual_columns(header[:1], "name", vocabulary) or not _SAYS_NAME.search(header[names[0]])
    if names != [0] and first_may_name:
        return None
    roles = {"name": names, "text": texts, "tags": tags}
    return roles | {"name": rival_name_columns(header, table.rows[1:], roles, vocabulary)[:1] or names}


def _rules_by_first_cell(rows: list[tuple[Text, ...]], vocabulary: Vocabulary) -> list[Part]:
    """A rule a row, if most rows open with a name and go on with prose."""
    parts: list[Part] = []
    named = 0
    for row in rows:
        # A first column that held only pictures is empty.
        name, cells = _name_and_rest(list(dropwhile(lambda cell: not cell, row)), vocabulary)
        named += name is not None and any(len(cell.plain.split()) >= _FEWEST_WORDS_OF_PROSE for cell in cells)
        parts.append(Heading(_LEVEL, name))
        parts.extend(block for cell in cells for block in blocks_in(cell))
    return parts if named * 2 > len(rows) else []


def _name_and_rest(row: list[Text], vocabulary: Vocabulary) -> tuple[Text | None, list[Text]]:
    first, *others = row
    if any(others) and len(first.plain) < _LONGEST_NAME_CELL and re.search(r"[^\W\d_]{2}", first.plain):
        return first.cut(0, len(first.plain.rstrip(":"))), others
    if split := run_in_name(first, vocabulary):
        return split[0], [split[1], *others]
    return None, row

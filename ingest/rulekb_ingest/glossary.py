"""Gives headings to rules that are written as "Name: text" paragraphs or as the rows of a table."""

import re
from collections.abc import Iterator

from .blocks import ListBlock, Paragraph, Table
from .document import MARKUP, Document, Dropped, Heading, Part
from .lines import blocks_of, split_lines
from .prose import is_name, names_a_collection, speaks_of_itself
from .text import Text

_LEVEL = 20  # below every level that markup can express
_RUN_IN = re.compile(r"(?P<name>[^\n]{1,90}?)(?::(?:\s+|$)|\s[–—-]\s|\s*\n)")
_NAME_LINE = re.compile(r"(?P<name>[^\n.]{1,70}): *\n")
_NOT_A_NAME = re.compile(r"(?:for )?example|note|e\.g|exception|designer.s note", re.IGNORECASE)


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


def is_glossary(parts: list[Part]) -> bool:
    """The headings, if any, only title or group the rules, and the text below them names its own."""
    headings = [part for part in parts if isinstance(part, Heading)]
    if any(heading.text is None for heading in headings):
        return False
    for index, part in enumerate(parts):
        if isinstance(part, Heading) and part.text and not names_a_collection(part.text.plain):
            lone_title = part.level == 1 and sum(h.level == 1 for h in headings) == 1
            if not lone_title and not _opens_with_glossary_table(parts[index + 1 : index + 2]):
                return False
    return any(isinstance(part, Heading) and part.level == _LEVEL for part in _expand(parts, []))


def expand_glossary(document: Document) -> Document:
    dropped = list(document.dropped)
    return Document(list(_expand(document.parts, dropped)), dropped, _LEVEL)


def _opens_with_glossary_table(parts: list[Part]) -> bool:
    return any(isinstance(part, Table) and _rules_in_rows(part) for part in parts)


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
    rows = [row for row in table.rows[table.has_header :] if any(row)]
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

"""The text of a web page, in which headings are bare lines."""

import re
from collections import Counter
from itertools import groupby, pairwise

from .. import limits
from ..chrome import content_lines
from ..document import CHROME, INTRODUCTION, Document, Dropped, Field, Heading
from ..glossary import run_in_name
from ..lines import Line, blocks_of, table_ranges
from ..prose import is_name, is_title_case, names_a_collection
from ..source import Source
from .page_outline import STOCK_HEADING, Passage, Role, assign_roles, in_alphabetical_order

# A page of rules has a heading at least this often. Fewer are a title and strays in a list of paragraphs.
_LINES_PER_HEADING = 25
_MODIFIER = re.compile(r"[+-]\d")


def recognises(lines: list[Line]) -> bool:
    headings = _headings(lines)
    run_in = sum(run_in_name(line.text) is not None for line in lines)
    if run_in * 2 >= len(lines) and all(": " in lines[index].plain for index in headings):
        return False  # "Name: text" lines, some without a full stop
    if headings == [0]:
        # One rule, or a title over a rule a paragraph.
        return len(lines) == 2 or (not run_in and not names_a_collection(lines[0].plain))
    return len(headings) * _LINES_PER_HEADING >= len(lines) > 0 and not (
        run_in > len(headings) and all(names_a_collection(lines[index].plain) for index in headings)
    )


def read(source: Source, start: int, end: int) -> Document:
    document = Document(level=1)
    lines = content_lines(source, start, end, document.dropped)
    headings = _headings(lines)
    limits.check_rules(source.name, len(headings))
    document.parts += blocks_of(lines[: headings[0] if headings else len(lines)])
    page = [Passage(lines[first], lines[first + 1 : last]) for first, last in pairwise([*headings, len(lines)])]
    for passage, role in zip(page, assign_roles(page), strict=True):
        body = passage.body
        if role is Role.INTRODUCTION:
            for line in (passage.heading, *body):
                document.dropped += Dropped.of(line.text, INTRODUCTION)
            continue
        # A letter of the alphabet over the next rule is navigation.
        if len(body) > 1 and len(body[-1].plain) == 1 and body[-1].plain.isupper():
            document.dropped += Dropped.of(body[-1].text, CHROME)
            body = body[:-1]
        document.parts.append(Heading(2 if role is Role.SECTION else 1, passage.heading.text))
        if role is Role.RULE_WITH_FLAVOUR:
            document.parts.append(Field("flavour", body[0].text))
            body = body[1:]
        document.parts += blocks_of(body)
    return document


def _headings(lines: list[Line]) -> list[int]:
    """Of each run of name-like lines above some text, the one that heads it."""
    in_table = {index for start, end in table_ranges(lines).items() for index in range(start, end)}

    def is_candidate(index: int) -> bool:
        return index not in in_table and not lines[index].is_bullet and is_name(lines[index].plain)

    candidates = list(filter(is_candidate, range(len(lines))))
    uses = Counter(lines[index].plain for index in candidates)
    openers = {index for index in candidates if lines[index].after_blank and len(lines[index].plain) > 1}

    def is_short_text(index: int) -> bool:
        """Right under a heading, a line without a full stop is its text."""
        if _MODIFIER.match(lines[index].plain):
            heads_a_text = index + 1 < len(lines) and not is_name(lines[index + 1].plain)  # as "+1 Sword" does
            return index - 1 in openers and not heads_a_text and not _MODIFIER.match(lines[index - 1].plain)
        under_heading = index - 1 in openers and not names_a_collection(lines[index - 1].plain)
        ends_group = index + 1 == len(lines) or lines[index + 1].after_blank or not is_title_case(lines[index].plain)
        return (
            under_heading and ends_group and not lines[index].after_blank and uses[lines[index].plain] < STOCK_HEADING
        )

    candidates = [index for index in candidates if not is_short_text(index)]
    in_order = {candidates[i] for i in in_alphabetical_order([lines[index].plain for index in candidates])}
    # Under a heading that is in order, a line in sentence case that is not is its text.
    candidates = [i for i in candidates if i in in_order or i - 1 not in in_order or is_title_case(lines[i].plain)]
    headings: list[int] = []
    for _, group in groupby(enumerate(candidates), key=lambda pair: pair[1] - pair[0]):
        run = [index for _, index in group]
        if run[-1] + 1 == len(lines):
            continue
        # What a colon announces is text, up to the next blank line.
        announced = run[0] and lines[run[0] - 1].plain.endswith(":") and run[0] not in in_order
        if announced and (len(run) > 1 or not lines[run[0]].after_blank):
            run = [index for index in run[1:] if lines[index].after_blank]
        # A heading that many rules have, such as "Effects", may stand right under the rule's own.
        stock = [run.pop()] if len(run) > 1 and uses[lines[run[-1]].plain] >= STOCK_HEADING else []
        # "Range: Touch" and "Minor curse" describe the name above them.
        names = [index for index in run if is_title_case(lines[index].plain) and ": " not in lines[index].plain]
        names = [index for index in names if len(lines[index].plain) > 1 and lines[index].plain != "Contents"]
        headings += ([index for index in run if index in in_order and len(lines[index].plain) > 1] or names)[
            -1:
        ] or run[:1]
        headings += stock
    return headings

"""The entries and introductions of an outline that has been judged."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from rulekb_ingest.evidence.kinds import is_field_by_itself
from rulekb_ingest.model.blocks import Block, Paragraph, passages
from rulekb_ingest.model.document import CHROME, CONTENTS, HEADING, INTRODUCTION, STRUCK_HEADING, TITLE, Dropped
from rulekb_ingest.model.entry import Entry, Field, Section
from rulekb_ingest.model.text import Text
from rulekb_ingest.text.chrome import is_a_sites_line

from .topics import Role, Topic

Groups = tuple[Text, ...]


def entries_of(topic: Topic, dropped: list[Dropped], groups: Groups = ()) -> Iterator[Entry]:
    """The headings over a rule are its groups."""
    own, heading = topic.by_itself(), topic.heading
    if topic.role is Role.RULE:
        yield entry_of(own, groups)
    else:
        dropped += _about_the_book(own) if topic.role is Role.ABOUT_THE_BOOK else _as_introduction(own)
    if heading and topic.role is not Role.RULE:
        if topic.is_title:
            dropped += Dropped.of(heading, TITLE)
        elif topic.role is Role.CHAPTER and not any(under.role is Role.RULE for under in topic.descendants()):
            dropped += Dropped.of(heading, HEADING if heading.in_force.strip() else STRUCK_HEADING)
    for child in topic.children:
        if child.role is not Role.SECTION:
            yield from entries_of(child, dropped, (*groups, heading) if heading and not topic.is_title else groups)


def _as_introduction(topic: Topic) -> list[Dropped]:
    """The short lines of a site's own that stand among its paragraphs are chrome."""
    body, sections, _ = _contents(topic)
    chrome = [own for own in body if isinstance(own, Paragraph) and is_a_sites_line(own.text.plain, topic.vocabulary)]
    blocks = [*(Paragraph(aside.text) for aside in topic.asides), *(own for own in body if own not in chrome)]
    introduction = Dropped.introduction(topic.heading, blocks, tuple(sections))
    if topic.heading and topic.has_only_a_picture and not topic.is_title and not introduction:
        start = topic.heading.runs[0].start
        introduction = [Dropped(start, start, INTRODUCTION, holds=Entry(topic.heading.place(), topic.heading, ()))]
    return Dropped.of_all(passages(chrome), CHROME) + introduction


def _about_the_book(topic: Topic) -> list[Dropped]:
    if topic.lists_contents:
        return Dropped.of_all(topic.all_passages(), CONTENTS)
    introduction = _as_introduction(topic)
    return introduction + Dropped.of(topic.heading or Text(), INTRODUCTION if introduction else HEADING)


def entry_of(topic: Topic, groups: Groups) -> Entry:
    def asides(kind: str) -> tuple[Text, ...]:
        return tuple(aside.text for aside in topic.asides if aside.kind == kind)

    body, sections, fields = _contents(topic)
    openings = (topic.heading, *asides("summary"), *passages(body), *(child.heading for child in topic.descendants()))
    first = next(filter(None, openings), None) or topic.asides[0].text
    books = [f"page {book}" if book.plain.isdigit() else str(book) for book in asides("book")]
    return Entry(
        place=first.place(),
        heading=topic.heading,
        body=tuple(body),
        sections=tuple(sections),
        flavour=Text.join(asides("flavour")) or None,
        summary=Text.join(asides("summary")) or None,
        tags=asides("tag"),
        aliases=asides("alias"),
        groups=groups,
        book=", ".join(books) or None,
        fields=tuple(fields),
        number=topic.number,
    )


def _contents(topic: Topic) -> tuple[list[Block], list[Section], list[Field]]:
    """Text under a heading without words continues what stands above it."""
    body = list(topic.body)
    sections: list[Section] = []
    fields: list[Field] = []

    def add_parts(parent: Topic, depth: int) -> None:
        for child, following in zip_longest(parent.children, parent.children[1:]):
            assert child
            goes_on = following and not following.heading
            if child.heading and _is_short_cell(child) and not goes_on:
                value = next(passages(child.body))
                fields.append(Field(str(child.heading), value, label=child.heading, position=len(sections)))
            elif child.heading:
                sections.append(Section(child.heading, tuple(child.body), depth, child.number))
            elif sections:
                sections[-1] = replace(sections[-1], body=sections[-1].body + tuple(child.body))
            else:
                body.extend(child.body)
            add_parts(child, depth + 1)

    add_parts(topic, 1)
    return body, sections, fields


def _is_short_cell(topic: Topic) -> bool:
    if not topic.is_column or len(topic.body) != 1 or not isinstance(topic.body[0], Paragraph):
        return False
    return is_field_by_itself(topic.body[0].text.plain)

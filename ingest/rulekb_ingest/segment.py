"""Cuts any reader's blocks into entries."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from .blocks import Block, Paragraph, passages
from .document import INTRODUCTION, Document, Dropped, Field, Heading, Part
from .entry import Entry, Section
from .prose import names_a_collection, reads_as_a_rule, speaks_of_itself
from .text import Text

# Rules may have up to this many times as many differently named sub-sections as there are rules.
_SECTIONS_PER_RULE = 3
_ABOUT_THE_BOOK = re.compile(
    r"[\d. ]*(?:table of contents|introduction|acknowledge?ments|see also|references|external links"
    r"|(?P<or_a_rule>contents|credits))",
    re.IGNORECASE,
)
_GIVES_CREDIT = re.compile(r"\b(?:(?:written|designed|design|art|edited|made) by|thanks)\b", re.IGNORECASE)
_CHAPTER_OF_RULES = re.compile(r"\b(?:rules|abilities|keywords|conditions|glossary)$", re.IGNORECASE)


@dataclass
class _Node:
    """A heading with all that stands under it."""

    level: int
    heading: Text | None
    body: list[Block] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    children: list["_Node"] = field(default_factory=list)

    def descendants(self) -> list["_Node"]:
        return [node for child in self.children for node in (child, *child.descendants())]

    def own_passages(self) -> list[Text]:
        return [*(item.text for item in self.fields), *passages(self.body)]

    @property
    def is_self_described(self) -> bool:
        return any(speaks_of_itself(text.plain) for text in self.own_passages())

    @property
    def is_playable(self) -> bool:
        """A heading over a group may be a rule itself, with its variants below it."""
        return any(reads_as_a_rule(text.plain) for text in self.own_passages())

    @property
    def is_collection(self) -> bool:
        return bool(self.heading and names_a_collection(self.heading.plain)) and not self.is_self_described

    @property
    def lists_rules(self) -> bool:
        """A chapter such as "Special Rules", among chapters that are each one rule."""
        named = self.heading and _CHAPTER_OF_RULES.search(self.heading.plain)
        return bool(named) and self.is_collection and sum(child.is_playable for child in self.children) > 1

    @property
    def is_about_the_book(self) -> bool:
        match = self.heading and _ABOUT_THE_BOOK.fullmatch(self.heading.plain)
        if not match or self.is_playable or any(node.body for node in self.descendants()):
            return False
        prose = [block.text.plain for block in self.body if isinstance(block, Paragraph)]
        return not (match["or_a_rule"] and prose) or any(map(_GIVES_CREDIT.search, prose))


def segment(document: Document, level: int | None = None) -> tuple[list[Entry], list[Dropped]]:
    """Headings at the rules' level start entries, deeper ones are sections, and higher ones are tags."""
    root = _outline(document.parts)
    rule_level = level or document.level or _rule_level(root)
    entries: list[Entry] = []
    dropped = [piece for text in root.own_passages() for piece in Dropped.of(text, INTRODUCTION)]

    def visit(node: _Node, tags: tuple[Text, ...], is_title: bool) -> None:
        if node.is_about_the_book and not is_title:
            for part in (node, *node.descendants()):
                texts = filter(None, (part.heading, *part.own_passages()))
                dropped.extend(piece for text in texts for piece in Dropped.of(text, INTRODUCTION))
        elif node.level == rule_level and not (level or document.level) and node.lists_rules:
            if node.own_passages():
                entries.append(_entry(replace(node, children=[]), tags))
            for child in node.children:
                visit(child, (*tags, *filter(None, [node.heading])), False)
        elif node.level < rule_level and (node.children or is_title or (node.is_collection and not entries)):
            count = len(entries)
            if not (level or is_title or node.is_collection) and node.is_playable:
                entries.append(_entry(replace(node, children=[]), tags))
                node.body = []
            for child in node.children:
                visit(child, tags if is_title or not node.heading else (*tags, node.heading), False)
            if node.heading and (is_title or count == len(entries)):
                dropped.extend(Dropped.of(node.heading, "page title" if is_title else INTRODUCTION))
            dropped.extend(piece for text in node.own_passages() for piece in Dropped.of(text, INTRODUCTION))
        elif node.own_passages() or any(child.heading or child.own_passages() for child in node.descendants()):
            entries.append(_entry(node, tags))
        elif node.heading:
            dropped.extend(Dropped.of(node.heading, "heading without text"))

    for top in root.children:
        visit(top, (), is_title=len(root.children) == 1 and bool(top.children))
    return entries, dropped


def _outline(parts: list[Part]) -> _Node:
    path = [_Node(0, None)]
    for part in parts:
        if isinstance(part, Heading):
            while path[-1].level >= part.level:
                path.pop()
            node = _Node(part.level, part.text or None)
            path[-1].children.append(node)
            path.append(node)
        elif isinstance(part, Field):
            path[-1].fields.append(part)
        else:
            path[-1].body.append(part)
    return path[0]


def _rule_level(root: _Node) -> int:
    """The highest level that has a fair share of the differently named headings with text of their own."""
    names: dict[int, set[str]] = defaultdict(set)
    nodes = root.descendants()
    for node in nodes:
        lone_title = node.level == 1 and len(root.children) == 1 and not node.is_self_described
        if node.body and not (node.children and (node.is_collection or lone_title)):
            names[node.level].add(str(node.heading).casefold())
    most = max(map(len, names.values()), default=0)
    self_described = {node.level for node in nodes if node.is_self_described and node.children}
    fair = [level for level, seen in names.items() if len(seen) * _SECTIONS_PER_RULE >= most or level in self_described]
    return min(fair, default=1)


def _entry(node: _Node, group_tags: tuple[Text, ...]) -> Entry:
    body = list(node.body)
    sections: list[Section] = []

    def add_sections(parent: _Node, depth: int) -> None:
        for child in parent.children:
            if child.heading:
                sections.append(Section(child.heading, tuple(child.body), depth))
            elif sections:
                sections[-1] = Section(sections[-1].heading, sections[-1].body + tuple(child.body), sections[-1].depth)
            else:
                body.extend(child.body)
            add_sections(child, depth + 1)

    add_sections(node, 1)
    fields = {kind: [item.text for item in node.fields if item.kind == kind] for kind in ("flavour", "summary", "tag")}
    first = next(
        filter(None, (node.heading, *fields["summary"], *passages(body), *(s.heading for s in sections))), None
    )
    return Entry(
        place=(first or node.fields[0].text).place(),
        heading=node.heading,
        body=tuple(body),
        sections=tuple(sections),
        flavour=Text.join(fields["flavour"]) or None,
        summary=Text.join(fields["summary"]) or None,
        tags=tuple(fields["tag"]),
        groups=group_tags,
    )


def body_and_sections(parts: Iterable[Part], depth: Callable[[int], int]) -> tuple[list[Block], list[Section]]:
    """For parts that are known to be one entry. `depth` turns a heading's level into its section's."""
    bodies: list[list[Block]] = [[]]
    headings = []
    for part in parts:
        if isinstance(part, Heading) and part.text:
            headings.append((part.text, depth(part.level)))
            bodies.append([])
        elif isinstance(part, Block):
            bodies[-1].append(part)
    return bodies[0], [
        Section(text, tuple(body), deep) for (text, deep), body in zip(headings, bodies[1:], strict=True)
    ]

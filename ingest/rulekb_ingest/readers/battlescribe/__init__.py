"""BattleScribe and New Recruit game systems and catalogues."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rulekb_ingest.cutting.lines import blocks_of, split_lines
from rulekb_ingest.cutting.request import Request
from rulekb_ingest.files import limits
from rulekb_ingest.markup.signs import HTML_STRUCTURE, PAGE_SIGN, opening_of
from rulekb_ingest.markup.typed_styles import with_typed_styles
from rulekb_ingest.model.document import DATA, Document, Dropped
from rulekb_ingest.model.entry import Entry, Use
from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.text import Text

from .tree import Node, from_json, from_xml

_USERS = ("selectionEntry", "entry", "entryLink", "infoGroup", "forceEntry", "categoryEntry")
_QUOTED = re.compile(r"[\"“][^\"“”]{10,300}[\"”]\.?")
_CATALOGUE = re.compile(r'<(?:\w+:)?(?:gameSystem|catalogue)\b|\A\{\s*"(?:gameSystem|catalogue)"\s*:')


def recognises(request: Request) -> bool:
    """Any other XML that is no web page comes here too, to be refused by name."""
    opening = opening_of(request.source)
    if not opening.startswith(("<", "{")) or PAGE_SIGN.search(opening):
        return False
    return bool(_CATALOGUE.search(opening)) or (opening.startswith("<?xml") and not HTML_STRUCTURE.search(opening))


def read(request: Request) -> Document:
    source = request.source
    root = from_json(source) if source.text.lstrip().startswith("{") else from_xml(source)
    if root.tag not in ("gameSystem", "catalogue"):
        raise InputError(
            f"{source.name}: this is XML with the root <{root.tag}>, not a BattleScribe game system or catalogue."
        )
    document = Document(dropped=Dropped.around(_rule_text_spans(root), source, DATA))
    tags = tuple(filter(None, [root.name()]))
    for node, user in _walk(root, None):
        kind = node.get("type") or node.get("linkType")
        if node.tag == "publication":
            document.books[node.get("id")] = node.get("name")
        elif node.tag == "rule" and (entry := _entry(node, tags)):
            document.entries.append(entry)
            limits.check_rules(source.name, len(document.entries))
            if user:
                document.uses.append(_use(node.get("id"), node, user, is_rule=True))
        elif node.tag in ("infoLink", "link") and kind in ("rule", "infoGroup"):
            document.uses.append(_use(node.get("targetId"), node, user or root, kind == "rule"))
    return document


def _walk(node: Node, user: Node | None) -> Iterator[tuple[Node, Node | None]]:
    """Each node with what would use it. A model's rules count as its unit's, and a group's as its owner's."""
    for child in node.children:
        yield child, user
        belongs_to_user = user and (
            child.tag == "infoGroup" or (child.get("type") == "model" and user.get("type") == "unit")
        )
        yield from _walk(child, child if child.tag in _USERS and not belongs_to_user else user)


def _entry(rule: Node, tags: tuple[Text, ...]) -> Entry | None:
    name = rule.name()
    contents = {
        tag: [c.content for c in rule.children if c.tag == tag and c.content] for tag in ("description", "alias")
    }
    lines = split_lines(with_typed_styles(Text.join(contents["description"], "\n")))
    if not name and not lines:
        return None
    # The data's authors put a rule's one-line summary first, in quotes.
    summary = lines.pop(0).text if len(lines) > 1 and _QUOTED.fullmatch(lines[0].plain) else None
    entry = Entry((name or lines[0].text).place(), name or None, tuple(blocks_of(lines)), summary=summary, groups=tags)
    page = rule.get("page") if rule.get("page") != "0" else ""
    return replace(
        entry,
        aliases=tuple(filter(None, (alias.strip() for alias in contents["alias"]))),
        book=", ".join(filter(None, [rule.get("book"), page and f"page {page}"])) or None,
        book_id=rule.get("publicationId"),
        link_id=rule.get("id"),
    )


def _use(target: str, link: Node, user: Node, is_rule: bool) -> Use:
    """A link's own name may be stale. Its value is in a modifier of that name."""
    names = [
        modifier.get("value")
        for group in link.children
        for modifier in group.children
        if modifier.tag == "modifier" and modifier.get("field") == "name"
    ]
    value = re.search(r"\(([^()]{1,30})\)", names[0]) if names else None
    written = link.name() or user.name()
    is_unit = user.get("type") in ("unit", "model")
    group = user.get("id") if user.tag == "infoGroup" else None
    return Use(target, is_rule, written, value[1] if value else None, user.get("name"), is_unit, group)


def _rule_text_spans(root: Node) -> Iterator[tuple[int, int]]:
    rules = (node for node, _ in _walk(root, None) if node.tag == "rule")
    texts = (child.content for rule in rules for child in rule.children if child.tag == "description")
    return ((run.start, run.end) for text in texts if text for run in text.runs)

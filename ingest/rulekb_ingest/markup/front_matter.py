"""The YAML block that opens a note, by PyYAML: its title, aliases, tags and other values."""

import re
from collections.abc import Iterator
from typing import Literal

from rulekb_ingest.model.document import FRONT_MATTER, UNREAD, Aside, Document, Dropped
from rulekb_ingest.model.source import Source
from rulekb_ingest.model.text import Text, styled

_BLOCK = re.compile(r"---[ ]*\n(?P<yaml>[\w-]+:.*\n(?:.*\n)*?)(?:---|\.\.\.) *(?:\n|\Z)")
_KINDS: dict[str, Literal["alias", "tag"]] = {"alias": "alias", "aliases": "alias", "tag": "tag", "tags": "tag"}
_TITLES = ("title", "name")
# What note-taking and publishing tools keep for themselves.
_BOOKKEEPING = re.compile(
    r"(?:.*[ _-])?(?:date|created|modified|updated|u?u?id|order|position|version|url|image|icon)"
    r"|(?:nav|css|obsidian|sidebar|dg-|banner|publish).*"
    r"|layout|slug|permalink|draft|authors?|share|parent|toc|template|lastmod|redirect_from|has_children",
    re.IGNORECASE,
)
_WIKILINK = re.compile(r"\[\[(?P<target>[^\[\]|]+)(?:\|(?P<label>[^\[\]]+))?\]\]")
_LONGEST = 20_000


def read_front_matter(source: Source, start: int, document: Document) -> int:
    """Fills in the document's `front_matter`, and returns where its text starts."""
    block = _BLOCK.match(source.text, start, start + _LONGEST)
    if not block:
        return start
    pairs = list(_pairs(source, block))
    # A block that is no YAML may have held the title, so it is reported.
    document.dropped.append(Dropped(start, block.end(), FRONT_MATTER if pairs else UNREAD))
    front = document.front_matter
    for key, values in pairs:
        name = key.plain.casefold()
        if name in _KINDS:
            front.asides += (Aside(_KINDS[name], item) for value in values for item in value.split(",") if item)
        elif name in _TITLES and values:
            front.title = front.title or values[0]
        elif values and not _BOOKKEEPING.fullmatch(name):
            front.values.append((key, Text.join(map(_linked, values), ", ")))
    return block.end()


def _linked(value: Text) -> Text:
    if link := _WIKILINK.fullmatch(value.plain):
        return styled(
            value.cut(*link.span("label" if link["label"] else "target")), frozenset(), f"[[{link['target']}]]"
        )
    return value


def _pairs(source: Source, block: re.Match[str]) -> Iterator[tuple[Text, list[Text]]]:
    """Each key with its one value, or with the items of its list."""
    import yaml

    def text(node: yaml.ScalarNode) -> Text:
        quotes = node.style in ("'", '"')
        indicator = 2 * (node.style in ("|", ">"))
        start, end = block.start("yaml") + node.start_mark.index, block.start("yaml") + node.end_mark.index
        return Text.at(source, start + quotes + indicator, end - quotes).strip()

    try:
        root = yaml.compose(block["yaml"], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return
    for key, value in root.value if isinstance(root, yaml.MappingNode) else ():
        items = value.value if isinstance(value, yaml.SequenceNode) else [value]
        if isinstance(key, yaml.ScalarNode):
            yield text(key), [text(item) for item in items if isinstance(item, yaml.ScalarNode) and item.value]

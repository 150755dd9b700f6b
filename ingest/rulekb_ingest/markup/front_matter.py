"""The YAML block that opens a note, by PyYAML: its title, aliases, tags and figures."""

import re
from collections.abc import Iterator
from typing import Literal

from rulekb_ingest.evidence.kinds import is_stat
from rulekb_ingest.model.document import FRONT_MATTER, Aside, Document, Dropped
from rulekb_ingest.model.source import Source
from rulekb_ingest.model.text import Text

_BLOCK = re.compile(r"---[ ]*\n(?P<yaml>[\w-]+:.*\n(?:.*\n)*?)(?:---|\.\.\.) *(?:\n|\Z)")
_KINDS: dict[str, Literal["alias", "tag"]] = {"alias": "alias", "aliases": "alias", "tag": "tag", "tags": "tag"}
_TITLES = ("title", "name")
# What note-taking and publishing tools keep for themselves.
_BOOKKEEPING = re.compile(r".*(?:date|created|modified|updated|id|order|weight|position|version)|nav.*", re.IGNORECASE)
_LONGEST = 20_000


def read_front_matter(source: Source, start: int, document: Document) -> int:
    """Fills in the document's `front_matter`, and returns where its text starts."""
    block = _BLOCK.match(source.text, start, start + _LONGEST)
    if not block:
        return start
    document.dropped.append(Dropped(start, block.end(), FRONT_MATTER))
    front = document.front_matter
    for key, values in _pairs(source, block):
        name = key.plain.casefold()
        if name in _KINDS:
            front.asides += (Aside(_KINDS[name], item) for value in values for item in value.split(",") if item)
        elif name in _TITLES and values:
            front.title = front.title or values[0]
        elif len(values) == 1 and _is_a_figure(values[0].plain) and not _BOOKKEEPING.fullmatch(name):
            front.figures.append((key, values[0]))
    return block.end()


def _is_a_figure(value: str) -> bool:
    return is_stat(value) and any(map(str.isdigit, value))


def _pairs(source: Source, block: re.Match[str]) -> Iterator[tuple[Text, list[Text]]]:
    """Each key with its one value, or with the items of its list."""
    import yaml

    def text(node: yaml.ScalarNode) -> Text:
        quotes = node.style in ("'", '"')
        start, end = block.start("yaml") + node.start_mark.index, block.start("yaml") + node.end_mark.index
        return Text.at(source, start + quotes, end - quotes).strip()

    try:
        root = yaml.compose(block["yaml"], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return  # note-taking tools ignore a block that is no YAML, too
    for key, value in root.value if isinstance(root, yaml.MappingNode) else ():
        items = value.value if isinstance(value, yaml.SequenceNode) else [value]
        if isinstance(key, yaml.ScalarNode):
            yield text(key), [text(item) for item in items if isinstance(item, yaml.ScalarNode) and item.value]

"""BattleScribe's XML and New Recruit's JSON as one tree."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.parsers import expat

from rulekb_ingest.files import limits
from rulekb_ingest.markup.escapes import without_entities
from rulekb_ingest.markup.json_tree import JsonTree, JsonValue
from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.source import Source
from rulekb_ingest.model.text import Text

# These say nothing about rules, and are most of a file.
_SKIPPED = frozenset("constraints conditions conditionGroups costs categoryLinks repeats characteristics".split())
_ATTRIBUTES = frozenset("id name type targetId publicationId page book field value".split())
_OPENING_TAG = re.compile(r"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_CDATA = re.compile(r"<!\[CDATA\[.*?\]\]>|<!--.*?-->", re.DOTALL)


@dataclass(slots=True, eq=False)
class Node:
    tag: str
    attributes: dict[str, str]
    name: Callable[[], Text]  # few names are ever needed with their place
    children: list["Node"] = field(default_factory=list)
    content: Text | None = None

    def get(self, attribute: str) -> str:
        return " ".join(self.attributes.get(attribute, "").split())


def from_xml(source: Source) -> Node:
    limits.check_pieces(source.name, source.text.count("<") - source.text.count("</"), "elements")
    limits.check_rules(source.name, source.text.count("<rule "))
    # An XML declaration must come first, and the encoding that it names was dealt with already.
    blank = len(source.text) - len(source.text.lstrip())
    first_line, first_column = source.place(blank).line - 1, source.place(blank).column - 1
    parser = expat.ParserCreate("utf-8")
    path = [Node("", {}, Text)]
    starts: list[int] = []
    skipping = 0

    def here() -> int:
        line = parser.CurrentLineNumber
        return source.offset(first_line + line, parser.CurrentColumnNumber + 1 + first_column * (line == 1))

    def enter(tag: str, attributes: dict[str, str]) -> None:
        nonlocal skipping
        limits.check_nesting(source.name, len(path) + skipping)
        if skipping or tag in _SKIPPED:
            skipping += 1
            return
        start = here()
        node = Node(tag.rpartition(":")[2], attributes, lambda: _attribute(source, start, "name"))
        path[-1].children.append(node)
        path.append(node)
        starts.append(start)

    def leave(tag: str) -> None:
        nonlocal skipping
        if skipping:
            skipping -= 1
            return
        node, start = path.pop(), starts.pop()
        if node.tag in ("description", "alias") and (opening := _OPENING_TAG.match(source.text, start)):
            node.content = _content(Text.at(source, opening.end(), max(here(), opening.end())))

    def refuse_entities(*_: object) -> None:
        raise InputError(f"{source.place(here())}: this XML declares entities, which rulekb does not expand.")

    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = enter, leave, refuse_entities
    try:
        parser.Parse(source.text[blank:].encode(), True)
    except expat.ExpatError as error:
        place = f"{source.name}:{first_line + error.lineno}:{error.offset + 1}"
        raise InputError(f"{place}: the XML is cut off or damaged ({expat.ErrorString(error.code)}).") from None
    return path[0].children[0] if path[0].children else path[0]


def _attribute(source: Source, start: int, name: str) -> Text:
    tag = _OPENING_TAG.match(source.text, start)
    for match in re.compile(r"""\s([\w:.-]+)\s*=\s*(["'])(.*?)\2""", re.DOTALL).finditer(
        source.text, *(tag.span() if tag else (0, 0))
    ):
        if match[1] == name:
            return without_entities(Text.at(source, *match.span(3))).strip()
    return Text()


def _content(raw: Text) -> Text:
    pieces, position = [], 0
    for section in _CDATA.finditer(raw.plain):
        pieces.append(without_entities(raw.cut(position, section.start())))
        if section[0].startswith("<!["):
            pieces.append(raw.cut(section.start() + len("<![CDATA["), section.end() - len("]]>")))
        position = section.end()
    return Text.join([*pieces, without_entities(raw.cut(position))], "")


def from_json(source: Source) -> Node:
    tree = JsonTree(source, with_keys=False)

    def node(tag: str, value: JsonValue) -> Node:
        if not isinstance(value, dict):
            return Node(tag, {}, Text, content=tree.text(value))
        attributes = {key: tree.text(item).plain for key, item in value.items() if key in _ATTRIBUTES}
        children = []
        for key, item in value.items():
            if key == "description":
                children.append(node(key, item))
            elif isinstance(item, list) and key not in _SKIPPED:
                members = [node(_singular(key), member) for member in item]
                children += members if key == "alias" else [Node(key, {}, Text, members)]
        return Node(tag, attributes, lambda: tree.text(value.get("name")).strip(), children)

    root = tree.root if isinstance(tree.root, dict) else {}
    tag = "gameSystem" if "gameSystem" in root else "catalogue"
    return node(tag, root.get(tag))


def _singular(key: str) -> str:
    word = re.sub("ies$", "y", key) if key == "alias" or key.endswith("ies") else key.removesuffix("s")
    return word[6].lower() + word[7:] if word.startswith("shared") and len(word) > 6 else word

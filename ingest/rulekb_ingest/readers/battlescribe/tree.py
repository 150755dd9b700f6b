"""BattleScribe's XML and New Recruit's JSON as one tree."""

import re
from collections.abc import Callable
from functools import cache, partial
from xml.parsers import expat

from rulekb_ingest.files import limits
from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.source import Source
from rulekb_ingest.model.text import Text
from rulekb_ingest.syntax.data.json_tree import JsonTree, JsonValue
from rulekb_ingest.text.escapes import without_entities

_WITH_TEXT = frozenset(("description", "alias", "characteristic"))
# These are most of a file, and finding their places would take most of the time.
_NEVER_PLACED = frozenset(("condition", "conditionGroup", "constraint", "cost", "categoryLink", "modifier", "repeat"))
_OPENING_TAG = re.compile(r"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_ATTRIBUTE = re.compile(r"""\s([\w:.-]+)\s*=\s*(["'])(.*?)\2""", re.DOTALL)
_CDATA = re.compile(r"<!\[CDATA\[.*?\]\]>|<!--.*?-->", re.DOTALL)


class Node:
    """An element. A file has hundreds of thousands, and few of them are ever asked for their place."""

    __slots__ = ("attributes", "children", "content", "tag")

    def __init__(self, tag: str, attributes: dict[str, str]) -> None:
        self.tag, self.attributes = tag, attributes
        self.children: list[Node] = []
        self.content: Text | None = None

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    @property
    def name(self) -> str:
        return " ".join(self.get("name").split())

    def written(self, attribute: str = "name") -> Text:
        """An attribute's value with its place."""
        return Text()

    def name_finder(self) -> Callable[[], Text]:
        """It gives `written()` later, and does not keep the whole tree alive for that."""
        return partial(Text, self.written().runs)

    def under(self, *wrappers: str) -> list["Node"]:
        """The members of its lists with these tags."""
        return [member for child in self.children if child.tag in wrappers for member in child.children]


class _Element(Node):
    __slots__ = ("source", "start")
    source: Source
    start: int

    def written(self, attribute: str = "name") -> Text:
        return _attribute(self.source, self.start, attribute) if attribute in self.attributes else Text()

    def name_finder(self) -> Callable[[], Text]:
        return partial(_attribute, self.source, self.start, "name") if "name" in self.attributes else Text


class _Object(Node):
    __slots__ = ("tree", "value")
    tree: JsonTree
    value: dict[str, JsonValue]

    def written(self, attribute: str = "name") -> Text:
        return self.tree.text(self.value.get(attribute)).strip()


def from_xml(source: Source) -> Node:
    limits.check_pieces(source.name, source.text.count("<") - source.text.count("</"), "elements")
    limits.check_rules(source.name, source.text.count("<rule "))
    # An XML declaration must come first, and the encoding that it names was dealt with already.
    blank = len(source.text) - len(source.text.lstrip())
    first_line, first_column = source.place(blank).line - 1, source.place(blank).column - 1
    parser = expat.ParserCreate("utf-8")
    top = _Element("", {})
    path = [top]

    def here() -> int:
        line = parser.CurrentLineNumber
        return source.offset(first_line + line, parser.CurrentColumnNumber + 1 + first_column * (line == 1))

    def enter(tag: str, attributes: dict[str, str]) -> None:
        if len(path) > limits.NESTING:
            limits.check_nesting(source.name, len(path))
        node = _Element(tag.rpartition(":")[2] if ":" in tag else tag, attributes)
        if node.tag in _WITH_TEXT or (attributes and node.tag not in _NEVER_PLACED):
            node.source, node.start = source, here()
        path[-1].children.append(node)
        path.append(node)

    def leave(tag: str) -> None:
        node = path.pop()
        if node.tag in _WITH_TEXT and (opening := _OPENING_TAG.match(source.text, node.start)):
            node.content = _content(Text.at(source, opening.end(), max(here(), opening.end())))

    def refuse_entities(*_: object) -> None:
        raise InputError(f"{source.place(here())}: this XML declares entities, which rulekb does not expand.")

    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = enter, leave, refuse_entities
    try:
        parser.Parse(source.text[blank:].encode(), True)
    except expat.ExpatError as error:
        place = f"{source.name}:{first_line + error.lineno}:{error.offset + 1}"
        raise InputError(f"{place}: the XML is cut off or damaged ({expat.ErrorString(error.code)}).") from None
    finally:
        # They and the parser are a cycle, which would keep the whole tree in memory.
        parser.StartElementHandler = parser.EndElementHandler = parser.EntityDeclHandler = None
    return top.children[0] if top.children else top


def _attribute(source: Source, start: int, name: str) -> Text:
    tag = _OPENING_TAG.match(source.text, start)
    for match in _ATTRIBUTE.finditer(source.text, *(tag.span() if tag else (0, 0))):
        if match[1] == name:
            return without_entities(Text.at(source, *match.span(3))).strip()
    return Text()


def _content(raw: Text) -> Text:
    if "<" not in raw.plain:
        return without_entities(raw)
    pieces, position = [], 0
    for section in _CDATA.finditer(raw.plain):
        pieces.append(without_entities(raw.cut(position, section.start())))
        if section[0].startswith("<!["):
            pieces.append(raw.cut(section.start() + len("<![CDATA["), section.end() - len("]]>")))
        position = section.end()
    return Text.join([*pieces, without_entities(raw.cut(position))], "")


def from_json(source: Source, tag: str = "") -> Node:
    tree = JsonTree(source, with_keys=False)

    def node_of(tag: str, value: JsonValue) -> Node:
        if not isinstance(value, dict):
            leaf = Node(tag, {})
            leaf.content = tree.text(value)
            return leaf
        node = _Object(tag, {})
        node.tree, node.value = tree, value
        for key, item in value.items():
            if key == "$text":
                node.content = tree.text(item)
            elif key == "description":
                node.children.append(node_of(key, item))
            elif isinstance(item, tuple):
                node.attributes[key] = tree.plain(item)
            elif isinstance(item, list) and key == "alias":
                node.children += [node_of(key, member) for member in item]
            elif isinstance(item, list):
                node.children.append(Node(key, {}))
                node.children[-1].children = [node_of(_singular(key), member) for member in item]
        return node

    root = tree.root if isinstance(tree.root, dict) else {}
    tag = tag or ("gameSystem" if "gameSystem" in root else "catalogue")
    return node_of(tag, root.get(tag, root))


@cache
def _singular(key: str) -> str:
    """The tag of a list's members: "sharedRules" holds "rule"."""
    word = re.sub("ies$", "y", key).removesuffix("s")
    unshared = word.removeprefix("shared")
    return word if unshared in (word, "") else unshared[0].lower() + unshared[1:]

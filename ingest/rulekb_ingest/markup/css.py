"""What CSS says of words: that they are struck, bold, italic or hidden. Word processors export no other sign."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from rulekb_ingest.model.blocks import Counting
from rulekb_ingest.model.text import Style

Declarations = dict[str, str]

_BOLD = re.compile(r"bold(?:er)?|[6-9]00")
# Each property, the style that it decides, and the values that give that style.
_STYLES: tuple[tuple[str, Style, re.Pattern[str]], ...] = (
    ("font-weight", "bold", _BOLD),
    ("font-style", "italic", re.compile("italic|oblique")),
    ("font-variant", "caps", re.compile("small-caps")),
    ("vertical-align", "raised", re.compile("super")),
    ("vertical-align", "lowered", re.compile("sub")),
)
_COUNTINGS: dict[str, Counting] = {
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
}
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_UP_TO_A_BRACE = re.compile(r"(?P<before>[^{}]*+)(?P<brace>[{}]|\Z)")
_CLASS_SELECTOR = re.compile(r"[a-z\d]*\.[\w-]+")


def declarations(css: str) -> Declarations:
    pairs = (declaration.lower().partition(":") for declaration in css.split(";"))
    return {name.strip(): value.replace("!important", "").strip() for name, colon, value in pairs if colon}


def hides(declared: Declarations) -> bool:
    return declared.get("display") == "none" or declared.get("visibility") == "hidden"


def styles_under(declared: Declarations, outside: frozenset[Style]) -> frozenset[Style]:
    """An element can switch off the bold around it, but not a line through it."""
    if not declared:
        return outside
    styles = outside
    for name, style, giving in _STYLES:
        if giving.fullmatch(declared.get(name, "")):
            styles |= {style}
        elif declared.get(name) in ("normal", "400"):
            styles -= {style}
    is_struck = "line-through" in declared.get("text-decoration", "") + declared.get("text-decoration-line", "")
    return styles | {"struck"} if is_struck else styles


def counting_under(declared: Declarations) -> Counting | None:
    words = (declared.get("list-style-type") or declared.get("list-style", "")).split()
    return next((_COUNTINGS[word] for word in words if word in _COUNTINGS), None)


class StyleSheet:
    """The rules of a page's own <style> elements that select by one class, in any medium."""

    def __init__(self, css: str) -> None:
        self._by_selector: dict[str, Declarations] = defaultdict(dict)
        shown_at_times: set[str] = set()
        for selectors, declared, is_conditional in _rules(css):
            if "visibility" in declared or "display" in declared:
                shown_at_times.update(() if hides(declared) else re.findall(r"\.([\w-]+)", selectors))
            for selector in () if is_conditional else map(str.strip, selectors.split(",")):
                if _CLASS_SELECTOR.fullmatch(selector):
                    self._by_selector[selector].update(declared)
        # What another rule shows again is a tab or a fold, which the reader opens.
        for selector, declared in self._by_selector.items():
            if selector.partition(".")[2] in shown_at_times:
                declared.update(display="", visibility="")

    def declared_for(self, name: str, classes: Iterable[str], own_style: str) -> Declarations:
        declared: Declarations = {}
        for class_name in classes if self._by_selector else ():
            declared |= self._by_selector.get(f".{class_name}", {})
            declared |= self._by_selector.get(f"{name}.{class_name}", {})
        return declared | declarations(own_style) if own_style else declared


def _rules(css: str) -> Iterator[tuple[str, Declarations, bool]]:
    """Each rule's selectors and declarations, and whether it stands inside another, such as `@media`."""
    open_rules: list[str] = []
    for piece in _UP_TO_A_BRACE.finditer(_COMMENT.sub("", css)):
        if piece["brace"] == "{":
            open_rules.append(piece["before"].rpartition(";")[2])
        elif open_rules:
            yield open_rules.pop(), declarations(piece["before"]), bool(open_rules)

"""The parts of a saved page that are not its content, as the page's own markup tells."""

import re
from typing import TYPE_CHECKING

from ..document import CHROME

if TYPE_CHECKING:
    from bs4 import Tag

HIDDEN = "hidden on the page"
_NEVER_CONTENT = frozenset("title nav noscript template button select textarea iframe svg dialog".split())
_ROLES = frozenset("navigation banner contentinfo search complementary dialog tooltip".split())
_CHROME_NAMES = re.compile(
    r"(?:site-|page-|main-|mw-)?(?:nav|navbar|navbox|navigation|menu|sidebar|footer|breadcrumbs?|editsection)"
    r"|toc|table-of-contents|headerlink|cookie-\w+|ads?|advert\w*|catlinks|printfooter"
)
_POPUP_NAMES = re.compile(r"tooltip[-_]?(?:text|content|templates?)|popup|popover|modal")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


def reason_to_skip(element: "Tag", is_page: bool) -> str | None:
    attributes = element.attrs
    names = [*element.get_attribute_list("class"), str(attributes.get("id", ""))] if attributes else []
    hidden = "hidden" in attributes or attributes.get("aria-hidden") == "true" or "hidden" in names
    if hidden or _HIDING_STYLE.search(str(attributes.get("style", ""))) or _named(element, names, _POPUP_NAMES):
        return HIDDEN
    if not is_page:
        return None
    if element.name in _NEVER_CONTENT or attributes.get("role") in _ROLES or _named(element, names, _CHROME_NAMES):
        return CHROME
    if element.name in ("header", "footer", "aside") and not element.find_parent(("article", "section", "main")):
        return CHROME
    if element.name in ("ul", "ol") and _is_contents_list(element):
        return CHROME
    return None


def _named(element: "Tag", names: list[str], pattern: re.Pattern[str]) -> bool:
    """A heading's id comes from its words, and a rule may be called Menu."""
    return (
        element.name in ("div", "span", "ul", "table", "a")
        and "mw-headline" not in names
        and any(pattern.fullmatch(name.lower()) for name in names if name)
    )


def _is_contents_list(element: "Tag") -> bool:
    """Nothing but links to places further down, above the first sub-heading's text."""
    links = element.find_all("a", href=re.compile("^#"))
    linked = sum(len(re.findall(r"(?<! )\[", link.get_text())) for link in links)
    if len(links) < 3 or linked < len(re.findall(r"(?<! )\[", element.get_text())):
        return False
    return len(element.find_all_previous(("h2", "h3", "h4", "dt"), limit=2)) < 2

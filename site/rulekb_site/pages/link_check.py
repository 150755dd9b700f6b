"""Checks a built site's own links and anchors. MkDocs' strict mode does not look inside HTML."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import unquote

# Quotes in text are escaped, so these only match real attributes.
_LINK = re.compile(r'="(?:(?<= href=")|(?<= src="))([^"]*)"')
_ID = re.compile(r' id="([^"]*)"')


@lru_cache(maxsize=16)
def _anchors_and_links(html: str) -> tuple[list[str], set[str]]:
    """Many pages in a row have the same frame."""
    return _ID.findall(html), set(_LINK.findall(html))


class LinkCheck:
    def __init__(self) -> None:
        self._anchors: dict[str, set[str]] = {}
        self._links: dict[str, dict[str, str]] = defaultdict(dict)  # folder, link, a page that has it

    def add(self, path: str, pieces: Iterable[str] = ()) -> None:
        """`pieces` are the HTML of a page."""
        folder, _, name = path.rpartition("/")
        self._anchors[path] = set()
        links = self._links[folder]
        for anchors, found in map(_anchors_and_links, pieces):
            self._anchors[path].update(anchors)
            for link in found:
                links.setdefault(name + link if link.startswith("#") else link, path)

    def take_in(self, other: "LinkCheck") -> None:
        self._anchors |= other._anchors
        for folder, links in other._links.items():
            self._links[folder] |= links

    def dead_links(self) -> list[str]:
        dead = []
        for folder, links in self._links.items():
            for link, page in links.items():
                address, _, anchor = link.partition("#")
                if link.startswith(("http:", "https:", "mailto:", "data:")):
                    continue
                target = posixpath.normpath(posixpath.join(folder, unquote(address.partition("?")[0])))
                # After "#", a name with "=" is state for a script.
                names_a_place = anchor and "=" not in anchor
                if target not in self._anchors or (names_a_place and unquote(anchor) not in self._anchors[target]):
                    dead.append(f"{page}: {link}")
        return sorted(dead)

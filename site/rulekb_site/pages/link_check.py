"""Checks a built site's own links and anchors. MkDocs' strict mode does not look inside HTML."""

import posixpath
import re
from collections import defaultdict
from urllib.parse import unquote

# Quotes in text are escaped, so these only match real attributes.
_LINK = re.compile(r'="(?:(?<= href=")|(?<= src="))([^"]*)"')
_ID = re.compile(r' id="([^"]*)"')


class LinkCheck:
    def __init__(self) -> None:
        self._anchors: dict[str, set[str]] = {}
        self._links: dict[str, dict[str, str]] = defaultdict(dict)  # folder, link, the first page that has it

    def add(self, path: str, html: str = "") -> None:
        self._anchors[path] = set(_ID.findall(html))
        folder, _, name = path.rpartition("/")
        links = self._links[folder]
        for link in set(_LINK.findall(html)):
            links.setdefault(name + link if link.startswith("#") else link, path)

    def dead_links(self) -> list[str]:
        dead = []
        for folder, links in self._links.items():
            for link, page in links.items():
                address, _, anchor = link.partition("#")
                if re.match(r"https?:|mailto:", link):
                    continue
                target = posixpath.normpath(posixpath.join(folder, unquote(address.partition("?")[0])))
                # After "#", a name with "=" is state for a script.
                names_a_place = anchor and "=" not in anchor
                if target not in self._anchors or (names_a_place and unquote(anchor) not in self._anchors[target]):
                    dead.append(f"{page}: {link}")
        return sorted(dead)

"""Renders our templates, and puts pages inside their frame."""

import re
from collections.abc import MutableMapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup, escape

from rulekb.army_lists import wording
from rulekb.compendium import Compendium
from rulekb.language.names import slug
from rulekb.language.sameness import changed_pictures
from rulekb.model.edition import Edition
from rulekb_ingest.model.source import position
from rulekb_site.writers import addresses, changes, events, labels, options, renumbering
from rulekb_site.writers.html import colour_classes, listed
from rulekb_site.writers.phrases import merged, one_side
from rulekb_site.writers.pictures import picture_html
from rulekb_site.writers.terminal import visible

from .assets import Assets, material_folder
from .long_lists import MOST_IN_A_PAGE

_SLOT = "\0"


# A large site has a million tags, so the templates lose what HTML does not need as they are compiled.
_BLOCK = "p|div|ul|li|h[1-6]|nav|section|details|summary|table|thead|tbody|tr|svg|path"
_INDENT = re.compile(r"(?<=\n) +")
_NEEDLESS = re.compile(r"</(?:li|td|th|tr|thead|tbody|dt|dd|option)>")
_AFTER_A_BLOCK = re.compile(rf"(</?(?:{_BLOCK})\b[^<>]*>)\n+")
_PLAIN_VALUE = re.compile(r'( (?:class|scope|role|tabindex|type|x|y|width|height))="([\w-]+)"(?=[ >])')


class _Environment(jinja2.Environment):
    def preprocess(self, source: str, name: str | None = None, filename: str | None = None) -> str:
        if name == "feed.jinja":  # XML
            return source
        return _PLAIN_VALUE.sub(r"\1=\2", _NEEDLESS.sub("", _AFTER_A_BLOCK.sub(r"\1", _INDENT.sub("", source))))

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Each page copies these, and Jinja's own chain of maps is slow to copy."""
        return {**self.globals, **(d or {})}


def environment(editions: tuple[Edition, ...]) -> jinja2.Environment:
    env = _compiled_templates().overlay(cache_size=50)
    colour = colour_classes(editions)
    env.globals = {**env.globals, "editions": {edition.id: edition for edition in editions}, "colour": colour}
    return env


@cache
def _compiled_templates() -> jinja2.Environment:
    env = _Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        # Compiling takes a tenth of a small build. The number changes with the options and patterns above.
        bytecode_cache=jinja2.FileSystemBytecodeCache(pattern="rulekb-2-%s.cache"),
    )
    env.globals |= {
        "labels": labels,
        "changed_pictures": changed_pictures,
        "picture_html": picture_html,
        "event_labels": events,
        "option_labels": options,
        "wording": wording,
        "layout_of": changes,
        "renumbering": renumbering,
        "at": addresses,
        "icon": _icon,
        "most_in_a_page": MOST_IN_A_PAGE,
    }
    env.filters |= {
        "plural": labels.plural,
        "slug": slug,
        "one_side": one_side,
        "merged": merged,
        "listed": listed,
        "position": position,
        "printable": visible,
        "slugs": lambda names: " ".join(map(slug, names)),
    }
    return env


@cache
def _icon(name: str) -> Markup:
    svg = (material_folder() / ".icons" / "material" / f"{name}.svg").read_text(encoding="utf-8")
    return Markup(re.sub(r"<svg [^>]*>", '<svg class="rk-icon" viewBox="0 0 24 24" aria-hidden="true">', svg))


@dataclass(frozen=True)
class Page:
    path: str
    title: str
    body: str
    menu: str = ""  # the menu item that it belongs to
    edition: str | None = None
    description: str = ""
    head: str = ""  # more HTML for its head


class Layout:
    """A frame is rendered once for all pages that share it."""

    def __init__(
        self, kb: Compendium, env: jinja2.Environment, offline: bool, extra_links: list[tuple[str, str]]
    ) -> None:
        self._project = kb.project
        self._frames: dict[tuple[str, str, str | None], list[str]] = {}
        macros: Any = env.get_template("frame.jinja").module
        ids = list(kb.by_edition)
        headers = {id_: macros.header(kb, "../", id_, "") for id_ in ("", *ids)}
        self.assets = Assets(
            {"editions": ids, "offline": offline, "headers": headers, "footer": macros.footer(kb, "../", extra_links)}
        )
        self._render = partial(
            env.get_template("layout.jinja").render, kb=kb, extra_links=extra_links, assets=self.assets
        )

    def wrap(self, page: Page) -> tuple[str, ...]:
        """The page in pieces, of which those of the frame are the same for many pages."""
        root = addresses.root_from(page.path)
        key = (root, page.menu, page.edition)
        if key not in self._frames:
            self._frames[key] = self._render(root=root, menu=page.menu, edition=page.edition, slot=_SLOT).split(_SLOT)
        above_title, above_head, above_body, below = self._frames[key]
        title = self._project.title if page.path == addresses.HOME else f"{page.title} · {self._project.title}"
        head = f'<meta name="description" content="{escape(page.description)}">' if page.description else ""
        head += page.head
        if self._project.settings.url:
            head += f'<link rel="canonical" href="{escape(self._project.settings.url.rstrip("/"))}/{quote(page.path)}">'
        # Links are written from the site's top, so that pages can share them. Most stay in the page's own folder.
        body = page.body.replace(f' href="{root}{page.path.rpartition("/")[0]}/', ' href="') if root else page.body
        return above_title, f"{escape(title)}{above_head}{head}", above_body, body, below

"""The styles, scripts and icons that every site has."""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from rulekb.language.names import digest

ASSETS = Path(__file__).parent.parent / "assets"
_STYLES = ("theme", "layout", "rule", "datasheet", "changes", "book", "amendments", "tools", "sheet", "print")
# Each may use those before it.
_OF_EVERY_PAGE = (
    "core frame notices playing long-lists columns filters sorting offline names name-search text-search search "
    "change-search preview clauses amended"
)
_OF_THE_HANDOUT = (
    "roster-file list-text list-names army-parts army-tree army army-entries "
    "sheet-parts rules-sheet army-total changes-sheet handout"
)
VERSION_LENGTH = 8
COMPRESSION = 6  # of zlib's 9: every build pays for this in time
_LARGEST_PLAIN_DATA = 30_000  # characters


class Assets:
    """`settings` are what the scripts know of this site. No rule is among them, so that an edit changes few pages."""

    def __init__(self, settings: Mapping[str, object]) -> None:
        opening = f"window.rulekb = {json.dumps({'settings': settings})};\n"
        material = next((material_folder() / "assets" / "stylesheets").glob("main.*.css")).read_text("utf-8")
        self._own = {
            "rulekb.css": f"{material.partition('/*# sourceMappingURL')[0]}\n{stylesheet()}",
            "rulekb.js": opening + _script("site", _OF_EVERY_PAGE),
            "handout.js": _script("handout", _OF_THE_HANDOUT),
        }

    def address(self, name: str) -> str:
        return f"assets/{name}?v={digest(self._own[name], VERSION_LENGTH)}"

    def files(self) -> Iterator[tuple[str, bytes]]:
        yield from ((f"assets/{name}", content.encode()) for name, content in self._own.items())
        yield from ((f"assets/{icon.name}", icon.read_bytes()) for icon in sorted(ASSETS.glob("icons/*")))


@cache
def material_folder() -> Path:
    spec = find_spec("material")
    assert spec and spec.origin
    return Path(spec.origin).parent / "templates"


def _script(folder: str, names: str) -> str:
    return "\n".join((ASSETS / folder / f"{name}.js").read_text("utf-8") for name in names.split())


def stylesheet(names: Iterable[str] = _STYLES) -> str:
    return "\n".join((ASSETS / "styles" / f"{name}.css").read_text("utf-8") for name in names)


def as_json(data: object) -> str:
    return json.dumps(data, separators=(",", ":"), check_circular=False)


def data_file(name: str, version: str, packed: str) -> tuple[str, str]:
    """Data loads through script tags, which also work from disk. Not every host compresses a large file."""
    if len(packed) > _LARGEST_PLAIN_DATA:
        packed = f'"{b64encode(zlib.compress(packed.encode(), COMPRESSION)).decode()}"'
    return f"assets/data/{name}.js", f'rulekb.provide("{name}","{version}",{packed});\n'

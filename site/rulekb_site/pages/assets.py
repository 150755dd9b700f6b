"""The styles, scripts and icons that every site has."""

from collections.abc import Iterable, Iterator

from .templating import ASSETS, material_folder

_STYLES = ("theme", "layout", "rule", "datasheet", "changes", "tools", "print")
_SCRIPTS = ("core", "names", "search", "preview", "filters", "sorting", "army-list", "handout", "offline")


def asset_files() -> Iterator[tuple[str, str | bytes]]:
    yield "assets/rulekb.css", stylesheet(_STYLES)
    yield "assets/rulekb.js", "\n".join((ASSETS / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    for icon in sorted(ASSETS.glob("icon*")):
        yield f"assets/{icon.name}", icon.read_bytes()
    for sheet in (material_folder() / "assets" / "stylesheets").glob("main.*.css"):
        yield f"assets/stylesheets/{sheet.name}", sheet.read_bytes()


def stylesheet(names: Iterable[str]) -> str:
    return "\n".join((ASSETS / f"{name}.css").read_text("utf-8") for name in names)

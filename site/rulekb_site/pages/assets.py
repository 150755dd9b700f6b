"""The styles, scripts and icons that every site has."""

from collections.abc import Iterable, Iterator

from .templating import ASSETS, material_folder

_STYLES = ("theme", "layout", "rule", "datasheet", "changes", "book", "tools", "sheet", "print")
# Each may use those before it.
_SCRIPTS = (
    *("core", "notices", "playing", "filters", "sorting", "offline"),
    *("names", "name-search", "text-search", "search", "preview", "clauses"),
    *("roster-file", "list-text", "list-names", "army-tree", "army", "army-entries"),
    *("sheet-parts", "rules-sheet", "changes-sheet", "handout"),
)


def asset_files() -> Iterator[tuple[str, str | bytes]]:
    yield "assets/rulekb.css", stylesheet()
    yield "assets/rulekb.js", script()
    for icon in sorted(ASSETS.glob("icon*")):
        yield f"assets/{icon.name}", icon.read_bytes()
    for sheet in (material_folder() / "assets" / "stylesheets").glob("main.*.css"):
        yield f"assets/stylesheets/{sheet.name}", sheet.read_bytes()


def script() -> str:
    return "\n".join((ASSETS / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)


def stylesheet(names: Iterable[str] = _STYLES) -> str:
    return "\n".join((ASSETS / f"{name}.css").read_text("utf-8") for name in names)

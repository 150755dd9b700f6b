"""Names the formats that are text, and that no reader knows. Read as prose they would give junk."""

import re
from pathlib import PurePath

from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.source import Source

from .signs import opening_of

_SAMPLE_LINES = 200
_YAML_LINE = re.compile(r" *- +[a-z_][\w-]*:(?: |$)| +[a-z_][\w-]*:(?: |$)|[a-z_][\w-]*: *[|>]?-?$")
_TOML_LINE = re.compile(r"\[\[?[\w.\"-]+\]\]?$|[a-z_][\w-]* = [\"'\[\d]")
_CONVERT = "Convert it, as `pandoc -t gfm` does"
_BY_OPENING = (
    (re.compile(r"<mediawiki\b"), "a wiki's XML dump. Save each page's wikitext as a file of its own"),
    (re.compile(r"^\\(?:documentclass|(?:sub)*section\*?\{)", re.MULTILINE), f"LaTeX. {_CONVERT}, or use its PDF"),
    (re.compile(r"\AMIME-Version: |^Content-Type: multipart/related", re.MULTILINE), "a web archive. Save it as HTML"),
)
_BY_ENDING = {
    ".rst": f"reStructuredText. {_CONVERT}",
    ".org": f"an Org file. {_CONVERT}",
    ".adoc": "AsciiDoc. Convert it to HTML",
    ".typ": "Typst. Use its PDF",
    ".js": "a script. Save its data as JSON",
    ".lua": "a script. Save its data as JSON",
}


def refuse_unknown_format(source: Source) -> None:
    if what := _unknown_format(source):
        raise InputError(f'{source.name}: rulekb does not read this format: it is {what}. A "format" overrides this.')


def _unknown_format(source: Source) -> str | None:
    opening, ending = opening_of(source), PurePath(source.name).suffix.lower()
    if ending in (".md", ".markdown") or opening.startswith(("{", "[{")):
        return None
    lines = [line for line in opening.split("\n")[:_SAMPLE_LINES] if line.strip()]
    has_front_matter = opening.startswith("---\n") and "\n---\n" in opening
    structured = sum(bool(_YAML_LINE.match(line)) for line in lines)
    if structured and (ending in (".yaml", ".yml") or (structured * 2 > len(lines) > 2 and not has_front_matter)):
        return "YAML. Convert it to JSON, as `yq -o json` does"
    if sum(bool(_TOML_LINE.match(line)) for line in lines) * 2 > len(lines) > 2:
        return "TOML. Convert it to JSON"
    return next((what for sign, what in _BY_OPENING if sign.search(opening)), _BY_ENDING.get(ending))

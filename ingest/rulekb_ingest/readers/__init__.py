"""One module a format. A new format is one file, one row of a table here, and one test in a `detect` function."""

import re
from collections.abc import Callable, Mapping

from ..chrome import content_lines
from ..document import Document
from ..source import Source
from . import battlescribe, html, json_list, markdown, page_dump, paragraphs, spreadsheet, tagged, wikitext

# These read a whole file, whose own structure says what is content.
STRUCTURED_READERS: dict[str, Callable[[Source, Mapping[str, str]], Document]] = {
    "battlescribe": battlescribe.read,
    "json": json_list.read,
    "csv": spreadsheet.read,
    "html": html.read,
}
# These read the range between a scrape's site chrome.
TEXT_READERS: dict[str, Callable[[Source, int, int], Document]] = {
    "markdown": markdown.read,
    "wikitext": wikitext.read,
    "page-dump": page_dump.read,
    "tagged": tagged.read,
    "paragraphs": paragraphs.read,
}
FORMATS = (*STRUCTURED_READERS, *TEXT_READERS)

_OPENING = 20_000
_CATALOGUE = re.compile(r'<(?:\w+:)?(?:gameSystem|catalogue)\b|\A\{\s*"(?:gameSystem|catalogue)"\s*:')
_PAGE = re.compile(r"<(?:!doctype html|html|body|head)\b", re.IGNORECASE)
_HTML_STRUCTURE = re.compile(r"<(?:h[1-6]|dt|table)\b[^<>]*>", re.IGNORECASE)
_JSON = re.compile(r'\[\s*(?:[\[\]{"\d-]|\Z)(?<!\d)|\[[\d\s,.-]*\]\s*\Z|\{\s*(?:["}]|\Z)')
_WIKITEXT = re.compile(r"^=+[^=\n]+=+(?: |$)|^:*; ?[^\s;]|^\{\||(?<=[.=>]) :*; ?[A-Z<'\[]|^:+[*#]", re.MULTILINE)
_MARKDOWN = re.compile(
    r"^#{1,6} +\S.{0,100}(?<![.;, ]) *$|^ *\|? *:?-{2,}:? *\|[ :|-]*$|^\| *:?-+:? *\|[ :|-]*$"
    r"|^(?:[-*] )?\*\*[^*\n]+\*\*|^\S.*\n(?:={3,}|-{3,}) *$",
    re.MULTILINE,
)
# A few marked-up lines in a long plain text are chance: markup shows at least once in this many characters.
_MARKUP_SPACING = 8000


def detect_structured(source: Source) -> str | None:
    """Judged by content, since files are saved under any name."""
    opening = source.text.lstrip()[:_OPENING]
    if opening.startswith(("<", "{")) and _CATALOGUE.search(opening) and not _PAGE.search(opening):
        return "battlescribe"
    if opening.startswith("<"):
        if _PAGE.search(opening) or (
            _HTML_STRUCTURE.search(opening) and not _MARKDOWN.search(opening) and not _WIKITEXT.search(opening)
        ):
            return "html"
        if opening.startswith("<?xml"):
            return "battlescribe"  # which says that it is some other XML
    if _JSON.match(opening) and not re.match(r"\[\[[^\W\d]", opening):
        return "json"
    return "csv" if spreadsheet.recognises(source) else None


def detect_text(source: Source, start: int, end: int) -> str:
    content = source.text[start:end]
    wiki, marked_down = (sum(1 for _ in pattern.finditer(content)) for pattern in (_WIKITEXT, _MARKDOWN))
    if max(wiki, marked_down) * _MARKUP_SPACING >= len(content) or content.lstrip().startswith(
        ("# ", "## ", "|", "=", ";")
    ):
        return "wikitext" if wiki > marked_down else "markdown"
    lines = content_lines(source, start, end, [])
    if tagged.recognises(lines):
        return "tagged"
    return "page-dump" if page_dump.recognises(lines) else "paragraphs"

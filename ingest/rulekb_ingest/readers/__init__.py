"""One module a format. A new format is one file, one row of READERS and one test in `detect_format`."""

import re
from collections.abc import Callable

from ..document import Document
from ..lines import source_lines
from ..source import Source
from . import markdown, page_dump, paragraphs, tagged, wikitext

READERS: dict[str, Callable[[Source, int, int], Document]] = {
    "markdown": markdown.read,
    "wikitext": wikitext.read,
    "page-dump": page_dump.read,
    "tagged": tagged.read,
    "paragraphs": paragraphs.read,
}

_WIKITEXT = re.compile(r"^=+[^=\n]+=+(?: |$)|^:*; ?[^\s;]|^\{\||(?<=[.=>]) :*; ?[A-Z<'\[]|^:+[*#]", re.MULTILINE)
_MARKDOWN = re.compile(
    r"^#{1,6} +\S.{0,100}(?<![.;,])$|^ *\|? *:?-{2,}:? *\|[ :|-]*$|^\| *:?-+:? *\|[ :|-]*$"
    r"|^(?:[-*] )?\*\*[^*\n]+\*\*|^\S.*\n(?:={3,}|-{3,}) *$",
    re.MULTILINE,
)
# A few marked-up lines in a long plain text are chance: markup shows at least once in this many characters.
_MARKUP_SPACING = 8000


def detect_format(source: Source, start: int, end: int) -> str:
    """Judged by content alone, since scrapes are saved under any name."""
    content = source.text[start:end]
    wiki, marked_down = len(_WIKITEXT.findall(content)), len(_MARKDOWN.findall(content))
    if max(wiki, marked_down) * _MARKUP_SPACING >= len(content) or content.lstrip().startswith(("# ", "|", "=")):
        return "wikitext" if wiki > marked_down else "markdown"
    lines = source_lines(source, start, end)
    if tagged.recognises(lines):
        return "tagged"
    return "page-dump" if page_dump.recognises(lines) else "paragraphs"

"""What gives each markup away. Formats are told by their content, since files are saved under any name."""

import re
from functools import lru_cache

from rulekb_ingest.model.source import Source

PAGE_SIGN = re.compile(r"<(?:!doctype html|html|body|head)\b", re.IGNORECASE)
HTML_STRUCTURE = re.compile(r"<(?:h[1-6]|dt|table)\b[^<>]*>", re.IGNORECASE)
WIKITEXT_SIGN = re.compile(r"^(?:=+[^=\n]+=+(?: |$)|:*; ?[^\s;]|\{\||:+[*#])|(?<=[.=>]) :*; ?[A-Z<'\[]", re.MULTILINE)
MARKDOWN_SIGN = re.compile(
    r"^(?:#{1,6} +\S.{0,100}(?<![.;, ]) *$| *\|? *:?-{2,}:? *\|[ :|-]*$|\| *:?-+:? *\|[ :|-]*$"
    r"|(?:[-*] )?\*\*[^*\n]+\*\*|\S.*+\n(?:={3,}|-{3,}) *$)",
    re.MULTILINE,
)
# A few marked-up lines in a long plain text are chance: markup shows at least once in this many characters.
_MARKUP_SPACING = 8000
_OPENING_LENGTH = 20_000
_SAMPLE = 60_000  # of a long file, this much is looked at from its start, and as much from its middle


def opening_of(source: Source) -> str:
    return source.text.lstrip()[:_OPENING_LENGTH]


@lru_cache(maxsize=1)
def prevailing_sign(content: str) -> re.Pattern[str] | None:
    """Wikitext's or Markdown's, whichever the text shows more often. None for plain text."""
    content = content if len(content) < 2 * _SAMPLE else content[:_SAMPLE] + content[len(content) // 2 :][:_SAMPLE]
    counts = {sign: sum(1 for _ in sign.finditer(content)) for sign in (MARKDOWN_SIGN, WIKITEXT_SIGN)}
    commonest = max(counts, key=counts.__getitem__)
    is_frequent = counts[commonest] * _MARKUP_SPACING >= len(content)
    opens_with_markup = content.lstrip().startswith(("# ", "## ", "|", "=", ";"))
    return commonest if is_frequent or opens_with_markup else None

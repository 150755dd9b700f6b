"""What gives each markup away. Formats are told by their content, since files are saved under any name."""

import re
from functools import lru_cache
from itertools import pairwise

from rulekb_ingest.model.source import Source

PAGE_SIGN = re.compile(r"<(?:!doctype html|html|body|head)\b", re.IGNORECASE)
HTML_STRUCTURE = re.compile(r"<(?:h[1-6]|dt|table)\b[^<>]*>", re.IGNORECASE)
# A term in lower case counts only with its definition.
WIKITEXT_SIGN = re.compile(
    r"^(?:=+[^=\n]+=+(?: |$)|:*; ?(?:[^\s;a-z]|[a-z].*(?::|\n:))|:*\{\||:+[*#]|(?i:#redirect) *:? *\[\[)"
    r"|(?<=[.=>]) :*; ?[A-Z<'\[]",
    re.MULTILINE,
)
MARKDOWN_SIGN = re.compile(
    r"^(?:#{1,6} +\S.{0,100}(?<![.;, ]) *$| *\|? *:?-{2,}:? *\|[ :|-]*$|\| *:?-+:? *\|[ :|-]*$"
    r"|> ?\[!\w|(?:[-*] )?\*\*[^*\n]+\*\*|\S.*+\n(?:={3,}|-{3,}) *$)",
    re.MULTILINE,
)
_WIKI_HEADING = re.compile(r"^={2,}[^=\n]+={2,} *$", re.MULTILINE)
# A name on a line of its own, above a sentence.
_BARE_HEADING = re.compile(r"(?:\A\s*|(?<=\n\n)|(?<=\.\n))[A-Z][\w'’() -]{1,40}\n\n?(?=[A-Z].{15,})")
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
    found = {sign: list(sign.finditer(content)) for sign in (MARKDOWN_SIGN, WIKITEXT_SIGN)}
    if _WIKI_HEADING.search(content):
        # There "# Text" is an item of a numbered list.
        found[MARKDOWN_SIGN] = [match for match in found[MARKDOWN_SIGN] if not match[0].startswith("# ")]
    commonest = max(found, key=lambda sign: len(found[sign]))
    is_frequent = len(found[commonest]) * _MARKUP_SPACING >= len(content)
    is_frequent = is_frequent and not _are_strays(found[commonest], content)
    opens_with_markup = content.lstrip().startswith(("# ", "## ", "|", "=", ";"))
    return commonest if is_frequent or opens_with_markup else None


def _are_strays(signs: list[re.Match[str]], content: str) -> bool:
    """The text opens with a bare name, and has more of those than paragraphs with markup."""
    if not signs or not _BARE_HEADING.match(content, 0, signs[0].start()):
        return False
    if any(sign[0].startswith(("##", "==")) for sign in signs):
        return False  # nobody types such a heading by chance
    paragraphs = 1 + sum("\n\n" in content[above.end() : below.start()] for above, below in pairwise(signs))
    return len(_BARE_HEADING.findall(content)) > paragraphs

"""What gives each markup away. Formats are told by their content, since files are saved under any name."""

import re
from functools import lru_cache
from itertools import pairwise
from pathlib import PurePath

from rulekb_ingest.model.errors import InputError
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
_FRONT_MATTER = re.compile(r"\A---\n(?:.*\n){1,50}?---\n")
_WIKI_HEADING = re.compile(r"^={2,}[^=\n]+={2,} *$", re.MULTILINE)
# A name on a line of its own, above a sentence.
_BARE_HEADING = re.compile(r"(?:\A\s*|(?<=\n\n)|(?<=\.\n))[A-Z][\w'’() -]{1,40}\n\n?(?=[A-Z].{15,})")
# A few marked-up lines in a long plain text are chance: markup shows at least once in this many characters.
_MARKUP_SPACING = 8000
_OPENING_LENGTH = 20_000
_SAMPLE = 60_000  # of a long file, this much is looked at from its start, and as much from its middle

_SAMPLE_LINES = 200
_YAML_LINE = re.compile(r" *- +[a-z_][\w-]*:(?: |$)| +[a-z_][\w-]*:(?: |$)|[a-z_][\w-]*: *[|>]?-?$")
_BLOCK_OF_TEXT = re.compile(r"^(?P<key>(?P<indent>[ -]*+)[a-z_][\w-]*: [|>][+-]?)(?:\n+(?P=indent) .*)+", re.MULTILINE)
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
    opens_with_markup = _FRONT_MATTER.sub("", content).lstrip().startswith(("# ", "## ", "|", "=", ";"))
    return commonest if is_frequent or opens_with_markup else None


def _are_strays(signs: list[re.Match[str]], content: str) -> bool:
    """The text opens with a bare name, and has more of those than paragraphs with markup."""
    if not signs or not _BARE_HEADING.match(content, 0, signs[0].start()):
        return False
    if any(sign[0].startswith(("##", "==")) for sign in signs):
        return False  # nobody types such a heading by chance
    paragraphs = 1 + sum("\n\n" in content[above.end() : below.start()] for above, below in pairwise(signs))
    return len(_BARE_HEADING.findall(content)) > paragraphs


def refuse_unknown_format(source: Source) -> None:
    if what := _unknown_format(source):
        raise InputError(f'{source.name}: rulekb does not read this format: it is {what}. A "format" overrides this.')


def is_yaml(source: Source) -> bool:
    opening, ending = opening_of(source), PurePath(source.name).suffix.lower()
    if ending in (".md", ".markdown", ".yaml", ".yml"):
        return ending.startswith(".y")
    lines = _first_lines(_BLOCK_OF_TEXT.sub(r"\g<key>", opening))
    has_front_matter = opening.startswith("---\n") and "\n---\n" in opening
    return sum(bool(_YAML_LINE.match(line)) for line in lines) * 2 > len(lines) > 2 and not has_front_matter


def _first_lines(opening: str) -> list[str]:
    return [line for line in opening.split("\n")[:_SAMPLE_LINES] if line.strip()]


def _unknown_format(source: Source) -> str | None:
    opening, ending = opening_of(source), PurePath(source.name).suffix.lower()
    if ending in (".md", ".markdown") or opening.startswith(("{", "[{")):
        return None
    lines = _first_lines(opening)
    if sum(bool(_TOML_LINE.match(line)) for line in lines) * 2 > len(lines) > 2:
        return "TOML. Convert it to JSON"
    return next((what for sign, what in _BY_OPENING if sign.search(opening)), _BY_ENDING.get(ending))

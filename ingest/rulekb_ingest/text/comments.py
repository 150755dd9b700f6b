"""Comments in a text that no markup's parser will read: plain lines, a page's chrome, or a cell."""

import re
from bisect import bisect_left, bisect_right
from operator import itemgetter

from rulekb_ingest.model.source import Source
from rulekb_ingest.model.text import Text

# Obsidian's, which may pass a blank line only if it opens a line; then those of MDX, Liquid and Jinja.
OF_MARKDOWN_TOOLS = (
    r"^%%(?s:.*?)%%|(?<!\d)%%(?:[^\n]|\n(?!\n))*?%%|\{/\*(?:[^{]|\{(?!/\*))*?\*/\}"
    r"|\{%-? *comment *-?%\}(?:[^{]|\{(?!%-? *comment))*?\{%-? *endcomment *-?%\}|\{#\s(?:[^{]|\{(?!#))*?#\}"
)
# The second choice skips what follows an unclosed one, which would be searched again for each.
HTML_COMMENT = re.compile(r"(?P<comment><!--.*?-->)|<!--.*", re.DOTALL)
_IN_MARKDOWN = re.compile(rf"(?P<comment><!--(?s:.*?)-->|{OF_MARKDOWN_TOOLS})|<!--(?s:.*)", re.MULTILINE)


def comments_in(source: Source) -> list[tuple[int, int]]:
    if not any(opening in source.text for opening in ("<!--", "%%", "{/*", "{%", "{#")):
        return []
    pattern = _IN_MARKDOWN if source.name.lower().endswith((".md", ".markdown", ".mdx")) else HTML_COMMENT
    return [match.span() for match in pattern.finditer(source.text) if match["comment"]]


def blanked(source: Source, spans: list[tuple[int, int]]) -> Source:
    """With spaces in place of those ranges, so that every place holds."""
    pieces: list[str] = []
    position = 0
    for start, end in spans:
        pieces += (source.text[position:start], re.sub(".", " ", source.text[start:end]))
        position = end
    return Source(source.name, "".join(pieces) + source.text[position:]) if spans else source


def without(text: Text, spans: list[tuple[int, int]]) -> Text:
    """A line of a blanked source, closed up where those ranges were."""
    runs = []
    for run in text.runs:
        position = 0
        for start, end in spans[bisect_right(spans, run.start, key=itemgetter(1)) : bisect_left(spans, (run.end,))]:
            runs.append(run.cut(position, max(start - run.start, 0)))
            position = end - run.start
        runs.append(run.cut(min(position, len(run.text)), len(run.text)))
    return Text(tuple(run for run in runs if run.text))

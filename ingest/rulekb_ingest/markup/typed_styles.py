"""The **bold**, *italic* and ^^small caps^^ that people type into data files."""

import re

from rulekb_ingest.model.text import Style, Text, styled

_MARKS: tuple[tuple[re.Pattern[str], Style], ...] = (
    (re.compile(r"\^\^((?:[^^\n]|\^(?!\^)){1,300}?)\^\^"), "caps"),
    (re.compile(r"\*\*(?!\*)((?:[^*\n]|\*(?!\*)){1,1000}?)\*\*"), "bold"),
    # A lone star is a footnote or a multiplication.
    (re.compile(r"(?<![\w*])\*(?=[^\W\d])([^*\n]{1,300}?)(?<=\S)\*(?![\w*])"), "italic"),
)


def with_typed_styles(text: Text) -> Text:
    for pattern, style in _MARKS:
        pieces, position = [], 0
        for match in pattern.finditer(text.plain):
            pieces += [text.cut(position, match.start()), styled(text.cut(*match.span(1)), frozenset({style}))]
            position = match.end()
        if pieces:
            text = Text.join([*pieces, text.cut(position)], "")
    return text

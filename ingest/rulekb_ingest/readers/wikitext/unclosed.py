"""Hides wikitext's unclosed brackets and tags from the parser, which tries each against the whole rest of the text."""

import re

from rulekb_ingest.files import limits

_BRACKET = re.compile(
    r"<!--|\{\{|\}\}|\[\[|\]\]|\{\|(?<![^\n ]\{\|)|^ *\|\}|\[(?=\w+://)|\]|<(?P<closing>/?)(?P<tag>[A-Za-z]+[1-6]?)(?P<rest>[^<>]{0,500}>)?",
    re.MULTILINE,
)
_CLOSERS = {"}}": "{{", "]]": "[[", "|}": "{|", "]": "["}
# Decoding leaves none of these in a source, so they can stand in.
_HIDDEN = {"{": "\u200b", "[": "\u2060", "<": "\ufeff"}
REVEAL = str.maketrans({stand_in: bracket for bracket, stand_in in _HIDDEN.items()})


def hide_unclosed(file: str, text: str) -> str:
    """The result is as long as the text, and `REVEAL` turns it back."""
    stack: list[tuple[str, int]] = []
    waiting: dict[str, int] = {}
    unclosed: list[int] = []
    deepest = [0]  # of the closed pairs inside each open one
    last_comment_end = text.rfind("-->")
    for match in _BRACKET.finditer(text):
        tag = (match["tag"] or "").lower()
        closes = tag if match["closing"] else _CLOSERS.get(match[0].lstrip())
        if match[0] == "<!--" or (tag and not match["rest"]):
            unclosed += [match.start()] * (bool(tag) or match.start() > last_comment_end)
        elif closes and waiting.get(closes):
            while True:
                kind, start = stack.pop()
                waiting[kind] -= 1
                depth = deepest.pop() + (kind == closes)
                deepest[-1] = max(deepest[-1], depth)
                limits.check_nesting(file, depth)
                if kind == closes:
                    break
                unclosed.append(start)
        elif not closes and tag != "br" and not match[0].endswith("/>"):
            stack.append((tag or match[0], match.start()))
            waiting[tag or match[0]] = waiting.get(tag or match[0], 0) + 1
            deepest.append(0)
    pieces, position = [], 0
    for start in sorted([*unclosed, *(start for _, start in stack)]):
        length = 2 if text.startswith(("{{", "[["), start) else 1
        pieces += [text[position:start], _HIDDEN[text[start]] * length]
        position = start + length
    return "".join(pieces) + text[position:]

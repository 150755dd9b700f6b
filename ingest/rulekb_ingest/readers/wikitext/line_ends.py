"""Restores the line ends of wikitext that a scrape flattened. Spaces become line ends, so offsets hold."""

import re

_MID_LINE_START = re.compile(r" (?::*; ?[^\s;]|={2,}[^=]|:+[*#]|\{\|)|^=+[^=]+=+ \S")
_PIECE = re.compile(
    r"(?P<opaque><nowiki>.*?</nowiki>|<!--.*?-->|\[\[[^\[\]]*\]\]|\{\{[^{}]*\}\})"
    r"|(?:^|(?<= ))(?:(?P<heading>(?P<equals>={1,6})(?:(?<===) ?|(?<=^=) ?|)[^= ][^=]{0,120}(?P=equals))(?= |$)"
    r"|(?P<table>\{\||\|\}|\|-|\|\+|\|(?!\|)|!(?!!))"
    r"|(?P<marker>[;:*#]+))"
)
_ENDS_A_LINE = re.compile(r"(?:[.!?:=}][\"'”’)]*|>|\d\+|[\"”])(?:</\w+>|'')* +$")


def restore_lines(text: str) -> str:
    return "\n".join(_restore(line) if _MID_LINE_START.search(line) else line for line in text.split("\n"))


def _restore(line: str) -> str:
    characters = list(line)
    in_table = False
    last_marker, last_end = "", 0
    for piece in _PIECE.finditer(line):
        start, end = piece.span()
        if piece["opaque"]:
            continue
        if piece["table"]:
            in_table = in_table or piece[0] == "{|"
            if not in_table:
                continue
            in_table = piece[0] != "|}"
        elif piece["marker"]:
            if start and not _starts_line(line, piece, last_marker, last_end):
                continue
            last_marker, last_end = piece[0], end
        if start:
            characters[start - 1] = "\n"
        if (piece["heading"] or piece[0] == "|}") and line[end : end + 1] == " ":
            characters[end] = "\n"
    return "".join(characters)


def _starts_line(line: str, piece: re.Match[str], last_marker: str, last_end: int) -> bool:
    """Unlike the "*" of "2 * 3" or the "#" of "rule #2", a marker follows an ending or touches its first word."""
    start, end = piece.span()
    if piece[0] == "*" and line[max(start - 2, 0) : start - 1].isdigit() and line[end : end + 1] == " ":
        return False
    if len(piece[0]) > 1 or _ENDS_A_LINE.search(line[max(start - 30, 0) : start]):
        return True
    if re.match(r"[^\W\d_]|[<'\[]", line[end : end + 1]):
        return True
    after_term = last_marker.endswith(";") and ":" not in line[last_end:start]
    capital_follows = line[end : end + 2].strip().isupper()
    return after_term or (capital_follows and (piece[0] == ";" or piece[0] == last_marker))

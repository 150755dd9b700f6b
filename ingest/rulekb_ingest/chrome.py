"""Finds the menus, log-in boxes and footers around a scraped page's content, and the links strewn through it."""

import re
from dataclasses import dataclass, replace

from .document import CHROME, Dropped
from .lines import Line, source_lines
from .prose import is_bare
from .source import Source

_MENU_ITEM = re.compile(
    r"(?:(?:table of )?contents|home|menu|search|navigation|editing|edit|summary:|cancel|tools|print"
    r"|about(?: us)?|contact(?: us)?|help|comments?|top|previous|next"
    r"|categories|related pages|leave a (?:reply|comment)|main page|donate|register"
    r"|share(?: this)?:?|facebook|reddit|twitter|pinterest)",
    re.IGNORECASE,
)
_WEB_WORDS = re.compile(
    r"©|https?://|\bwww\.|\b(?:log(?:ged)? ?(?:in|out)|sign (?:in|up|out)|(?:an|your|create) account|username|password"
    r"|e-?mail|subscri\w+|newsletter|ads|ad-?block\w*|advertis\w+|cookies|privacy|terms of (?:use|service)|copyright\w*"
    r"|all rights reserved|trademarks?|navigation|(?:jump|skip|back) to (?:search|(?:main )?content|top)|click|button"
    r"|ip address|anti-spam|new window|(?:this|our) (?:web)?site|this page|last (?:edited|updated|modified)|powered by"
    r"|contributions|public domain|recent changes|view history|random page|what links here|patreon|follow us"
    r"|cc[- ]by|creative commons)\b",
    re.IGNORECASE,
)
# Games use some of the words above too, so a stretch of chrome must also hold one of these, or a menu item.
_SURE_WEB_WORDS = re.compile(
    r"©|https?://|\bwww\.|\b(?:log(?:ged)? ?(?:in|out)|sign (?:in|up)|privacy|terms of|copyright|rights reserved"
    r"|newsletter|(?:jump|skip|back) to|(?:this|our) (?:web)?site|this page|last (?:edited|updated|modified)"
    r"|cc[- ]by|powered by|cookies|ads|e-?mail address)\b",
    re.IGNORECASE,
)
# Markup, or words that only rule text has: the content has begun.
_CONTENT = re.compile(
    r"^(?:[;:*#|•]|=+[^=]|\{\||- )|\b(?:this (?:special )?rule|models?|(?:re-?)?rolls?|dice|\d*[dD]6)\b|\d(?:\+|[\"”])"
)
_NAMED_RULE = re.compile(r"[A-Z][\w'’ -]{1,40}: \S")
_STREWN = re.compile(
    r"\A\W{0,3}(?:advertisement|(?:back|return|go) to (?:the )?top)\W{0,3}\Z| ?\[ ?edit(?: \| edit)?(?: source)? ?\]\Z",
    re.IGNORECASE,
)
# No notice is this long; a paragraph that is belongs to the content.
_LONGEST_NOTICE = 400
# Two bare lines may be a rule's name and its text.
_SHORTEST_MENU = 3


@dataclass(frozen=True)
class _Line:
    start: int
    end: int
    text: str
    files_the_page: bool

    @property
    def is_web(self) -> bool:
        if self.files_the_page or _MENU_ITEM.fullmatch(self.text):
            return True
        named_rule = _NAMED_RULE.match(self.text) and not _SURE_WEB_WORDS.search(self.text)
        return not named_rule and bool(_WEB_WORDS.search(self.text))

    @property
    def is_content(self) -> bool:
        return len(self.text) > _LONGEST_NOTICE or bool(_CONTENT.search(self.text))


def content_range(source: Source) -> tuple[int, int]:
    """The offsets between which the page's own content stands."""
    # One such line lists the page's categories. Several list each rule's.
    categories = [match.start() for match in re.finditer(r"^Categories: ", source.text, re.MULTILINE)]
    lines = [
        _Line(*match.span(), match[0].strip(), categories == [match.start()])
        for match in re.finditer(r"^.*\S.*$", source.text, re.MULTILINE)
    ]
    head = _edge_length(lines, from_top=True)
    foot = _edge_length(lines[head:][::-1], from_top=False)
    if head + foot >= len(lines):
        return 0, len(source.text)
    return lines[head].start if head else 0, lines[-foot - 1].end if foot else len(source.text)


def content_lines(source: Source, start: int, end: int, dropped: list[Dropped]) -> list[Line]:
    """Plain lines without "Back to top" between them, or "[edit]" after a heading."""
    lines, after_blank = [], False
    for line in source_lines(source, start, end):
        if len(line.plain) < _LONGEST_NOTICE and (link := _STREWN.search(line.plain)):
            dropped += Dropped.of(line.text.cut(link.start()), CHROME)
            line = replace(line, text=line.text.cut(0, link.start()))
        if line.text:
            lines.append(replace(line, after_blank=True) if after_blank else line)
        after_blank = not line.text and (after_blank or line.after_blank)
    return lines


def _edge_length(lines: list[_Line], from_top: bool) -> int:
    """How many lines from one edge are chrome: the stretch in which web words most outweigh plain sentences."""
    best = length = balance = 0
    for index, line in enumerate(lines):
        if line.is_content:
            break
        if line.is_web and not _heads_a_sentence(lines, index, from_top):
            balance += 2
            if balance > best:
                best, length = balance, index + 1
        elif not is_bare(line.text):
            balance -= 1 if len(line.text) < 40 else 3
    if not any(_SURE_WEB_WORDS.search(line.text) or is_bare(line.text) for line in lines[:length] if line.is_web):
        return 0
    if best <= 2 and length and not is_bare(lines[length - 1].text) and "©" not in lines[length - 1].text:
        return 0  # one web word in one sentence may be chance
    return length + _menu_beside(lines[length:], from_top) if length else 0


def _heads_a_sentence(lines: list[_Line], index: int, from_top: bool) -> bool:
    """A rule may be called Help or Search."""
    below = index + 1 if from_top else index - 1
    if (
        not 0 <= below < len(lines)
        or not _MENU_ITEM.fullmatch(lines[index].text)
        or lines[index].text.casefold().endswith(("contents", "comments"))
    ):
        return False
    return not is_bare(lines[below].text) and not lines[below].is_web


def _menu_beside(lines: list[_Line], from_top: bool) -> int:
    """Bare lines between the chrome and the content are chrome too, unless they can be a title, a tag or a cell."""
    count = next((i for i, line in enumerate(lines) if line.is_content or not is_bare(line.text)), 0)
    if from_top:
        return count if count and len(lines[count].text) > _LONGEST_NOTICE and lines[count].text[0] in "=;" else 0
    menu = all(re.fullmatch(r"[A-Z][a-z]+(?: [A-Za-z][a-z]*)*", line.text) for line in lines[:count])
    repeated = {line.text for line in lines[:count]} & {line.text for line in lines[count:]}
    return count if count >= _SHORTEST_MENU and menu and not repeated and not lines[count].text.endswith(":") else 0

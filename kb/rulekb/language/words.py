"""Rule text as sentences and words, and the one definition of a merely cosmetic difference."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

from rulekb_ingest.evidence.sentences import split_sentences
from rulekb_ingest.model.blocks import Block, Clause, FusedTable, ListBlock, Paragraph, Table

PAGE_REFERENCE = re.compile(
    r" ?\(\s*(?:[Ss]ee )?(?:[Pp]ages?|pp?\.|pg\.?) ?\d+(?:\s*(?:[-–,&]|and|to)\s*\d+)*\s*\)"
    # Outside brackets, "page 12 and 3 models" is one page, and "per page 10 gold" is none.
    r"|\b(?<!\b[Ee]ach )(?<!\b[Pp]er )(?<!\b[Ee]very )(?<!\ba )"
    r"(?:[Pp]ages?|pp?\.|pg\.?) ?(?P<numbers>\d++(?! times\b)(?:[-–]\d+| (?:and|&) \d+(?= ?[).,;]| for\b|$))*)"
)
_NAMES_A_PAGE = re.compile(r"[Pp](?:ages?|p?\.|g\.?) ?\d")  # many times quicker
# A number keeps its sign, its dice and its mark. Quotes around a number are not inches.
_WORD = re.compile(
    r"(?=\S)([A-Za-z]++(?![\w'’ʼ\-‐‑])"  # a plain word, as most are
    r"|(?<=[\"“'‘])\d+\+?(?=[\"”'’])"
    r"|\d+(?:\.\d+)++\.?[a-z]{1,2}(?!\w)"  # a clause's number, or "1.5m"
    r"|(?:(?<![\w\"”+])[+\-−–])?(?:\d*[dD]\d+|(?:(?<![\w.)])\.)?\d+(?:[.,:]\d+)*)(?![^\W\d_])(?:\+\+?(?!\d)|[\"”″%]|''|['’′](?!\w))?"
    r"|(?!(?i:[dxv]|p[pg]?)\d)[A-Za-z]{1,3}(?=\d+\b)"  # "AP2" is "AP 2"
    r"|[^\W_]+(?:['’ʼ\-‐‑][^\W\d_]+)*"
    r"|[^\s\"“”'‘’`])"
)
_SPELLINGS = (
    (re.compile(r"(?<=[a-z]{3})our(?=(?:s|ed|ing|ite|able|er|y|bane|less)?$)"), "or"),
    (re.compile(r"(?<=[a-z]{3})([iy])s(?=(?:e|es|ed|er|ing|ations?)$)"), r"\1z"),
    (re.compile(r"(?<=[a-z]{2}[tb])re(?=s?$)"), "er"),
    (re.compile(r"(?<=fen)ce(?=s?$)"), "se"),
    (re.compile(r"\b(duel|travel|label|model|cancel|level|total|channel|tunnel|fuel|signal)l(?=[ei])"), r"\1"),
    (re.compile(r"^grey"), "gray"),
    (re.compile(r"^manoeuv(?:re|r)"), "maneuver"),
)
_SAME_MARK = str.maketrans({"”": '"', "″": '"', "’": "'", "′": "'", "ʼ": "'", "−": "-", "–": "-", "—": "-", "×": "x"})


class PlacedWords(NamedTuple):
    """A sentence's words, and where each starts and ends in it."""

    folded: list[str]
    starts: list[int]
    ends: list[int]


@cache
def _folded(word: str) -> str:
    word = word.casefold().translate(_SAME_MARK)
    if word[-1].isdigit() or not word[0].isalpha():
        return re.sub(r"(?<=\d),(?=\d{3}\b)", "", word.replace("''", '"'))
    word = re.sub("['\\-‐‑]", "", word)
    for spelling, plain in _SPELLINGS:
        word = spelling.sub(plain, word)
    return word


@lru_cache(maxsize=1 << 16)
def placed_words(sentence: str) -> PlacedWords:
    """The words, numbers and punctuation that carry meaning: no quotes, page numbers or closing full stop."""
    if _NAMES_A_PAGE.search(sentence):
        sentence = PAGE_REFERENCE.sub(_blank_page_number, sentence)
    gaps_and_words = _WORD.split(sentence)[:-1]
    if gaps_and_words[-1:] == ["."]:
        del gaps_and_words[-2:]
    edges = list(accumulate(map(len, gaps_and_words)))
    return PlacedWords(list(map(_folded, gaps_and_words[1::2])), edges[::2], edges[1::2])


def words(sentence: str) -> list[str]:
    return placed_words(sentence).folded


def page_references(text: str) -> Iterable[re.Match[str]]:
    return PAGE_REFERENCE.finditer(text) if _NAMES_A_PAGE.search(text) else ()


def _blank_page_number(match: re.Match[str]) -> str:
    kept = match[0][: match.start("numbers") - match.start()] if match["numbers"] else ""
    return kept.ljust(len(match[0]))


@lru_cache(maxsize=1 << 12)
def cosmetic_key(sentence: str) -> str:
    """Equal for sentences that differ only in case, spacing, quotes, spelling variants or page numbers."""
    return key_of(words(sentence))


def key_of(folded: list[str]) -> str:
    """Where a sentence ends counts, whether or not it has its full stop."""
    key = "".join([word if word.isalpha() else f"<{word}>" for word in folded])
    return key if not folded or folded[-1] in ":;,-" else f"{key}<.>"


def item_mark(block: ListBlock, index: int, depth: int) -> str:
    """What an item's place adds to its meaning. Numbers that only count from 1 add nothing."""
    number = "" if block.first_number in (None, 1) else f"{block.mark(index)}) "
    return "› " * depth + number


def sentences(blocks: Iterable[Block], depth: int = 0) -> Iterator[str]:
    """A table's row counts as one sentence."""
    for block in blocks:
        match block:
            case Paragraph(text):
                yield from split_sentences(text.in_force)
            case ListBlock(items):
                for index, item in enumerate(items):
                    for position, sentence in enumerate(sentences(item, depth + 1)):
                        yield sentence if position else item_mark(block, index, depth) + sentence
            case Table(rows):
                yield from (" | ".join(" ".join(cell.in_force.split()) for cell in row) for row in rows if any(row))
            case FusedTable(lines):
                yield from map(str, lines)
            case Clause(_, body):
                yield from sentences(body, depth)


def without_line_ends(text: str) -> str:
    """A nested item keeps its indent, which says what it belongs to."""
    return re.sub(r"\n+(?![\n ])", " ", text)

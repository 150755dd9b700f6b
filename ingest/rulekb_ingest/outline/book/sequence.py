"""Finds a book's numbering from the way that its numbers follow each other."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, product, takewhile, zip_longest

from rulekb_ingest.evidence.english import is_bare, is_longer_than_a_heading, is_name
from rulekb_ingest.evidence.numbers import (
    CHANGE_MARKS,
    DOUBTFUL_FORMS,
    NUMBER,
    Key,
    count_upwards,
    follows,
    is_in_hundreds,
    is_lettered,
    is_under,
    letters_first,
    number_key,
)
from rulekb_ingest.evidence.order import adjacent_runs, longest_sorted

from .book_lines import BookLine

_NUMBERED = re.compile(
    rf"(?:[{CHANGE_MARKS}] ?)?(?P<sign>§ ?|(?:Rule|Section|Chapter|Article) )?"
    rf"(?P<number>{NUMBER}|(?<= )[A-Z](?=[:.] ))"
    r"(?:[.):]?\s+(?:[-–—] +)?(?![a-z\s])|[.)](?=[A-Z“\"])|(?<=\d)(?=[A-Z][a-z]{2})|\.?$|[.)]\s+)"
)
_BEFORE_LOWER_CASE = re.compile(rf"(?P<sign>)(?P<number>(?=\d+\.\d){NUMBER})(?:\s+|\.)(?=[a-z])")
_LETTERED = re.compile(r"(?:\((?P<inside>[a-z])\)|(?P<bare>[a-z])[.)])\s+")
_A_SENTENCE = re.compile(r"[a-z].*[.;:,]|.*(?: [a-z]\S*){3}.*[.;:,]")
_DECIMAL = re.compile(r"\d{1,2}\.(\d{1,3})[a-z]?")
_IN_BRACKETS = re.compile(r"(\(\d{1,2}\))\s+")
_CITED_LETTER = re.compile(r"\b(?:[Rr]ule|[Ss]ection) \d+(?:\.?\(?[a-z]|\.[A-Z])\b|\(\d+\.[A-Z]\b")
_CITED = re.compile(r"(?<![\w.])\d+(?:\.\d+)+")
# A line that ends so goes on with a cited number.
_LEADS_TO_A_NUMBER = re.compile(r"(?:\b(?:rules?|sections?|see|in|of|to|through)|[(§])$", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"(?:\s*\.){3,}\s*\d*$|\s+\d{1,4}$")
_CONTENTS = re.compile(r"(?:table of )?contents", re.IGNORECASE)
_POINTED_AT = re.compile(r"(?:\(|\b(?:[Ss]ee|[Rr]ule|[Ss]ection) )(\d+(?:\.\d+)+)")
_FEWEST_CITED = 2  # one may be a decimal that looks like a heading's number
_FEWEST_CLAUSES = 3
_FEWEST_IN_CONTENTS = 2
_LONGEST_IN_CONTENTS = 200  # a title, with the dots that lead to its page
_LOOK_BACK = 12  # enough to see a line's last word
# Fewer numbered paragraphs than this make a book only if they hold this share of the text. They may be a changelog.
_CLAUSES_OF_ANY_BOOK = 30
_SHARE_OF_TEXT = 0.2
_NEARBY = 8  # numbered lines
_SIDES = 6
_TWO_DICE = list(product(range(1, _SIDES + 1), repeat=2))


@dataclass(eq=False, slots=True)
class Numbered:
    index: int  # of its line
    number: str
    length: int  # of the number as printed, with the space after it
    words: str
    is_heading: bool
    has_sign: bool = False
    is_decimal: bool = False  # each digit after the point is a level, so that 2.11 is under 2.1
    zero_is_chapter: bool = True  # "2.0" heads 2.1, unless the book has a plain "2" for that

    @property
    def key(self) -> Key:
        key = number_key(self.number)
        if self.is_decimal and (tail := _DECIMAL.fullmatch(self.number)):
            key = (key[0], *map(int, tail[1]), *key[2:])
        return key[:-1] if self.zero_is_chapter and key[1:] == (0,) else key

    @property
    def is_title(self) -> bool:
        """A converter or a bookmark may have made a heading of a whole clause."""
        if self.is_heading:
            return not _A_SENTENCE.fullmatch(self.words) and not is_longer_than_a_heading(self.words)
        return bool(self.words) and is_name(self.words)


@dataclass(frozen=True)
class Numbering:
    numbered: list[Numbered]
    contents: set[int]  # the lines of contents lists


def find_numbering(lines: list[BookLine]) -> Numbering | None:
    """None unless this is a book of numbered paragraphs. Numbered headings make one only if they are cited."""
    printed = [found for index in range(len(lines)) if (found := _printed(lines, index))]
    printed = _borne_out(printed)
    if len(printed) < 2:
        return None
    if any(following.number == f"{found.number}.0" for found, following in pairwise(printed)):
        printed = [replace(found, zero_is_chapter=False) for found in printed]
    contents = set(_contents(lines, printed))
    outside_contents = [found for found in printed if found.index not in contents]
    in_book = _in_order(_likely(outside_contents))
    if len(in_book) < len(outside_contents) and any(_DECIMAL.fullmatch(found.number) for found in in_book):
        as_decimals = _in_order(_likely([replace(found, is_decimal=True) for found in outside_contents]))
        in_book = max(in_book, as_decimals, key=len)
    numbered = _with_letters(lines, _with_cited_items(lines, in_book))
    return Numbering(numbered, contents) if numbered and _is_a_book(lines, numbered) else None


def _borne_out(printed: list[Numbered]) -> list[Numbered]:
    """A form that dice and words have too counts where some such numbers lead on to another."""
    for form in DOUBTFUL_FORMS:
        steps = (
            after.key[:-1] == found.key or after.key == (*found.key[:-1], found.key[-1] + 1)
            for found, after in pairwise(printed)
            if form.search(after.number) and (form.search(found.number) or not after.number[-1].isalpha())
        )
        if not any(steps):
            printed = [
                own for found in printed for own in (_as_a_word(found) if form.search(found.number) else [found])
            ]
    return printed


def _as_a_word(found: Numbered) -> list[Numbered]:
    """The "A" of "1.1.A Scout may" opens the clause."""
    number = found.number.removesuffix(".A")
    words, length = f"A {found.words}", len(number) + 1
    return [replace(found, number=number, words=words, length=length)] * (number != found.number and not found.has_sign)


def _printed(lines: list[BookLine], index: int) -> Numbered | None:
    line = lines[index]
    if line.gap and _LEADS_TO_A_NUMBER.search(lines[index - 1].text.plain[-_LOOK_BACK:]):
        return None
    if match := _NUMBERED.match(line.text.plain) or _before_lower_case(line):
        number = re.sub(r"\(([a-z])\)", r"\1", match["number"])
        if not line.mark or len(number_key(number)) > 1:
            words = line.text.plain[match.end() :] + _rest_of_its_sentence(lines, index)
            return Numbered(index, number, match.end(), words, line.is_heading, bool(match["sign"]))
    # Markdown takes "701. Keywords" for an item of a list.
    if line.mark and line.mark.isdigit() and line.depth == 1:
        return Numbered(index, line.mark, 0, line.text.plain, is_heading=False)
    return None


def _before_lower_case(line: BookLine) -> re.Match[str] | None:
    """A clause may go on with its parent's sentence. Its number is then bold, or too long for a decimal."""
    match = None if line.gap else _BEFORE_LOWER_CASE.match(line.text.plain)
    if not match:
        return None
    is_bold = "bold" in line.text.runs[0].styles - line.text.run_at(match.end())[0].styles
    return match if is_bold or len(number_key(match["number"])) > 2 else None


def _rest_of_its_sentence(lines: list[BookLine], index: int) -> str:
    """In a narrow column, a clause's first line is as short as a title."""
    below = (lines[following] for following in range(index + 1, len(lines)))
    going_on = takewhile(lambda line: line.gap and line.text.plain[0].islower(), below)
    return "".join(f" {line.text.plain}" for line in going_on)


def _contents(lines: list[BookLine], printed: list[Numbered]) -> Iterator[int]:
    """Short lines in a row, whose numbers and titles come again further on."""
    at = {found.index: found for found in printed}

    def identity(index: int) -> tuple[Key, str]:
        title = _PAGE_NUMBER.sub("", at[index].words if index in at else lines[index].text.plain)
        return at[index].key if index in at else (), re.sub(r"\W", "", title).casefold()

    def is_short(index: int) -> bool:
        text = lines[index].text.plain
        return bool(text) and len(text) < _LONGEST_IN_CONTENTS and is_bare(_PAGE_NUMBER.sub("", text) or ".")

    short = [index for index in range(len(lines)) if is_short(index)]
    last = {identity(index): index for index in short}
    for run in adjacent_runs(short):
        listed = [index for index in run if last[identity(index)] > index]
        if sum(index in at for index in listed) >= _FEWEST_IN_CONTENTS:
            titles = [index for index in run if _CONTENTS.fullmatch(lines[index].text.plain) and index < listed[0]]
            yield from range((titles or listed)[0], listed[-1] + 1)


def _likely(printed: list[Numbered]) -> list[Numbered]:
    """A lone figure is mostly a step or a die's result. It counts as a heading, or over numbers that start with it."""
    in_hundreds = sum(is_in_hundreds(found.key) for found in printed) * 2 > len(printed)

    def counts(found: Numbered, following: Numbered | None) -> bool:
        if not found.number.isdigit() or found.is_heading or found.has_sign:
            return True
        return (in_hundreds and len(found.number) > 2) or bool(following and is_under(following.key, found.key))

    def is_a_headings(at: int) -> bool:
        """A list may count 4, 4.1 and 4.2 among the headings that have those numbers."""
        nearby = () if printed[at].is_heading else printed[max(at - _NEARBY, 0) : at + _NEARBY]
        return any(own.is_heading and own.number == printed[at].number for own in nearby)

    pairs = enumerate(zip_longest(printed, printed[1:]))
    return [found for at, (found, following) in pairs if found and counts(found, following) and not is_a_headings(at)]


def _in_order(printed: list[Numbered]) -> list[Numbered]:
    """The longest run that only counts upwards. Any other number is part of the text."""

    def place(found: Numbered, following: Numbered | None) -> tuple[float, ...]:
        heads_a_hundred = following and following.key[0] != found.key[0] and is_under(following.key, found.key)
        return (found.key[0] * 100 - 0.5,) if heads_a_hundred else found.key

    places = [place(found, following) for found, following in zip_longest(printed, printed[1:]) if found]
    chain = _longest_chain(places)
    if len(chain) < len(places) and any(is_lettered(found.key) for found in printed):
        # A section's lettered clauses may stand before its numbered parts, or after them.
        chain = max(chain, _longest_chain(list(map(letters_first, places))), key=len)
    return [printed[index] for index in chain]


def _longest_chain(places: list[tuple[float, ...]]) -> list[int]:
    # Of two lines with one number the first is the clause, and the second stays in its text.
    firsts = [index for index in range(len(places)) if not index or places[index] != places[index - 1]]
    chain = longest_sorted([(places[index], -index) for index in firsts])
    return [firsts[position] for position in sorted(chain)]


def _with_cited_items(lines: list[BookLine], numbered: list[Numbered]) -> list[Numbered]:
    """A list's items are clauses, "6.1.2" for item 2 under 6.1, if the book cites any of them so."""
    at = {found.index: found for found in numbered}
    items: list[Numbered] = []
    parents: dict[int, str] = {}
    for index, line in enumerate(lines):
        is_top_item = line.depth == 1 and not numbered
        has_a_place = is_top_item or line.depth - 1 in parents
        if index in at:
            parents = {line.depth: at[index].number}
        elif line.mark and line.mark.isdigit() and has_a_place:
            parents[line.depth] = ".".join(filter(None, [parents.get(line.depth - 1), line.mark]))
            items.append(Numbered(index, parents[line.depth], 0, line.text.plain, is_heading=False))
    only_items = {found.number for found in items} - {found.number for found in numbered}
    is_cited = only_items and any(only_items.intersection(_CITED.findall(line.text.plain)) for line in lines)
    return _in_order(sorted(numbered + items, key=lambda found: found.index)) if is_cited else numbered


def _with_letters(lines: list[BookLine], numbered: list[Numbered]) -> list[Numbered]:
    """Sub-rules that are printed "a.", "(a)" or "(1)", under their parent's number."""
    found = []
    for parent, following in zip_longest(numbered, numbered[1:]):
        assert parent
        found.append(parent)
        for index in range(parent.index + 1, following.index if following else len(lines)):
            if lines[index].is_heading and not following:
                break  # back matter has lists of its own
            for inner in _sub_rules(parent, lines[index], index):
                if follows(inner.key, found[-1].key):
                    found.append(inner)
    return found


def _sub_rules(parent: Numbered, line: BookLine, index: int) -> Iterator[Numbered]:
    """What a line would be, if its bracketed figure or its letter counts under `parent`."""
    words = line.text.plain
    if parent.has_sign and (figure := _IN_BRACKETS.match(words)):
        yield Numbered(index, parent.number + figure[1], figure.end(), words[figure.end() :], is_heading=False)
    typed = _LETTERED.match(words)
    letter = (typed["inside"] or typed["bare"]) if typed else line.mark
    if letter and letter.isalpha() and parent.number[-1].isdigit():
        number, length = parent.number + letter.lower(), typed.end() if typed else 0
        yield Numbered(index, number, length, words[length:], is_heading=False, is_decimal=parent.is_decimal)


def _are_results_of_two_dice(keys: list[Key]) -> bool:
    """1-1 to 1-6, then 2-1 to 2-6, and so on: whole rounds of the second die, and more than one."""
    return len(keys) > _SIDES and keys == _TWO_DICE[: len(keys)] and keys[-1][1] == _SIDES


def _is_a_book(lines: list[BookLine], numbered: list[Numbered]) -> bool:
    keys = [found.key for found in numbered]
    if not count_upwards(keys) or _are_results_of_two_dice(keys):
        return False
    headings = {found.number for found in numbered if found.is_heading}
    cited = {number for line in lines for number in _POINTED_AT.findall(line.text.plain)} if headings else set()
    if len(cited & headings) >= _FEWEST_CITED:
        return True
    clauses = [
        found
        for found in numbered
        if not found.is_title and (len(found.key) > 1 or found.has_sign or is_in_hundreds(found.key))
    ]
    # Lettered steps under "1. Brace" are that rule's own list.
    if all(len(found.key) == 2 and found.number[-1].isalpha() and not is_in_hundreds(found.key) for found in clauses):
        is_cited = bool(clauses) and any(_CITED_LETTER.search(line.text.plain) for line in lines)
        return (is_cited or any(found.has_sign for found in numbered)) and len(clauses) >= _FEWEST_CLAUSES
    share = sum(len(found.words) for found in clauses) / sum(len(line.text.plain) for line in lines)
    return len(clauses) >= _CLAUSES_OF_ANY_BOOK or (len(clauses) >= _FEWEST_CLAUSES and share >= _SHARE_OF_TEXT)

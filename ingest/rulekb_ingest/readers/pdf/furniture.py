"""Leaves out what a book prints around its text: running heads, footers, page numbers and the contents list."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from string import digits

from rulekb_ingest.evidence.english import is_bare
from rulekb_ingest.evidence.vocabulary import Vocabulary, VocabularyPattern
from rulekb_ingest.model.document import CONTENTS, PAGE_NUMBER, RUNNING_HEAD
from rulekb_ingest.model.symbols import SYMBOL

from .layout import Font, PrintedLine, Sheet, squashed

_MARGIN = 0.16  # of the page's height
_ROWS_IN_A_MARGIN = 2
_BAND = 4  # points of height that count as one place, since pages differ a little
# In font sizes: a running head stands further from the text than its lines do from each other.
_APART = 1.9
# A place in the margin is the furniture's if this share of the pages have a recurring line there.
_SHARE_OF_PAGES = 0.2
_LARGER_THAN_BODY = 1.15
_ICON_SIZE = 1.5
_FIGURE = re.compile(r"(?<![\w.])\d{1,4}(?!\w|\.\d)")
_ONLY_A_NUMBER = re.compile(r"\W*(?:page )?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d{1,4})?\W*", re.IGNORECASE)
_CONTENTS_LINE = re.compile(r"(?P<title>.*?[^\W\d].*?)(?P<leader>(?: ?[.·…]){4,})? ?(?<!\d)\d{1,4}")
_A_PRICE = VocabularyPattern(r"(?:@stats|@costs):? \d+(?: \w+)?|\d+ ?@costs", re.IGNORECASE)
_SHARE_OF_FALLS = 0.2  # page numbers fall only where they start again
_FEWEST_IN_CONTENTS = 4
_LONGEST_CONTENTS_LINE = 300
# A sheet holds one page, or a spread of two.
_PAGES_A_SHEET = (1, 2)

_Offset = tuple[int, int]  # pages a sheet, and the number before the first


def leave_out_furniture(sheets: list[Sheet], body: Font, vocabulary: Vocabulary) -> None:
    margins = {sheet: _in_the_margins(sheet, body) for sheet in sheets}
    offsets = _offsets(margins)
    wording = {line: _without_page_number(line, offsets, body) for lines in margins.values() for line in lines}
    repeats = Counter((_place(line), words) for line, words in wording.items())
    recurring = {line for line, words in wording.items() if repeats[_place(line), words] > 1}
    figures = _figures_of_play(wording, vocabulary)
    recurring -= figures
    uses = Counter(place for place, _ in {(_place(line), line.page) for line in recurring})
    places = {place for place, pages in uses.items() if pages >= len(sheets) * _SHARE_OF_PAGES}
    # A chapter of one page has a running head that never recurs.
    looks = {(_place(line), line.font) for line in recurring if line.font != body}

    def reason(line: PrintedLine) -> str | None:
        is_small = line.size <= body.size * _LARGER_THAN_BODY
        if _ONLY_A_NUMBER.fullmatch(line.words) and (is_small or line in recurring):
            return PAGE_NUMBER
        is_only_footer = len(sheets) == 1 and line.size < body.size and line.y > sheets[0].height / 2
        if is_only_footer and line.words.endswith(f" {line.page + 1}"):
            return RUNNING_HEAD
        if line in figures:
            return None
        is_alike = line in recurring or ((is_small or line.is_sideways) and (_place(line), line.font) in looks)
        return RUNNING_HEAD if _place(line) in places and is_alike else None

    for sheet, lines in margins.items():
        sheet.leave_out({line: why for line in lines if (why := reason(line))})
        sheet.leave_out({line: "icon" for line in sheet.lines if _is_an_icon(line, body)})
    _number_the_pages(sheets, offsets)


def _figures_of_play(in_margins: Collection[PrintedLine], vocabulary: Vocabulary) -> set[PrintedLine]:
    """A card's cost at the foot of its page. Unlike a chapter's number, such a figure goes both up and down."""
    alike: dict[tuple[int, str], list[PrintedLine]] = defaultdict(list)
    for line in in_margins:
        if not _ONLY_A_NUMBER.fullmatch(line.words) and "page" not in line.words.casefold():
            alike[_place(line), re.sub(r"\d+", "0", line.words)].append(line)

    def varies(lines: list[PrintedLine]) -> bool:
        figures = [[int(own[:9]) for own in re.findall(r"\d+", line.words)] for line in lines]
        return sum(after < before for before, after in pairwise(figures)) > len(figures) * _SHARE_OF_FALLS

    priced = {line for line in in_margins if _A_PRICE(vocabulary).fullmatch(line.words)}
    return priced.union(*filter(varies, alike.values()))


def _is_an_icon(line: PrintedLine, body: Font) -> bool:
    """A large glyph by itself, such as a sign beside a box of advice."""
    return line.size > body.size * _ICON_SIZE and bool(SYMBOL.fullmatch(line.words))


def _place(line: PrintedLine) -> int:
    return -1 if line.is_sideways else round(line.y / _BAND)


def _in_the_margins(sheet: Sheet, body: Font) -> list[PrintedLine]:
    upright = sorted((line for line in sheet.lines if not line.is_sideways), key=lambda line: line.y)
    top, bottom = (_set_apart(lines) or _in_small_print(lines[:1], body) for lines in (upright, upright[::-1]))
    head = [line for line in top if line.y < sheet.height * _MARGIN]
    foot = [line for line in bottom if line.y > sheet.height * (1 - _MARGIN)]
    return list(dict.fromkeys([*head, *foot, *(line for line in sheet.lines if line.is_sideways)]))


def _in_small_print(lines: list[PrintedLine], body: Font) -> list[PrintedLine]:
    """A browser prints its header right above the text."""
    return [line for line in lines if line.size < body.size and line.font.name != body.name]


def _set_apart(from_the_edge: list[PrintedLine]) -> list[PrintedLine]:
    """The outermost rows, up to the last wide gap among them."""
    rows = end = 0
    for index, (line, following) in enumerate(pairwise(from_the_edge), 1):
        gap = abs(following.y - line.y)
        rows += gap > line.size / 2
        end = index if gap > min(line.size, following.size) * _APART else end
        if rows == _ROWS_IN_A_MARGIN:
            return from_the_edge[:end]
    return from_the_edge


def _possible_offsets(line: PrintedLine) -> Iterator[tuple[_Offset, str]]:
    for figure in _FIGURE.findall(line.words):
        yield from (((step, int(figure) - step * line.page), figure) for step in _PAGES_A_SHEET)


def _offsets(margins: Mapping[Sheet, list[PrintedLine]]) -> Counter[_Offset]:
    """A page number is a figure that keeps step with the pages."""
    found = {
        (offset, line.page) for lines in margins.values() for line in lines for offset, _ in _possible_offsets(line)
    }
    counts = Counter(offset for offset, _ in found)
    fewest = min(max(2, len(margins) // 20), len(margins))
    return Counter({offset: count for offset, count in counts.items() if count >= fewest})


def _without_page_number(line: PrintedLine, offsets: Counter[_Offset], body: Font) -> str:
    if line.size > body.size * _LARGER_THAN_BODY and not _ONLY_A_NUMBER.fullmatch(line.words):
        return squashed(line.words)  # each page may open with a heading such as "Mission 7"
    numbers = {figure for offset, figure in _possible_offsets(line) if offset in offsets}
    return squashed(_FIGURE.sub(lambda figure: "" if figure[0] in numbers else figure[0], line.words))


def _number_the_pages(sheets: list[Sheet], offsets: Counter[_Offset]) -> None:
    """A page without a printed number, such as a chapter's first, is counted from its neighbours."""

    def own_offset(sheet: Sheet) -> _Offset | None:
        own = {offset for line, _ in sheet.left_out for offset, _ in _possible_offsets(line) if offset in offsets}
        return min(own, key=lambda offset: (-offsets[offset], offset), default=None)

    printed = list(map(own_offset, sheets))
    current = next(filter(None, printed), None)
    for sheet, own in zip(sheets, printed, strict=True):
        current = own or current
        if current and (number := current[0] * sheet.index + current[1]) > 0:
            sheet.printed_number = number
        elif not current and sheet.label.isdecimal():
            sheet.printed_number = int(sheet.label)


def leave_out_contents(sheets: list[Sheet]) -> None:
    """Lines that end in a page number, after dots or after words that are a line of their own elsewhere."""
    titles = {squashed(line.words) for sheet in sheets for line in sheet.lines}
    unnumbered = {title.lstrip(digits) for title in titles}

    def is_listed(line: PrintedLine) -> bool:
        could_be = line.words[-1:].isdigit() and len(line.words) < _LONGEST_CONTENTS_LINE
        match = _CONTENTS_LINE.fullmatch(line.words) if could_be else None
        return bool(match and (match["leader"] or squashed(match["title"]) in titles))

    for sheet in sheets:
        listed = [index for index, line in enumerate(sheet.lines) if is_listed(line)]
        stretch = sheet.lines[listed[0] : listed[-1] + 1] if listed else []
        # A price list has dots too, but its names are not the book's headings.
        named = sum(squashed(line.words).strip(digits) in unnumbered for line in stretch)
        if len(listed) >= _FEWEST_IN_CONTENTS and len(listed) * 2 > len(stretch) and named * 3 > len(listed):
            above = sheet.lines[max(listed[0] - 2, 0) : listed[0]]
            titled = above if any(squashed(line.words).endswith("contents") for line in above) else []
            sheet.leave_out({line: CONTENTS for line in titled + stretch if is_listed(line) or is_bare(line.words)})


def number_by_contents(sheets: list[Sheet]) -> None:
    """If the pages' numbers are part of a picture, the contents list still gives them."""
    if any(sheet.printed_number for sheet in sheets):
        return
    listed = (line.words for sheet in sheets for line, why in sheet.left_out if why == CONTENTS)
    numbers = {squashed(words).rstrip(digits): _FIGURE.findall(words)[-1:] for words in listed}
    titles = {(squashed(line.words), sheet.index) for sheet in sheets for line in sheet.lines}
    steps = Counter(int(number) - index for title, index in sorted(titles) for number in numbers.get(title, ()))
    for step, count in steps.most_common(1):
        for sheet in sheets if count >= _FEWEST_IN_CONTENTS and count * 2 > steps.total() else ():
            sheet.printed_number = sheet.index + step if sheet.index + step > 0 else None

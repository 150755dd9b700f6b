"""Finds the page numbers and running heads in plain text that was copied from printed pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

from rulekb_ingest.evidence.english import is_bare, is_name

_PAGE_NUMBER = re.compile(r"(?:[Pp]age |[-–] ?)?(?P<number>[0-9]{1,4})(?: of \d+| ?[-–])?")
# Numbers closer together than this many lines are more likely results of a die.
_SHORTEST_PAGE = 15
# However short the pages, their numbers have two lines of text between them.
_SMALLEST_GAP = 3
_FEWEST_HEADS = 3
_LONGEST_HEAD = 100
_LABELS_A_PAGE = re.compile(r"\b[Pp]age \d+ (?:of|/) \d+|(?:^|[|·–—-] )Page \d+\b(?! [a-z])")
_FIGURE = re.compile(r"[0-9]{1,4}")


def page_numbers(lines: Sequence[str]) -> set[int]:
    """Lone numbers that count up by one, a page apart; or each under its text, down to the file's last line."""
    chain = _longest_count(lines)
    if len(chain) < 2:
        return set()
    gaps = sorted(below - above for above, below in pairwise(chain))
    are_a_page_apart = gaps[len(gaps) // 2] >= _SHORTEST_PAGE
    close_their_pages = chain[-1] == len(lines) - 1 and not any(is_name(lines[index - 1]) for index in chain)
    return set(chain) if are_a_page_apart or (close_their_pages and gaps[0] >= _SMALLEST_GAP) else set()


def running_heads(lines: Sequence[str], numbers: set[int]) -> set[int]:
    """Words with a page's number, and the names that stand beside most such numbers."""
    alike: dict[str, list[int]] = defaultdict(list)
    for index, line in enumerate(lines):
        if len(line) < _LONGEST_HEAD and index not in numbers and _FIGURE.search(line) and is_bare(line):
            alike[_FIGURE.sub("0", line)].append(index)
    heads = {index for own in alike.values() if _count_the_pages(own, lines) for index in own}
    return heads | _names_beside(heads | numbers, lines)


def _names_beside(breaks: set[int], lines: Sequence[str]) -> set[int]:
    beside = {index + step for index in breaks for step in (-1, 1) if 0 <= index + step < len(lines)} - breaks
    uses = Counter(lines[index] for index in beside)
    fewest = max(_FEWEST_HEADS, len(breaks) // 3)  # left and right pages may differ
    names = {index for index in beside if uses[lines[index]] >= fewest and is_name(lines[index])}
    return names if _interrupt_sentences(names, lines, breaks | names) else set()


def _count_the_pages(indexes: list[int], lines: Sequence[str]) -> bool:
    """Unlike "Mission 1" or "the map on page 12", they label a page, or sentences run on past them."""
    if len(indexes) < _FEWEST_HEADS or any(b - a < _SMALLEST_GAP for a, b in pairwise(indexes)):
        return False
    figures = zip(*(map(int, _FIGURE.findall(lines[index])) for index in indexes), strict=True)
    varying = [own for own in figures if len(set(own)) > 1]
    counts_up = len(varying) == 1 and all(0 < b - a <= 2 for a, b in pairwise(varying[0]))
    is_a_page_long = (indexes[-1] - indexes[0]) / (len(indexes) - 1) >= _SHORTEST_PAGE
    is_a_label = bool(_LABELS_A_PAGE.search(lines[indexes[0]]))
    return counts_up and is_a_page_long and (is_a_label or _interrupt_sentences(indexes, lines, set(indexes)))


def _interrupt_sentences(indexes: Collection[int], lines: Sequence[str], skipped: set[int]) -> bool:
    """Several do, as page breaks would."""
    return sum(_interrupts_a_sentence(at, lines, skipped) for at in indexes) >= max(2, len(indexes) // 5)


def _interrupts_a_sentence(index: int, lines: Sequence[str], skipped: set[int]) -> bool:
    above = next((lines[at] for at in range(index, -1, -1) if at not in skipped), ".")
    below = next((lines[at] for at in range(index, len(lines)) if at not in skipped), ".")
    return above[-1].islower() and below[0].islower()


def _longest_count(lines: Sequence[str]) -> list[int]:
    """The most lines that are lone numbers, each one more than the last."""
    best: dict[int, tuple[int, int]] = {}  # by number: the length of the longest count up to it, and its line
    line_before: dict[int, int] = {}
    for index, line in enumerate(lines):
        if match := _PAGE_NUMBER.fullmatch(line):
            number = int(match["number"])
            length, line_before[index] = best.get(number - 1, (0, -1))
            best[number] = max(best.get(number, (0, -1)), (length + 1, index))
    chain = []
    _, index = max(best.values(), default=(0, -1))
    while index >= 0:
        chain.append(index)
        index = line_before[index]
    return chain[::-1]

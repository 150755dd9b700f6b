"""Finds the page numbers and running heads in plain text that was copied from printed pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from rulekb_ingest.evidence.english import is_bare, is_name

_PAGE_NUMBER = re.compile(r"(?:[Pp]age |[-–] ?)?(?P<number>[0-9]{1,4})(?: of \d+| ?[-–])?")
# Numbers closer together than this many lines are more likely results of a die.
_SHORTEST_PAGE = 15
# However short the pages, their numbers have two lines of text between them.
_SMALLEST_GAP = 3
_FEWEST_HEADS = 3
_LONGEST_HEAD = 100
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
    """Words with a page's number, and the lines that stand beside most such numbers."""
    alike: dict[str, list[int]] = defaultdict(list)
    for index, line in enumerate(lines):
        if len(line) < _LONGEST_HEAD and index not in numbers and _FIGURE.search(line) and is_bare(line):
            alike[_FIGURE.sub("0", line)].append(index)
    heads = {index for own in alike.values() if _count_the_pages(own, lines) for index in own}
    breaks = heads | numbers
    beside = {index + step for index in breaks for step in (-1, 1) if 0 <= index + step < len(lines)} - breaks
    uses = Counter(lines[index] for index in beside)
    fewest = max(_FEWEST_HEADS, len(breaks) // 3)  # left and right pages may differ
    recurring = [index for index in sorted(beside) if uses[lines[index]] >= fewest and is_name(lines[index])]
    breaks.update(recurring)
    is_no_part = any(_interrupts_a_sentence(index, lines, breaks) for index in recurring)
    return heads.union(recurring if is_no_part else ())


def _count_the_pages(indexes: list[int], lines: Sequence[str]) -> bool:
    """Unlike "Mission 1" and "Mission 2", they say "page", or a sentence runs on past one."""
    if len(indexes) < _FEWEST_HEADS or any(b - a < _SMALLEST_GAP for a, b in pairwise(indexes)):
        return False
    figures = zip(*(map(int, _FIGURE.findall(lines[index])) for index in indexes), strict=True)
    varying = [own for own in figures if len(set(own)) > 1]
    counts_up = len(varying) == 1 and all(0 < b - a <= 2 for a, b in pairwise(varying[0]))
    is_a_page_long = (indexes[-1] - indexes[0]) / (len(indexes) - 1) >= _SHORTEST_PAGE
    says_so = "page" in lines[indexes[0]].casefold().split()
    return counts_up and is_a_page_long and (says_so or any(_interrupts_a_sentence(at, lines, {at}) for at in indexes))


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

"""Takes the numbers off headings, in a document whose paragraphs have none."""

import re
from collections import Counter
from itertools import pairwise

from rulekb_ingest.model.document import NUMBERING, Aside, Dropped

from .names import name_key
from .topics import Role, Topic

_NUMBER = re.compile(r"§? ?(?P<number>\d{1,3}(?:\.\d{1,3})+|\d{1,3}(?=[.)]))[.):]?\s+(?:[-–—] +)?(?=[^\W\d_])")
# Only in a whole book is "2 Movement" surely a chapter, and "A.1 Tables" part of an appendix.
_BOOKS_NUMBER = re.compile(
    r"(?:(?i:chapter|part|appendix) (?P<labelled>\w{1,5}):|[A-Z](?:\.\d{1,3})+\.?|(?P<bare>\d{1,2}|[A-Z]))\s+(?=\w)"
)
# Headings numbered like a die may be its results, and then the number is part of the rule.
_DIE_FACES = [[(face,) for face in range(1, sides + 1)] for sides in (3, 4, 6, 8, 10, 12, 20)]


def take_off_rule_numbers(root: Topic, dropped: list[Dropped]) -> None:
    """Numbers that count upwards over most rules give a place in the book, which changes with every edition."""
    printed = {own: found for own in root.descendants() if own.heading and (found := _NUMBER.match(own.heading.plain))}
    rules = [own for own in root.descendants() if own.role is Role.RULE]
    found_of = {rule: printed[rule] for rule in rules if rule in printed}
    numbers = [tuple(map(int, found["number"].split("."))) for found in found_of.values()]
    if len(numbers) < max(2, len(rules) / 2) or not _count_upwards(numbers) or numbers in _DIE_FACES:
        return
    for chapter in (own for own in printed if own.role is Role.CHAPTER):
        _take_off(printed[chapter], chapter, dropped)
    # "1.1 Range" and "2.1 Range" are told apart by their numbers alone.
    uses = Counter(map(_name_after, found_of.values()))
    for rule, found in found_of.items():
        rule.number = found["number"]
        if uses[_name_after(found)] > 1 or not rule.heading:
            continue
        rule.asides.append(Aside("book", rule.heading.standing_in(f"§ {rule.number}")))
        _take_off(found, rule, dropped)
        # A section that starts again at 1 is a step, and keeps its number.
        for section in (own for own in rule.by_itself().descendants() if own in printed):
            if printed[section]["number"].startswith(f"{rule.number.removesuffix('.0')}."):
                section.number = printed[section]["number"]
                _take_off(printed[section], section, dropped)


def _take_off(number: re.Match[str], topic: Topic, dropped: list[Dropped]) -> None:
    assert topic.heading
    dropped += Dropped.of(topic.heading.cut(0, number.end()), NUMBERING)
    topic.heading = topic.heading.cut(number.end())


def _name_after(number: re.Match[str]) -> str:
    return name_key(number.string[number.end() :])


def _count_upwards(numbers: list[tuple[int, ...]]) -> bool:
    """Unlike calibres, most are one more than the last, or start a new chapter."""
    steps = sum(_is_a_step(before, number) for before, number in pairwise(numbers))
    return steps * 2 > len(numbers) - 1


def _is_a_step(before: tuple[int, ...], number: tuple[int, ...]) -> bool:
    starts_a_count = number[-1] <= 1
    last_at_its_depth = before[: len(number)][-1]
    return starts_a_count or number == (*before[: len(number) - 1], last_at_its_depth + 1)


def take_off_chapter_numbers(root: Topic, dropped: list[Dropped]) -> None:
    """A bare figure or letter is a chapter's number if other headings are numbered under it, or those of the last."""
    titles = {topic: topic.heading.plain for topic in root.descendants() if topic.heading}
    parents = {found[1] for title in titles.values() if (found := re.match(r"(\w+)\.\d", title))}
    chapters = parents | {str(int(number) + 1) for number in parents if number.isdecimal()}
    for topic, title in titles.items():
        found = _BOOKS_NUMBER.match(title)
        if found and (not found["bare"] or (found["bare"] in chapters and title[found.end()].isupper())):
            _take_off(found, topic, dropped)

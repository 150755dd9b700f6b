"""A numbered book as a book: its contents, and the way from each rule to the next."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from rulekb.model.rule import Rule
from rulekb_ingest.evidence.numbers import is_under, number_key


@dataclass(eq=False)
class Chapter:
    rule: Rule
    parts: list["Chapter"] = field(default_factory=list)


class Books:
    """Each file with numbered rules is one."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        by_file: dict[tuple[str, str], list[Rule]] = defaultdict(list)
        for rule in sorted((rule for rule in rules if rule.numbers), key=lambda rule: rule.entry.place):
            by_file[rule.edition, rule.entry.place.file].append(rule)
        self.contents: dict[str, list[Chapter]] = defaultdict(list)  # by edition
        self.chapters: dict[Rule, Chapter] = {}
        self.above: dict[Rule, list[Rule]] = {}
        self.next = {a: b for book in by_file.values() for a, b in pairwise(book)}
        self.previous = {b: a for a, b in self.next.items()}
        for book in by_file.values():
            self._add(book)

    def _add(self, book: list[Rule]) -> None:
        path: list[Rule] = []
        for rule in book:
            key = number_key(rule.numbers[0])
            path = [above for above in path if above.number and is_under(key, number_key(above.number))]
            self.chapters[rule], self.above[rule] = Chapter(rule), list(path)
            (self.chapters[path[-1]].parts if path else self.contents[rule.edition]).append(self.chapters[rule])
            path.append(rule)

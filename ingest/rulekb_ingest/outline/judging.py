"""The one pass that says of each heading whether it is a chapter, a rule or a section."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from statistics import median_low

from rulekb_ingest.model.document import Dropped

from .names import name_key
from .numbered_headings import take_off_chapter_numbers, take_off_rule_numbers
from .topics import Role, Topic

# A heading that comes this often in its chapter, such as "Actions", is a part of many rules.
_STOCK_USES = 3
# No rule has this many parts with names of their own.
_HEADINGS_OF_A_CHAPTER = 8
# In a file that is not known to be a whole book, it takes this many to show that it is one.
_HEADINGS_OF_A_BOOK = 60
# Rules may have up to this many times as many differently named sub-sections as there are rules.
_SECTIONS_PER_RULE = 3
_VALUE = re.compile(r"(?::| [-–—]) ?[+-]?\d+$")


def judge(root: Topic, level: int | None, is_users_level: bool, is_whole_book: bool, dropped: list[Dropped]) -> bool:
    """Gives each heading its role, unless its number did. True if it is a whole book, with rules at any depth."""
    root = replace(root, children=[top for top in root.children if top.role is Role.SECTION])
    rule_level, book = level or _rule_level(root), None
    if not level and (is_whole_book or _swallows_a_chapter(root, rule_level)):
        take_off_chapter_numbers(root, dropped)
        book = _Book(root)
    has_rules = False

    def is_chapter(topic: Topic) -> bool:
        if book:
            return topic in book.chapters
        if topic.level >= rule_level:
            return not level and topic.level == rule_level and topic.lists_rules
        return bool(topic.children) or topic.is_title or (topic.is_collection and not has_rules)

    def only_introduces(chapter: Topic) -> bool:
        is_no_rule = is_users_level or chapter.is_title or chapter.is_collection or not chapter.is_playable
        return not book and chapter.level != rule_level and is_no_rule

    def visit(topic: Topic) -> None:
        nonlocal has_rules
        if topic.is_about_the_book and not topic.is_title:
            topic.role = Role.ABOUT_THE_BOOK
            return
        heads_rules = is_chapter(topic)
        rules = [child for child in topic.children if heads_rules and not (book and book.is_part(child))]
        for rule in rules:
            rule.role = Role.RULE
        own = topic.by_itself()
        if book and own.is_about_the_book:
            topic.role = Role.ABOUT_THE_BOOK
        elif (own.has_text or (own.has_only_a_picture and not heads_rules)) and not (
            heads_rules and only_introduces(topic)
        ):
            topic.role, has_rules = Role.RULE, True
        else:
            topic.role = Role.CHAPTER
        for rule in rules:
            visit(rule)

    for top in root.children:
        top.is_title = len(root.children) == 1 and bool(top.children)
        visit(top)
    take_off_rule_numbers(root, dropped)
    return bool(book)


def _rule_level(root: Topic) -> int:
    """The highest level that has a fair share of the differently named headings with text of their own."""
    names: dict[int, set[str]] = defaultdict(set)
    topics = root.descendants()
    for topic in topics:
        if topic.body and not _is_over_the_rules(topic, root):
            names[topic.level].add(str(topic.heading).casefold())
    most = max(map(len, names.values()), default=0)
    self_described = {topic.level for topic in topics if topic.children and topic.is_self_described}
    fair = [level for level, seen in names.items() if len(seen) * _SECTIONS_PER_RULE >= most or level in self_described]
    return min(fair, default=1)


def _is_over_the_rules(topic: Topic, root: Topic) -> bool:
    is_lone_title = topic.level == 1 and len(root.children) == 1 and not topic.is_self_described
    return bool(topic.children) and (is_lone_title or topic.is_collection)


def _swallows_a_chapter(root: Topic, level: int) -> bool:
    """Cut at one level, some rule would hold what are clearly many."""
    rules = (topic for topic in root.descendants() if topic.level >= level and not topic.lists_rules)
    return any(len({str(own.heading) for own in rule.descendants()}) >= _HEADINGS_OF_A_BOOK for rule in rules)


class _Book:
    """In a whole book, rules stand at any depth. A heading is judged in its own chapter, and beside its like."""

    def __init__(self, root: Topic) -> None:
        self.chapters: set[Topic] = set()
        self._stock: set[Topic] = set()
        title = root.children[0] if len(root.children) == 1 else root
        self.chapters.add(title)
        self._find_stock([(own, top) for top in title.children for own in top.children])
        for top in title.children:
            self._find_stock(list(_with_parents(top)))
        self._lift_closing_parts(title)
        self._find_chapters(title)

    def is_part(self, topic: Topic) -> bool:
        return topic.is_column or (topic in self._stock and not self._holds_rules(topic))

    def _find_stock(self, headings: list[tuple[Topic, Topic]]) -> None:
        keys = {topic: _stock_name(topic, parent) for topic, parent in headings}
        uses = Counter(keys.values())
        # Where most headings recur, the chapter is printed more than once.
        fewest = _STOCK_USES * median_low(uses.values() or [1]) if len(uses) > _HEADINGS_OF_A_CHAPTER else _STOCK_USES
        self._stock.update(topic for topic, key in keys.items() if uses[key] >= fewest)

    def _lift_closing_parts(self, title: Topic) -> None:
        """A usual part that only ever ends the last of several rules is of the heading over them, with its like."""
        parents = dict(_with_parents(title))
        uses: dict[str, list[Topic]] = defaultdict(list)
        for topic in (own for own in parents if own in self._stock):
            uses[_stock_name(topic, parents[topic])].append(topic)

        def owner(part: Topic) -> Topic | None:
            rule = parents[part]
            over = parents.get(rule)
            if not over or len(over.children) < 2 or over.children[-1] is not rule:
                return None
            while over and not any(own in self._stock and own.level == part.level for own in over.children):
                over = parents.get(over)
            return over

        for moves in [{part: owner(part) for part in parts} for parts in uses.values()]:
            for part, over in moves.items():
                if over and all(moves.values()) and len(set(moves.values())) >= _STOCK_USES:
                    parents[part].children.remove(part)
                    over.children.insert(sum(own in self._stock for own in over.children), part)

    def _find_chapters(self, parent: Topic) -> None:
        alike: dict[int, list[Topic]] = defaultdict(list)
        for child in parent.children:
            alike[child.level].append(child)
        for topics in alike.values():
            are_chapters = any(map(self._holds_rules, topics))
            for topic in (topic for topic in topics if are_chapters or not topic.own_passages()):
                self.chapters.add(topic)
                self._find_chapters(topic)

    def _holds_rules(self, topic: Topic) -> bool:
        """It has many headings under it, or one that has a rule's usual parts."""
        named = [own for own in topic.descendants() if own not in self._stock and not own.is_column]
        has_parts = any(sum(part in self._stock for part in own.children) > 1 for own in named)
        return len(named) >= _HEADINGS_OF_A_CHAPTER or has_parts or topic.lists_rules


def _with_parents(parent: Topic) -> Iterator[tuple[Topic, Topic]]:
    for child in parent.children:
        yield child, parent
        yield from _with_parents(child)


def _stock_name(topic: Topic, parent: Topic) -> str:
    """The same for "Bard's Feature" and "Druid's Features", and for "Evasion: 10" and "Evasion: 12"."""
    name = _VALUE.sub("", str(topic.heading)).casefold()
    return name_key(re.sub(rf"^{re.escape(str(parent.heading).casefold())}['’]s? ", "", name))

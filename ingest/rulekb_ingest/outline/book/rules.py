"""The outline of a numbered book: a named heading is a rule, and the numbered paragraphs under it are its clauses."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest

from rulekb_ingest.evidence.english import is_bare
from rulekb_ingest.evidence.numbers import Key, is_in_hundreds, is_under
from rulekb_ingest.evidence.play import reads_as_a_rule
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.blocks import Block, Clause, Paragraph, passages
from rulekb_ingest.model.document import CONTENTS, INTRODUCTION, NUMBERING, PREFACE, Dropped, Heading, Part, as_block
from rulekb_ingest.model.text import Text, restyled
from rulekb_ingest.outline.glossary import as_glossary
from rulekb_ingest.outline.topics import Role, Topic, outline
from rulekb_ingest.text.labels import run_in_name

from .book_lines import BookLine, book_lines, parts_of
from .misplaced import mended
from .sequence import Numbered, find_numbering

_WORDS_OF_A_FULL_LINE = 7
_BACK_MATTER = re.compile(
    r"(?P<credits>credits|acknowledge?ments|legal)|(?P<index>index)|(?:appendix\b.*|.*\bglossary\b.*|definitions|terms)",
    re.IGNORECASE,
)


def numbered_outline(parts: list[Part], dropped: list[Dropped], vocabulary: Vocabulary) -> Topic | None:
    """None if these are no numbered book. The headings of its front matter have no role yet."""
    page_numbers: list[Dropped] = []
    lines = mended(book_lines(parts), page_numbers)
    numbering = find_numbering(lines)
    if not numbering:
        return None
    dropped += page_numbers + Dropped.of_all((lines[index].text for index in numbering.contents), CONTENTS)

    def between(start: int, end: int) -> list[BookLine]:
        return [lines[index] for index in range(start, end) if index not in numbering.contents]

    numbered = numbering.numbered
    after_last = range(numbered[-1].index + 1, len(lines))
    end = next((index for index in after_last if _ends_the_book(lines[index], lines[numbered[0].index])), len(lines))
    front, lead = _without_last_headings(between(0, numbered[0].index), most=int(not numbered[0].is_title))
    has_contents = min(numbering.contents, default=len(lines)) < numbered[0].index
    book = _Outliner(_front_matter(list(parts_of(front)), has_contents, dropped, vocabulary), lead, dropped)
    for found, following in zip_longest(numbered, numbered[1:]):
        assert found
        book.add(found, lines[found.index], between(found.index + 1, following.index if following else end), following)
    book.add_back_matter(list(parts_of(between(end, len(lines)))))
    return book.root


def _front_matter(parts: list[Part], has_contents: bool, dropped: list[Dropped], vocabulary: Vocabulary) -> Topic:
    """The title, and all that stands before a contents list, only introduce the book."""
    headings = [index for index, part in enumerate(parts) if isinstance(part, Heading) and index]
    start = headings[0] if headings and not has_contents else len(parts)
    dropped += Dropped.introduction(None, _blocks(parts[:start]), reason=PREFACE if has_contents else INTRODUCTION)
    return outline(parts[start:], vocabulary)


def _ends_the_book(line: BookLine, first: BookLine) -> bool:
    """Back matter; or a heading as high as the first numbered one."""
    if isinstance(line.part, Heading) and isinstance(first.part, Heading) and line.part.level <= first.part.level:
        return bool(line.text)
    return _heads_back_matter(line.text)


def _heads_back_matter(text: Text) -> bool:
    return is_bare(text.plain) and bool(_BACK_MATTER.fullmatch(text.plain))


def _without_last_headings(lines: list[BookLine], most: int) -> tuple[list[BookLine], list[Text]]:
    """Headings without a number that stand right above a numbered line are about what follows."""
    end = len(lines)
    while end and len(lines) - end < most and lines[end - 1].is_heading and lines[end - 1].text:
        end -= 1
    return lines[:end], [line.text for line in lines[end:]]


class _Outliner:
    def __init__(self, root: Topic, lead: list[Text], dropped: list[Dropped]) -> None:
        self.root, self.dropped, self._vocabulary = root, dropped, root.vocabulary
        self._lead = lead  # the unnumbered headings above the next line
        self._open: dict[Topic, Key] = {}  # the latest rule, and those that it stands under

    def add(self, found: Numbered, line: BookLine, below: list[BookLine], following: Numbered | None) -> None:
        self.dropped += Dropped.of(line.text.cut(0, found.length), NUMBERING)
        words = line.text.cut(found.length).strip()
        below, next_lead = _without_last_headings(below, most=len(below) if following else 0)
        if words and _names_a_rule(found, below, following):
            self._close_up_to(found.key)
            parted_from_heading = [replace(first, gap=None) for first in below[:1]]
            self._start(words, found.key, found.number).body += _blocks(parts_of(parted_from_heading + below[1:]))
        else:
            first = replace(line, text=words, whole=None, gap=None, mark=None, is_first=False)
            self._owner(found, line, words).body.append(Clause(found.number, tuple(_blocks(parts_of([first, *below])))))
        self._lead = next_lead

    def _close_up_to(self, key: Key) -> None:
        while self._open and not ((latest := next(reversed(self._open.values()))) and is_under(key, latest)):
            self._open.popitem()

    def _under(self, over: Topic, heading: Text, role: Role, body: Iterable[Part] = ()) -> Topic:
        over.children.append(Topic(over.level + 1, heading, self._vocabulary, body=list(_blocks(body)), role=role))
        return over.children[-1]

    def _start(self, heading: Text, key: Key = (), number: str | None = None) -> Topic:
        over = next(reversed(self._open), self.root)
        for lead in self._lead:
            over = self._under(over, lead, Role.CHAPTER)
        rule = self._under(over, heading, Role.RULE)
        rule.number, self._open[rule] = number, key
        return rule

    def _owner(self, found: Numbered, line: BookLine, words: Text) -> Topic:
        """The nearest named heading whose number it is under; failing that, the last heading of any kind."""
        latest = next(reversed(self._open), None)
        if self._lead:
            self._close_up_to(found.key)
            return self._start(self._lead.pop())
        if latest and not latest.number and self._open[latest] in ((), found.key[:1]):
            return latest
        if parents := [rule for rule, key in self._open.items() if key and is_under(found.key, key)]:
            self._close_up_to(found.key)
            return parents[-1]
        if latest and latest.number and is_in_hundreds(found.key):
            return latest
        self._open.clear()
        if named := words and run_in_name(words, self._vocabulary):
            return self._start(named[0], found.key)
        top = re.findall(r"\d+|[A-Z]", found.number)[0]
        return self._start(line.text.standing_in(f"Section {top}"), found.key[:1])

    def add_back_matter(self, parts: list[Part]) -> None:
        """A glossary gives a rule for each term."""
        chapter = self.root
        for heading, body in _under_headings(parts):
            matter = _BACK_MATTER.fullmatch(heading.plain)
            if (title := heading if matter else chapter.heading) and self._holds_no_rule(title, heading, body):
                chapter = self._under(self.root, heading, Role.CHAPTER) if matter else chapter
                self.dropped += Dropped.of_all((heading, *passages(map(as_block, body))), "credits")
            elif matter or not body:
                terms = _under_headings([Heading(1, heading), *as_glossary(body, self.dropped, self._vocabulary)])
                chapter = self._under(self.root, heading, Role.RULE if terms[0][1] else Role.CHAPTER, terms[0][1])
                for term, text in terms[1:]:
                    self._under(chapter, term, Role.RULE if text else Role.CHAPTER, text)
            else:
                self._under(chapter, heading, Role.RULE, body)

    def _holds_no_rule(self, chapter: Text, heading: Text, body: list[Part]) -> bool:
        """Credits and an index hold none, but a summary of the rules may be printed after them."""
        matter = _BACK_MATTER.fullmatch(chapter.plain)
        if not matter or not (matter["credits"] or matter["index"]):
            return False
        if heading is chapter:
            return True
        texts = [text.plain for text in passages(map(as_block, body))]
        if matter["index"]:
            return not any(text.endswith(".") for text in texts)
        return not any(reads_as_a_rule(text, self._vocabulary) for text in texts)


def _names_a_rule(found: Numbered, below: list[BookLine], following: Numbered | None) -> bool:
    """It is a title, its sentence does not go on in the next line, and something stands under it."""
    is_a_full_line = below and below[0].gap == " " and len(found.words.split()) >= _WORDS_OF_A_FULL_LINE
    goes_on = below and below[0].gap and (below[0].text.plain[:1].islower() or is_a_full_line)
    if not found.is_title or goes_on:
        return False
    heads_numbers = following is not None and is_under(following.key, found.key)
    # In a book that only counts, 101 may head 102.
    heads_the_next = following is not None and is_in_hundreds(found.key) and len(found.key) == 1
    return found.is_heading or heads_numbers or heads_the_next or bool(below)


def _under_headings(parts: list[Part]) -> list[tuple[Text, list[Part]]]:
    """The first part is a heading, or a line that acts as one."""
    found: list[tuple[Text, list[Part]]] = []
    for part in parts:
        text = part.text if isinstance(part, Heading | Paragraph) else None
        if text and (isinstance(part, Heading) or _heads_back_matter(text)):
            found.append((text, []))
        elif found:
            found[-1][1].append(part)
        elif first := next(passages([as_block(part)]), None):
            found.append((first, [part]))
    return found


def _blocks(parts: Iterable[Part]) -> Iterator[Block]:
    for part in parts:
        if isinstance(part, Block):
            yield part
        elif part.text:
            yield Paragraph(restyled(part.text, frozenset({"bold"})) if isinstance(part, Heading) else part.text)

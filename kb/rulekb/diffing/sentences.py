"""A rule as the sentences that a diff aligns."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import pairwise

from rulekb.language.words import Word, item_mark, sentences, words
from rulekb_ingest.model.blocks import Block, ListBlock, Paragraph, Table
from rulekb_ingest.model.entry import Entry

_CLAUSE_END = re.compile(r"(?<=;) |(?<=\w{2} [-–—]) (?=[a-z])|(?<=\) [-–—]) (?=[a-z])")
# Text without full stops is cut by length, so that no step takes the square of it.
_LONGEST = 1500
# A shorter clause stays with the one before it.
_FEWEST_WORDS = 4
_STRETCH = re.compile(rf"\S.{{0,{_LONGEST}}}(?= |$)|\S{{1,{_LONGEST}}}")
_EXAMPLE = re.compile(r"\b(?:for (?:example|instance)|e\.g\.)", re.IGNORECASE)
_WORKED_PARAGRAPH = re.compile(
    r"^(?:worked )?examples?\b|\bthis example\b|\bexample (?:given|above|below)|as shown\.", re.I
)


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    text: str
    words: list[Word]
    section: int
    is_heading: bool = False
    starts_paragraph: bool = False
    examples: tuple[tuple[int, int], ...] = ()  # the ranges that only illustrate
    columns: tuple[str, ...] = ()  # for a table's row, the header above it

    @property
    def key(self) -> str:
        return " ".join([word for word, _, _ in self.words])

    def split(self, joiners: Container[str], except_at: Container[int] = ()) -> list[range]:
        """The stretches of words between these ones."""
        joints = [i for i, (word, _, _) in enumerate(self.words) if word in joiners and i not in except_at]
        return [range(start + 1, end) for start, end in pairwise([-1, *joints, len(self.words)])]

    def __add__(self, other: "Sentence") -> "Sentence":
        text, shift = f"{self.text} {other.text}", len(self.text) + 1
        examples = self.examples + tuple((start + shift, end + shift) for start, end in other.examples)
        return Sentence(text, words(text), self.section, self.is_heading, self.starts_paragraph, examples)


def sentences_of(entry: Entry, with_flavour: bool) -> list[Sentence]:
    lead = [Paragraph(text) for text in (with_flavour and entry.flavour, entry.summary) if text]
    found = list(_from_blocks((*lead, *entry.body), 0))
    for number, section in enumerate(entry.sections, 1):
        found.append(Sentence(str(section.heading), words(str(section.heading)), number, True, True))
        worked = bool(_WORKED_PARAGRAPH.match(str(section.heading)))
        found += _from_blocks(section.body, number, worked)
    return found


def _from_blocks(
    blocks: tuple[Block, ...], section: int, all_worked: bool = False, depth: int = 0, mark: str = ""
) -> Iterator[Sentence]:
    announced = False
    for block in blocks:
        if isinstance(block, ListBlock):
            for index, item in enumerate(block.items):
                yield from _from_blocks(
                    item, section, all_worked or announced, depth + 1, item_mark(block, index, depth)
                )
            announced = False
            continue
        whole = list(sentences([block]))
        whole[:1], mark = [mark + first for first in whole[:1]], ""
        is_prose = isinstance(block, Paragraph)
        worked = all_worked or announced or any(_WORKED_PARAGRAPH.search(sentence) for sentence in whole)
        announced = worked and len(whole) == 1 and whole[0].endswith(":")
        illustrating = False
        header = tuple(map(str, block.rows[0])) if isinstance(block, Table) and block.has_header and block.rows else ()
        for position, sentence in enumerate(whole):
            # An example goes on for as long as its sentences are hypothetical.
            illustrating = bool(_EXAMPLE.match(sentence)) or (illustrating and " would " in sentence)
            for index, clause in enumerate(_clauses(sentence) if is_prose or len(sentence) > _LONGEST else [sentence]):
                examples = ((0, len(clause)),) if worked or illustrating else _examples(clause)
                first = not index and (not position or not is_prose)
                yield Sentence(clause, words(clause), section, False, first, examples, header if position else ())


def _clauses(sentence: str) -> list[str]:
    """Editions often join with a dash or a semicolon what another ends with a full stop."""
    clauses: list[str] = []
    for clause in _CLAUSE_END.split(sentence):
        if clauses and (clauses[-1].count("(") > clauses[-1].count(")") or len(clause.split(" ")) < _FEWEST_WORDS):
            clauses[-1] += f" {clause}"
        else:
            clauses.append(clause)
    return [piece for clause in clauses for piece in ([clause] if len(clause) < _LONGEST else _STRETCH.findall(clause))]


def _examples(clause: str) -> tuple[tuple[int, int], ...]:
    ranges = []
    for match in _EXAMPLE.finditer(clause):
        depth, end = 0, len(clause)
        for bracket in re.finditer("[()]", clause[match.end() :]):
            depth += 1 if bracket[0] == "(" else -1
            if depth < 0:
                end = match.end() + bracket.start()
                break
        ranges.append((match.start(), end))
    return tuple(ranges)

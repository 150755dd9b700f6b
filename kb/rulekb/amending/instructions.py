"""An erratum's words as steps. The verbs and nouns are the vocabulary's, and the grammar is English."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

from rulekb_ingest.evidence.amending import PAGES, REMARK, VERB, WORDING, is_instruction
from rulekb_ingest.evidence.quotations import quotations
from rulekb_ingest.evidence.vocabulary import Vocabulary, VocabularyPattern
from rulekb_ingest.model.blocks import Block, Paragraph, plain_text
from rulekb_ingest.model.text import Text

from .quotations import unquoted

Unit = Literal["sentence", "paragraph", "bullet", "part", "passage"]
Side = Literal["start", "end", "before", "after"]

UNCLEAR_END = "it is not clear where its new wording ends"
UNSURE_OF_ITS_RULE = "it is not certain that it means this rule"


class DoubtError(Exception):
    """Why an erratum is shown and not applied."""


class Spot(NamedTuple):
    """One step of the way to a passage: by its count, by its name, or by words that it has."""

    unit: Unit
    position: int | None = None  # from 0, or back from -1
    length: int = 1
    words: str = ""
    is_owner: bool = False  # as in "the Captain's Wargear"


@dataclass(frozen=True)
class Step:
    action: Literal["replace", "add", "delete"]
    place: tuple[Spot, ...] = ()  # outermost first; empty for the whole rule
    old: str = ""  # the quoted words that go, or that the new ones stand beside
    new: tuple[Block, ...] = ()
    side: Side = "end"
    noun: str = ""  # what the instruction calls the words: "sentence", "special rule"
    every: bool = False
    may_run_on: bool = False  # its wording has several paragraphs and no quotation marks, so the last may be a remark


def _pattern(template: str) -> VocabularyPattern:
    return VocabularyPattern(template.replace("QUOTE", r"⟦\d+⟧"), re.IGNORECASE | re.DOTALL)


_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()
_COUNTS = {"two": 2, "three": 3, "four": 4}
_FROM_THE_END = {"last": -1, "final": -1, "penultimate": -2, "second to last": -2, "second-to-last": -2}
_ORDINAL = rf"(?:{'|'.join(_FROM_THE_END)}|{'|'.join(_ORDINALS)}|\d+(?:st|nd|rd|th))"
_UNIT = r"(?:(?P<sentence>@sentences)|(?P<paragraph>@paragraphs)|(?P<bullet>@bullets))"
_WITHIN = r"(?: (?:of|in|under|from|for|within) (?P<outer>.+))?"
_COUNTED = _pattern(
    rf"(?:the |its )?(?:(?P<first>{_ORDINAL})(?: and (?P<second>{_ORDINAL})| (?P<count>{'|'.join(_COUNTS)}))? "
    rf"|this )?{_UNIT}"
    r"(?: (?P<number>\d+)|(?: (?:that |which )?(?:begin|start|contain|read|say|end)\w*(?: with)?)? (?P<quote>QUOTE))?"
    + _WITHIN
)
_ITSELF = r"(?:@rules|@bearers|@equipment|@sorts|entry|section|clause|text|wording|description|profile|card)"
_WHOLE = _pattern(rf"(?:(?:this|the|its)(?: whole| entire)? )?{_ITSELF}(?: text)?|(?-i:this [A-Z][\w -]*)|it")
_NAMED = _pattern(
    rf"(?:(?:this [\w -]+|the {_ITSELF})['’]s |(?:the )?(?P<owner>[\w -]+)['’]s (?=\S)|the |its |their )?(?P<name>.+?)"
    r"(?: (?:@stats|@rules|@sentences|@paragraphs|@bullets|section|entry|list|column))?"
    r"(?: (?:of|in|for) (?P<outer>this .+|the @rules))?"
)

_FIGURE = r"(?:[\d+–−-]|D\d)\S*"
_NEXT_STAT = rf"(?:[A-Z]\w* ){{1,2}}to {_FIGURE}"
_CLAUSE_END = _pattern(
    rf"(?:[.;,] (?:and |then |and then |also,? )?| and (?:then )?)(?={VERB})"
    rf"|(?:,|,? and) (?=its |(?-i:{_NEXT_STAT}))|(?<=⟧)(?:,|,? and) (?=QUOTE to )|\. "
)
_EDGES = re.compile(r"^[ .,’”]+|(?:[ .,’]|(?<!\d)”)+$")  # but no inches
_GOES_ON = _pattern(rf"its |⟦|(?!{VERB})(?-i:{_NEXT_STAT})")
_LEAD = _pattern(
    rf"(?P<side>in|on|under|from|at|after|before) (?P<place>.+?),? (?P<rest>{VERB}.*)|in (?P<where>.+?), (?P<what>.+)"
)
# What a quotation may be called. Beside any other words it may be a landmark: "everything after ‘dusk’".
_NOUN = (
    r"(?:(?!(?:to|from|in|of|on|up|for|if|and|after|before|until)\b)[\w-]+ ){0,2}?"
    rf"(?:{_ITSELF}|@cites|@stats|@sentences|@paragraphs|@bullets"
    r"|(?:word|phrase|term|note|example|name|number|figure|line|keyword|trait|(?:sub-?)?type|option|weapon)s?)"
)
_WORDS = (
    r"(?:(?P<every>all|both|every|each)(?: (?:instance|occurrence|mention|use|reference)s? (?:of|to))? )?(?:the )?"
    rf"(?:(?P<called>{_NOUN}) )?(?P<old>QUOTE)(?: (?P<noun>{_NOUN}))??"
)
_BECOMES = r"(?:to read|to say|so that it reads|to|with|by|as)"
_THE_FOLLOWING = r"(?:(?:the following|as follows|follows|this|two|three)(?: \w+)?)?"
_NEW = rf"(?:,? (?:the )?(?P<new>QUOTE)(?: {_NOUN}| instead)??| (?P<figure>{_FIGURE}(?: @costs)?)| ?{_THE_FOLLOWING})"
_IN = r"(?: (?:in|of|from|under|throughout) (?P<%s>.+?))?"
_REPLACE_WORDS = _pattern(
    rf"@replacing:one {_WORDS}{_IN % 'place'} {_BECOMES}{_NEW}{_IN % 'later'}(?P<throughout> throughout)?"
)
_REPLACE = _pattern(rf"@replacing:one(?: (?P<place>.+?))??(?: from (?P<old>\S+))? {_BECOMES}{_NEW}")
_REPLACE_FIGURE = _pattern(rf"@replacing:one (?P<old>\d+[\"”+%]) {_BECOMES}{_NEW}")
_WORDS_READ = _pattern(rf"{_WORDS}{_IN % 'place'} @reads:one{_NEW}")
_READS = _pattern(rf"(?:(?P<place>.+?) )??@reads:one{_NEW}")
_ADD = _pattern(
    rf"@adding:one(?: (?:the following|an?|the)(?: new)?)?(?: (?P<called>{_NOUN}))??"
    rf"(?: (?P<new>QUOTE)(?: (?P<noun>{_NOUN}))??)?"
    r"(?: (?:(?:to|at) the (?P<edge>end|beginning|start)(?: of)?|(?P<side>after|below|before|above)|to|in|under)"
    r"(?: (?P<place>.+?))?)?"
    r"(?: (?P<later>QUOTE))??"
)
_DELETE_WORDS = _pattern(rf"@deleting:one {_WORDS}(?P<more>(?:(?:,|,? and) QUOTE)+(?: {_NOUN})??)?{_IN % 'place'}")
_DELETE = _pattern(r"@deleting:one (?P<place>.+?)(?: entirely| from the game)?")
_PASSIVE_DELETE = _pattern(r"(?P<what>.+?) (?:is|are|has been|have been|should be) @removed:one(?P<rest> from .+)?")
_PASSIVE_ADD = _pattern(r"(?P<what>.+?) (?:is|are|has been|have been|should be) @adding:one(?P<rest> .+)?")
_GAINS = _pattern(r"(?P<place>.+?) @gains:one (?:this|a new|the following) (?P<noun>[\w ]+)")
_SIDES: dict[str, Side] = {
    "beginning": "start",
    "start": "start",
    "after": "after",
    "below": "after",
    "before": "before",
    "above": "before",
}
# What a table's maker types where a wording would stand.
_NO_WORDING = _pattern(r"[(\[<].*[)\]>]|(?:none|same|no change|unchanged|see (?:above|below|\w+ \d+))\.?")
_IS_GONE = _pattern(r"\W*(?:@deleting|@removed)\W*")
_AWAITS_WORDS = _pattern(rf".*\b(?:{_BECOMES}|following(?: [\w ]{{1,15}})?|follows|@reads:one)|@adding:one")


def steps_of(body: Sequence[Block], vocabulary: Vocabulary) -> list[Step]:
    """Raises `DoubtError` unless every instruction is understood. Other paragraphs are remarks."""
    steps: list[Step] = []
    old = ""
    for line, below in _instructions(body, vocabulary):
        if label := WORDING(vocabulary).match(line.plain):
            new = _wording([*filter(_has_words, [Paragraph(line.cut(label.end()))]), *below])
            if label["old"]:
                old = " ".join(own.text.plain for own in new if isinstance(own, Paragraph))
            else:
                steps.append(replace(_reworded(old, new, vocabulary), may_run_on=_is_open(new, below)))
                old = ""
        else:
            steps += map(partial(_surely_whole, below), _Line(line, below, vocabulary).steps())
    if old:
        raise DoubtError("it gives an old wording and no new one")
    return _joined(steps)


def _surely_whole(below: Sequence[Block], step: Step) -> Step:
    """Without quotation marks, a paragraph more than was asked for may be a remark."""
    unit, length = (step.place[-1].unit, step.place[-1].length) if step.place else (None, 1)
    is_counted = step.action == "replace" and unit in ("sentence", "paragraph", "bullet")
    is_one = step.old or step.noun.lower() in ("sentence", "paragraph")
    is_open = _is_open(step.new, below, length)
    if is_open and (is_counted or is_one):
        raise DoubtError(UNCLEAR_END)
    return replace(step, may_run_on=is_open)


def _is_open(new: Sequence[Block], below: Sequence[Block], expected: int = 1) -> bool:
    return sum(isinstance(own, Paragraph) for own in new) > expected and new[-1] in below


def _reworded(old: str, new: tuple[Block, ...], vocabulary: Vocabulary) -> Step:
    words = plain_text(new)
    if old and _IS_GONE(vocabulary).fullmatch(words):
        return Step("delete", old=old)
    is_a_code = old != old.upper() and not re.search(r"[a-z\d]", words)  # "N/A"
    if is_a_code or (_NO_WORDING(vocabulary).fullmatch(words) and not _NO_WORDING(vocabulary).fullmatch(old)):
        raise DoubtError(f'"{words}" may be a remark, and no wording')
    return Step("replace", () if old else (Spot("passage"),), old, new)


def _joined(steps: Sequence[Step]) -> list[Step]:
    """After a deletion, a step without a place is about what was deleted: "Delete ‘a’ and replace it with ‘b’"."""
    found: list[Step] = []
    for step in steps:
        is_placeless = not step.old and step.place in ((), (Spot("passage"),))
        if is_placeless and found and found[-1].action == "delete" and step.action == "replace":
            found[-1] = replace(found[-1], action="replace", new=step.new)
        elif is_placeless and found and found[-1].action == "delete" and step.action == "add" and not step.noun:
            raise DoubtError("it is not clear where its new wording goes")
        else:
            found.append(step)
    if found[1:] and any(not (own.place or own.old or own.action == "add") for own in found):
        raise DoubtError("it is not clear whether it means the whole rule")
    return found


def _instructions(body: Sequence[Block], vocabulary: Vocabulary) -> Iterator[tuple[Text, list[Block]]]:
    """Each with the blocks below it. The first of those after a colon is a wording, however it reads."""
    line, below = None, list[Block]()
    is_remark = False
    for block in body:
        words = block.text.plain if isinstance(block, Paragraph) else ""
        is_awaited = line is not None and line.plain.endswith(":") and not below
        is_quoted = bool(below) and unquoted(below) is None
        if isinstance(block, Paragraph) and not is_awaited and not is_quoted and is_instruction(words, vocabulary):
            yield from [(line, below)] if line else ()
            line, below, is_remark = block.text, [], False
        elif not (is_remark := is_remark or bool(REMARK(vocabulary).match(words))):
            below.append(block)
    yield from [(line, below)] if line else ()


def _has_words(paragraph: Paragraph) -> bool:
    return bool(paragraph.text.plain.strip())


def _wording(blocks: Sequence[Block]) -> tuple[Block, ...]:
    if not (found := unquoted(blocks)):
        raise DoubtError(UNCLEAR_END if blocks else "its new wording is missing")
    return found


def place_named(words: str, vocabulary: Vocabulary) -> list[Spot]:
    """Of a piece of a heading: "Effects", or "second paragraph"."""
    is_counted = _COUNTED(vocabulary).fullmatch(words)
    return _Line(Text(), [], vocabulary).place(words) if is_counted else [Spot("part", words=words)]


class _Line:
    """One paragraph of instructions. Each quotation is a placeholder while it is parsed."""

    def __init__(self, line: Text, below: list[Block], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        spans = quotations(line.plain)
        colons = (own for own in re.finditer(r":(?!\d)", line.plain) if not any(a <= own.start() < b for a, b in spans))
        colon = next(colons, None)
        end = colon.start() if colon else len(line.plain)
        self._quotes = [line.cut(a + 1, b - 1) for a, b in spans if b <= end]
        self._skeleton = line.plain[:end]
        for number, (a, b) in reversed(list(enumerate(spans[: len(self._quotes)]))):
            closes_the_sentence = line.plain[b - 2] == "." and re.match(r" [A-Z]", line.plain[b:end])
            self._skeleton = f"{self._skeleton[:a]}⟦{number}⟧{'.' * bool(closes_the_sentence)}{self._skeleton[b:]}"
        self._below = [*filter(_has_words, [Paragraph(line.cut(colon.end()).strip())] if colon else ()), *below]
        self._is_announced = bool(colon)
        self._line = line

    def steps(self) -> list[Step]:
        words = " ".join(PAGES.sub("", re.sub(r"(?<=[.⟧]) \([^()⟦]*\)\.?$", "", self._skeleton)).split())
        clauses = [own for clause in _CLAUSE_END(self._vocabulary).split(words) if (own := _EDGES.sub("", clause))]
        steps: list[Step] = []
        lead = ""
        for position, clause in enumerate(clauses):
            if re.match(r"(?i)(?:in|on|under|from|at|after|before)\b[^,]*$", clause) and clauses[position + 1 :]:
                lead = clause  # "In the last sentence", up to the verb
                continue
            goes_on = _GOES_ON(self._vocabulary).match(clause)
            if steps and goes_on and not _WORDS_READ(self._vocabulary).fullmatch(clause):
                clause = f"{self._vocabulary.replacing[0]} {clause}"
            steps += self._clause(f"{lead}, {clause}" if " " in lead else clause, is_last=position == len(clauses) - 1)
        return steps

    def _clause(self, clause: str, is_last: bool) -> list[Step]:
        vocabulary, outer = self._vocabulary, list[Spot]()
        if lead := _LEAD(vocabulary).fullmatch(clause):
            clause, place = lead["rest"] or lead["what"], lead["place"] or lead["where"]
            if (lead["side"] or "in").lower() in ("at", "after", "before"):
                clause = f"{clause} {lead['side']} {place}"
            else:
                outer = self.place(place)
        if passive := _PASSIVE_DELETE(vocabulary).fullmatch(clause):
            clause = f"{vocabulary.deleting[0]} {passive['what']}{passive['rest'] or ''}"
        elif passive := _PASSIVE_ADD(vocabulary).fullmatch(clause):
            clause = f"{vocabulary.adding[0]} {passive['what']}{passive['rest'] or ''}"
        elif gaining := _GAINS(vocabulary).fullmatch(clause):
            clause = f"{vocabulary.adding[0]} the following {gaining['noun']} to the end of {gaining['place']}"
        return [replace(step, place=(*outer, *step.place)) for step in self._parsed(clause, is_last)]

    def _parsed(self, clause: str, is_last: bool) -> list[Step]:
        def fitting(*patterns: VocabularyPattern) -> dict[str, str] | None:
            found = next(filter(None, (pattern(self._vocabulary).fullmatch(clause) for pattern in patterns)), None)
            return found.groupdict("") if found else None

        if said := fitting(_REPLACE_FIGURE):
            return [Step("replace", (), said["old"], self._new(said, is_last))]
        if (said := fitting(_REPLACE_WORDS, _WORDS_READ)) and not self._names_a_passage(said):
            step = self._of_words("replace", said)
            every = step.every or bool(said.get("throughout"))
            return [replace(step, new=self._new(said, is_last), every=every)]
        if said := fitting(_REPLACE, _READS):
            place = self.place(said["place"]) if said["place"] else [Spot("passage")]
            old = self._quoted(said.get("old", ""))
            return [Step("replace", tuple(place), old, self._new(said, is_last))]
        if (said := fitting(_DELETE_WORDS)) and not self._names_a_passage(said):
            noun = said["noun"] or said["more"].rpartition("⟧")[2].strip()
            each = re.findall(r"⟦\d+⟧", said["old"] + said["more"])
            return [self._of_words("delete", {**said, "old": own, "noun": noun}) for own in each]
        if said := fitting(_DELETE):
            return [Step("delete", tuple(self.place(said["place"])))]
        if said := fitting(_ADD):
            side = _SIDES.get((said["edge"] or said["side"]).lower(), "end")
            beside = said["side"] and re.fullmatch(r"(?:the (?:words?|phrase) )?(⟦\d+⟧)(?: in (.+))?", said["place"])
            old, where = (self._quoted(beside[1]), beside[2] or "") if beside else ("", said["place"])
            new = self._new({"new": said["new"] or said["later"]}, is_last)
            return [Step("add", tuple(self.place(where)), old, new, side, said["noun"] or said["called"])]
        raise DoubtError("its instruction is not understood")

    def _names_a_passage(self, said: dict[str, str]) -> bool:
        """As in "the ‘Effects’ section"."""
        return said["noun"].lower() == "section"

    def _of_words(self, action: Literal["replace", "delete"], said: dict[str, str]) -> Step:
        place = tuple(self.place(said["place"] or said.get("later", "")))
        return Step(
            action, place, self._quoted(said["old"]), noun=said["noun"] or said["called"], every=bool(said["every"])
        )

    def _quoted(self, words: str) -> str:
        return re.sub(r"⟦(\d+)⟧", lambda number: self._quotes[int(number[1])].plain, words).strip()

    def _new(self, said: dict[str, str], is_last: bool) -> tuple[Block, ...]:
        if said["new"]:
            return (Paragraph(self._quotes[int(said["new"][1:-1])].strip()),)
        if said.get("figure"):
            start = self._line.plain.rindex(said["figure"])
            return (Paragraph(self._line.cut(start, start + len(said["figure"]))),)
        is_awaited = self._is_announced or _AWAITS_WORDS(self._vocabulary).fullmatch(self._skeleton.strip(" ."))
        return _wording(self._below if is_last and is_awaited else ())

    def place(self, words: str) -> list[Spot]:
        vocabulary = self._vocabulary
        if not words or _WHOLE(vocabulary).fullmatch(words):
            return []
        if counted := _COUNTED(vocabulary).fullmatch(words):
            return [*self.place(counted["outer"] or ""), self._counted(counted)]
        named = _NAMED(vocabulary).fullmatch(words)
        assert named
        owner = [Spot("part", words=named["owner"], is_owner=True)] if named["owner"] else []
        return [*self.place(named["outer"] or ""), *owner, Spot("part", words=self._quoted(named["name"]))]

    def _counted(self, said: re.Match[str]) -> Spot:
        unit: Unit = "sentence" if said["sentence"] else "paragraph" if said["paragraph"] else "bullet"
        if said["quote"]:
            return Spot(unit, words=self._quoted(said["quote"]))
        if not said["first"]:
            return Spot(unit, int(said["number"]) - 1 if said["number"] else None)
        first, length = _position(said["first"]), _COUNTS.get((said["count"] or "").lower(), 1)
        if said["second"] and _position(said["second"]) != first + 1:
            raise DoubtError("it names two passages that are apart")
        return Spot(unit, first - (length - 1) * (first < 0), length + bool(said["second"]))


def _position(ordinal: str) -> int:
    word = ordinal.lower()
    return _FROM_THE_END.get(word) or (_ORDINALS.index(word) if word in _ORDINALS else int(word[:-2]) - 1)

"""Finds the phrases that cite a rule, such as "the Brace special rule" or "Brace(4+)", whether or not it exists."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from rulekb_ingest.evidence.english import FUNCTION_WORDS, is_title_case
from rulekb_ingest.evidence.sentences import starts_sentence
from rulekb_ingest.evidence.vocabulary import Vocabulary, VocabularyPattern, any_of
from rulekb_ingest.model.blocks import Block, ListBlock, Paragraph, passages
from rulekb_ingest.model.text import Text

from .lexicon import Lexicon

CAPITAL = "[A-ZÀ-ÖØ-ÞΑ-ΩА-ЯЁĀ-Ž]"

_CAPITALISED = rf"{CAPITAL}[\w'’-]*(?<!['’-])"
_JOINER = r"(?: (?:of|the|to|in|from|through|for|on|at|by|a|&))*"
_PHRASE = rf"(?<![\w-])(?<!\w['’]){_CAPITALISED}(?:{_JOINER}[ /]{_CAPITALISED}){{0,7}}!?"
_PHRASE_AT_END = re.compile(rf"{_PHRASE}(?: [+-]\d+)?$")
_VALUE_AT_END = re.compile(r" ?\(([^()]{1,40})\)$| (\d+\+\+?|[dD]?\d+[\"”]?)$")
# A word inside may start with an apostrophe: 'Get 'Em'.
_QUOTED_AT_END = re.compile(r"[‘'\"“\[](?! )((?:[^‘’'\"“”\[\]]|(?<=\w )['’](?=\w)){2,40})[’'\"”\]]$")
_SEPARATOR_AT_END = re.compile(r"(?:,? (?P<word>and/or|and|or|nor)|,) $")
_ANCHOR_AT_END = re.compile(r"\b(?:the|both|either|with|without|has|have|gains?|loses?|grants?) $", re.IGNORECASE)
_POSSESSED = re.compile(r"\b(?:with|without|has|have|gains?|loses?|grants?) (?:the )?$")
_OWNER_AT_END = re.compile(r"\b(?:its|their|his|her|your) $")
_PHRASE_AT_START = re.compile(_PHRASE)
_AFTER_LISTED = re.compile(r"(?P<bracket>(?: ?\((?P<value>[^()]{1,40})\))?)(?P<joiner>,? (?:and|or) |, )?")
# Only rules take a variable or a target number. Prose would put a space before any other bracket.
_WITH_VALUE = re.compile(r"(?<=[\w!])(?: ?\((X\+?|\d+\+\+?)\)|\(([+-]?\d*[dD]?\d+[\"”]?)\))")
_TITLE_FOLLOWS = re.compile(rf" {CAPITAL}[a-z]+ {CAPITAL}[a-z]")
_OWN_NOUN = VocabularyPattern(r"[ -](?:@classes|@rules)$", re.IGNORECASE)
_LOOK_BACK = 130
_MOST_WORDS_IN_LOWER_CASE = 3  # more are a rule's gist, and not its name
_OPENING_QUOTES = "‘'\"“["
_LONGEST_SEPARATOR = len(", and/or ") + 1
_MOST_NESTED = 3  # citations that one may stand inside


@dataclass(frozen=True, slots=True)
class Citation:
    start: int
    end: int  # after the value, if there is one
    name: str
    value: str | None
    certain: bool = True  # the phrase names a rule even if none is known by that name
    likely: bool = False  # it does if another edition has the name, or this one has nearly that name
    is_guess: bool = False  # only another edition's name says so


def find_citations(text: str, vocabulary: Vocabulary, known: Lexicon) -> list[Citation]:
    """`known` only helps to tell where a name starts."""
    found: dict[int, Citation] = {}
    for match in _cite_pattern(vocabulary).finditer(text):
        for citation in (*_cited_list(text, match, known, vocabulary), *_cited_after(text, match, known)):
            found.setdefault(citation.end, citation)
    for match in _WITH_VALUE.finditer(text) if "(" in text else ():
        if name := _name_before(text, match.start(), known):
            # "The First Strike (X) Secondary Objective" says that it is no rule.
            is_another_thing = bool(_TITLE_FOLLOWS.match(text, match.end()))
            citation = Citation(name[0], match.end(), name[1], match[1] or match[2], certain=not is_another_thing)
            found.setdefault(match.end(), citation)
    ordered = sorted(found.values(), key=lambda citation: (citation.start, -citation.end))
    return [citation for index, citation in enumerate(ordered) if not _overlaps_an_earlier(ordered, index)]


def _overlaps_an_earlier(ordered: list[Citation], index: int) -> bool:
    return any(ordered[index].start < earlier.end for earlier in ordered[max(index - _MOST_NESTED, 0) : index])


def announced_items(blocks: tuple[Block, ...], vocabulary: Vocabulary, known: Lexicon) -> dict[Text, list[Citation]]:
    """The bullets under "...has the following special rules:" that are nothing but a name."""
    found: dict[Text, list[Citation]] = {}
    for lead, block in pairwise(blocks):
        if not isinstance(block, ListBlock) or not isinstance(lead, Paragraph):
            continue
        cite = _cite_pattern(vocabulary).fullmatch(lead.text.plain.rpartition("following")[2].removesuffix(":"))
        bullets = {text: _listed(text.plain, 0, known)[0] for text in passages([block])} if cite else {}
        items = {text: item for text, item in bullets.items() if item and not text.plain[item.end :].strip(".")}
        certain = bool(cite and _lists_only_rules(cite, items.values(), known))
        for text, item in items.items():
            found[text] = [replace(item, certain=certain)]
    return found


@cache
def _cite_pattern(vocabulary: Vocabulary) -> re.Pattern[str]:
    cites = sorted(vocabulary.cites, key=len, reverse=True)
    forms = "|".join(re.escape(cite.removesuffix("y")).replace(r"\ ", " +") for cite in cites)
    look_alike = any_of(vocabulary.look_alikes)
    return re.compile(rf"(?: +|^)(?!{look_alike}\b)(?P<cite>{forms})(?:y|(?P<plural>s|ies))?\b", re.IGNORECASE)


def _cited_list(text: str, cite: re.Match[str], known: Lexicon, vocabulary: Vocabulary) -> Iterator[Citation]:
    """Walks back from the citing word over "the A, B (4+) or C"."""
    items: list[Citation] = []
    end = cite.start()
    # One word may stand between a name's bracket and the citing word: "Ambush(X) mission special rules".
    if between := re.search(r"(?<=\)) [a-z]+$", text[max(end - 20, 0) : end]):
        end -= len(between[0])
    joined_by: list[str | None] = []
    while item := _item_before(text, end, known):
        items.insert(0, item)
        is_quoted = text[item.start - 1] in _OPENING_QUOTES
        separator = _SEPARATOR_AT_END.search(text, max(item.start - _LONGEST_SEPARATOR, 0), item.start - is_quoted)
        if not separator or (len(items) == 1 and not separator["word"]):
            break
        joined_by.insert(0, separator["word"])
        end = separator.start()
    if not items:
        return
    may_be_one_name = len(items) == 2 and joined_by[-1:] == ["and"] and not cite["plural"]
    if may_be_one_name and not any(item.name in known for item in items):
        first, last = items
        if first.value is None and f"{first.name} {last.name}".count(" ") < 3:
            items = [Citation(first.start, last.end, text[first.start : last.start] + last.name, last.value)]
    lead = text[max(items[0].start - 12, 0) : items[0].start].rstrip(_OPENING_QUOTES)
    # "The Movement rules" are a chapter. One rule is cited in the singular.
    anchored = bool(_ANCHOR_AT_END.search(lead)) and (len(items) > 1 or not cite["plural"])
    # So may "the Movement and Shooting rules" be two chapters.
    are_rules = _POSSESSED.search(lead) or any(item.name in known for item in items)
    chapters = cite[0].strip().lower() == "rules" and not are_rules
    likely = anchored or bool(not cite["plural"] and _OWNER_AT_END.search(lead))
    for item in _after_other_things(items, known, vocabulary):
        capitalised = item.name[0].isupper()
        if capitalised or item.certain or anchored:
            certain = item.certain or (anchored and capitalised and not chapters)
            yield replace(item, certain=certain, likely=likely and capitalised)


def _after_other_things(items: list[Citation], known: Lexicon, vocabulary: Vocabulary) -> list[Citation]:
    """In "the Officer Sub-type and Keen special rule", what has a noun of its own is not cited, nor what it follows."""
    has_noun = [bool(_OWN_NOUN(vocabulary).search(item.name)) and item.name not in known for item in items[:-1]]
    last = max((index for index, found in enumerate(has_noun) if found), default=-1)
    return items[last + 1 :]


def _cited_after(text: str, cite: re.Match[str], known: Lexicon) -> list[Citation]:
    """Reads on from the citing word: "the special rule A", "the following abilities: A and B", "Abilities: A, B"."""
    is_list = text.startswith(": ", cite.end()) and (not cite.start() or text.endswith("following", 0, cite.start()))
    if not is_list and (cite["plural"] or not text.endswith("the", 0, cite.start())):
        return []
    items: list[Citation] = []
    position: int | None = cite.end() + 1 + is_list
    while position is not None:
        item, position = _listed(text, position, known)
        items += filter(None, [item])
        if not is_list:
            return items
    # A sentence may follow the colon too.
    if not items or text[items[-1].end :][:1].strip(".;\n"):
        return []
    certain = _lists_only_rules(cite, items, known)
    return [replace(item, certain=certain) for item in items]


def _listed(text: str, start: int, known: Lexicon) -> tuple[Citation | None, int | None]:
    """The name that starts here, and where the next in its list would start. A known name may hold "and"."""
    phrase = _PHRASE_AT_START.match(text, start)
    if not phrase or phrase[0] == "None":
        return None, None
    end = max([phrase.end(), *known.ends(text, start)])
    rest = _AFTER_LISTED.match(text, end)
    assert rest
    item = Citation(start, rest.end("bracket"), text[start:end], rest["value"], certain=False, likely=True)
    return item, rest.end() if rest["joiner"] else None


def _lists_only_rules(cite: re.Match[str], items: Iterable[Citation], known: Lexicon) -> bool:
    """After "special rules", and beside a known one. "Conditions" and "abilities" list much else."""
    return " " in cite["cite"] and any(item.name in known for item in items)


def _item_before(text: str, end: int, known: Lexicon) -> Citation | None:
    floor = max(end - _LOOK_BACK, 0)
    if not text[max(end - 1, 0) : end].isalpha() and (start := known.start_before(text, end)) is not None:
        return Citation(start, end, text[start:end], None, certain=False)  # the name has a number: "Ward +1"
    if quoted := _QUOTED_AT_END.search(text, floor, end):
        inner = _VALUE_AT_END.search(quoted[1])
        name = quoted[1][: inner.start()] if inner else quoted[1]
        if re.match(r"[^\W\d_]", name):
            certain = _is_a_quoted_name(name, text[end : end + _LOOK_BACK], text.endswith("the ", 0, quoted.start()))
            return Citation(quoted.start(1), quoted.end(1), name, inner and (inner[1] or inner[2]), certain)
    value = _VALUE_AT_END.search(text, floor, end)
    if name_at := _name_before(text, value.start() if value else end, known):
        certain = bool(value and _WITH_VALUE.match(text, value.start()))
        return Citation(name_at[0], end, name_at[1], value and (value[1] or value[2]), certain)
    return None


def _is_a_quoted_name(words: str, after: str, follows_the: bool) -> bool:
    """Unlike the game's own words, in: the "when encountered" ability."""
    if words[0].isupper():
        return is_title_case(words) or words.partition(" ")[0].casefold() not in FUNCTION_WORDS
    is_short = len(words.split()) <= _MOST_WORDS_IN_LOWER_CASE
    return is_short and follows_the and "rule" in "".join(after.split()[:2]).casefold()


def _name_before(text: str, end: int, known: Lexicon) -> tuple[int, str] | None:
    phrase = _PHRASE_AT_END.search(text, max(end - _LOOK_BACK, 0), end)
    start = _trimmed_start(text, phrase) if phrase else None
    known_start = known.start_before(text, end)
    # "Cold Fury" is not Fury, but "the Strength of the Fury special rule" is.
    if known_start is not None and (start is None or known_start <= start or _only_leads_up(text, start, known_start)):
        start = known_start
    if start is None or text[start:end].casefold() in FUNCTION_WORDS or text[start:end].endswith(("'s", "’s")):
        return None
    return (start, text[start:end]) if end - start > 1 else None


def _only_leads_up(text: str, start: int, name: int) -> bool:
    """The words before a known name are not part of a longer one, as they are in "the Immune to Fear special rule"."""
    is_one_word = text.count(" ", start, name) == 1
    if text.endswith(" the ", start, name) or (is_one_word and text.endswith(("'s ", "’s "), start, name)):
        return True
    if is_one_word and starts_sentence(text, start) and _POSSESSED.search(text[start:name].lower()):
        return True  # "Gain Shrouded (5+)"
    return not text.endswith("the ", 0, start) and bool(re.search(r" (?!of )[a-z]+ $", text[start:name]))


def _trimmed_start(text: str, phrase: re.Match[str]) -> int:
    """Leaves out what comes before the name: a sentence's first word, or a noun and its article."""
    start = phrase.start()
    after_the = text.endswith(("the ", "The ", "‘", "“", ", ", " and ", " or "), 0, start)
    articles = list(re.finditer(r"(?<! of) (?:the|a) ", phrase[0]))
    if articles and (not after_the or re.search(r" (?:in|from|on|to|for|by|at) the ", phrase[0])):
        return start + articles[-1].end()
    first, _, rest = phrase[0].partition(" ")
    opens_sentence = starts_sentence(text, start)
    if rest and (first.casefold() in FUNCTION_WORDS and (opens_sentence or not after_the)):
        capital = re.search(CAPITAL, rest)
        return phrase.end() - len(rest) + (capital.start() if capital else 0)
    return start

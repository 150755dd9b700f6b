"""Judges whether a known name, standing in prose without a citing word, means the rule."""

import re
from collections.abc import Iterator

from rulekb.language.citations import CAPITAL, FUNCTION_WORDS
from rulekb.language.lexicon import Lexicon
from rulekb.language.names import fold
from rulekb.language.nouns import described_nouns
from rulekb_ingest.evidence.sentences import starts_sentence
from rulekb_ingest.evidence.vocabulary import Worded
from rulekb_ingest.model.text import Text

from .usage import Usage, italic_names

_CAPITAL_START = re.compile(rf"(?<![\w'’]){CAPITAL}|(?<=\W['’]){CAPITAL}")
_WORD_AFTER = re.compile(r" ([\w-]+)")
_NOUN_AFTER_LIST = re.compile(rf"(?:(?:,|,? and|,? or)(?: {CAPITAL}[\w-]*){{1,3}}){{1,5}} ([a-z]+)")
_WORD_BEFORE = re.compile(r"([\w'’-]+) $")
_TITLE_GOES_ON = re.compile(rf" of (?:the )?{CAPITAL}|-\w")
_TITLE_CAME_BEFORE = re.compile(rf"(?:{CAPITAL}\w+ (?:of|of the|to) |(?<![Nn]on)-)$")
_OWNED = re.compile(rf"{CAPITAL}\w+['’]s $")
_AS_VERB = re.compile(r"(?:\b(?:can|cannot|can['’]t|may|must|not|never|will|immediately|(?<!immune )to|[Tt]o)) $")
_AS_POSSESSION = re.compile(
    r"\b(?:with|without|has|have|having|gains?|grants?|confers?|loses?|see|as|causes?) \[?$", re.I
)
_IMMUNE_TO = re.compile(r"\bimmune to ")
_LOWER_CASE_TEST = Worded(r"\b[a-z]+(?= @tests\b)")


def find_mentions(passage: Text, names: Lexicon, usage: Usage) -> Iterator[tuple[int, int]]:
    """The ranges that mean a rule. They may overlap; earlier ones are surer."""
    text = passage.plain
    yield from italic_names(passage, names)
    covered = 0
    for capital in _CAPITAL_START.finditer(text):
        start = capital.start()
        if start >= covered and (ends := names.ends(text, start)):
            covered = ends[0]
            if _means_the_rule(text, start, ends[0], names, usage) and not _is_a_title(passage, start, ends[0]):
                yield start, ends[0]
    for phrase in _IMMUNE_TO.finditer(text):
        for end in names.ends(text, phrase.end())[:1]:
            if not re.match(r" (?!and\b|or\b)\w", text[end : end + 5]):
                yield phrase.end(), end
    if any(test in text for test in usage.vocabulary.tests):
        for word in _LOWER_CASE_TEST(usage.vocabulary).finditer(text):
            yield from ((word.start(), end) for end in names.ends(text, word.start())[:1] if end > word.end())


def _is_a_title(passage: Text, start: int, end: int) -> bool:
    """Inside a bold run-in heading, or an italic subtitle that says more than the name."""
    run = passage.run_at(start)[0]
    if run is not passage.runs[0] or not run.styles:
        return False
    if "bold" in run.styles:
        return len(passage.runs) > 1 and (end < len(run.text.rstrip()) or start > 0 or "italic" in run.styles)
    return "italic" in run.styles and len(passage.runs) == 1 and not run.text.endswith(".")


def _means_the_rule(text: str, start: int, end: int, names: Lexicon, usage: Usage) -> bool:
    words, before = text[start:end], text[max(start - 40, 0) : start]
    spelling = names.spelling(words)
    opens = starts_sentence(text, start)
    if len(spelling) <= 2 and spelling.isascii():
        return False  # an abbreviation: linking each would bury the text
    if _follows_a_capital(text, start, names) or (opens and text[end : end + 1] == ":"):
        return False
    following = _WORD_AFTER.match(text, end)
    noun = _NOUN_AFTER_LIST.match(text, end) or following
    describes = bool(noun and fold(noun[1]) in described_nouns(usage.vocabulary))
    if not spelling.isalpha():
        # A sentence's first capital proves nothing: "One shot is enough".
        return not opens or describes or not words[1:].islower() or spelling[1:].islower() or " " not in words
    if spelling.endswith("s") and not words.casefold().endswith("s"):
        return False  # the rule for Wounds is not meant by "to Wound"
    if _TITLE_GOES_ON.match(text, end) or _TITLE_CAME_BEFORE.search(before):
        return False
    if following and following[1][0].isupper() and not describes and not names.ends(text, end + 1):
        return False
    if _AS_VERB.search(before) and not describes:
        return False
    if usage.cites_in_italics(words):
        return words == text or _listed_with_its_kind(text, start, end, names, usage)
    if not describes and (
        usage.lists_other_things(text) or (words == text and words.isupper()) or _OWNED.search(before)
    ):
        return False
    if describes or words == text or _AS_POSSESSION.search(before):
        return True
    return not usage.is_ever_lower_case(words) if opens else not usage.is_ordinary(words)


def _listed_with_its_kind(text: str, start: int, end: int, names: Lexicon, usage: Usage) -> bool:
    """Beside another name from the same file: "Detect Magic, Light"."""
    previous = names.start_before(text, start - 2) if text.endswith(", ", 0, start) else None
    following = names.ends(text, end + 2)[:1] if text.startswith(", ", end) else []
    neighbours = [text[end + 2 : last] for last in following] + (
        [] if previous is None else [text[previous : start - 2]]
    )
    return any(usage.share_a_file(text[start:end], other) for other in neighbours)


def _follows_a_capital(text: str, start: int, names: Lexicon) -> bool:
    """The name is the end of a longer one: "Warp Charge"."""
    word = _WORD_BEFORE.search(text, max(start - 30, 0), start)
    if not word or not word[1][0].isupper() or word[1].endswith(("'s", "’s")):
        return False
    if word[1].casefold() in FUNCTION_WORDS or (starts_sentence(text, word.start()) and word[1].endswith("ing")):
        return False
    return names.start_before(text, start - 1) is None

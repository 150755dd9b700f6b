"""What a nameless entry's own text says about whose text it is."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from rulekb.language.citations import Citation, find_citations
from rulekb.language.lexicon import Lexicon
from rulekb.language.names import fold
from rulekb_ingest.evidence.play import speaks_of_itself
from rulekb_ingest.evidence.sentences import first_sentence, sentence_before
from rulekb_ingest.evidence.vocabulary import Vocabulary, VocabularyPattern

from .draft import Draft

_ARTICLE = r"(?:(?:this|the|a|any) (?:\w+ )?(?:variant|version) of )?(?:the )?[‘'\"“]?$"
_HAVING = r"(?:with|using|(?:that|which) ha(?:s|ve))\b ?"
# "The Brace special rule lets...", "A hero with the...", "Heroes with the...", "...by a model with the...".
# Any noun will do as the clause's subject. Further in, it must be one that the vocabulary knows.
_BEARER = VocabularyPattern(
    rf"(?:^|^(?:(?:an?|any|each) \w+|\w+s) {_HAVING}|^if an? \w+ has |\b@bearers(?: made)? {_HAVING}){_ARTICLE}",
    re.IGNORECASE,
)
# "...with the Brace special rule in this army": the name only picks out the models that this rule acts on.
_NARROWED = VocabularyPattern(r" (?:@cites|\w+) (?:in|and|that|which|from|taken|within|\w+ed by)\b", re.IGNORECASE)
# "...also has the Brace special rule": it is given, denied or compared, so it is another rule.
_ANOTHER = re.compile(
    r"\b(?:also|gain\w*|grant\w*|confer\w*|given|los(?:es?|ing)|without|not|cannot|never|no|ignor\w+|immune|against"
    r"|such as|see|as if|as though|treated|count(?:s|ed)?|considered|unless|except\w*|same|instead|as per|both|either"
    r"|including|takes?|suffers?)\b",
    re.IGNORECASE,
)
# "...an enemy model with", or "...a Cavalry model with".
_SOMEONE_ELSE = VocabularyPattern(r"\b(?i:(?<!and )(?<!or )other|another|@sides:one|all)\b| (?!(?i:@bearers))[A-Z]")
# Only a rule's own text explains its variable, or shows how it is written.
_DEFINES = VocabularyPattern(
    rf"(?:\bvalue of (?:the )?X (?:\w+ed to|in|on|for) |\b[Tt]his @rules:one is (?:\w+ )?@written_as ){_ARTICLE}"
)
_WORKED_EXAMPLE = re.compile(r"^(?:for example|example)\b.{0,60}$", re.IGNORECASE)
_HAS_A_VARIABLE = VocabularyPattern(r"\b@variables:one\b", re.IGNORECASE)
# "...cannot be targeted by this weapon": the sentence is about something other than the cited rule's bearer.
_THIS_THING = VocabularyPattern(r"\b(?:by|against|from|with|on|of|near) (?:this|these) @bearers", re.IGNORECASE)
# Two names that are fewer characters apart than this have only a comma, "and" or "or" between them.
_LIST_GAP = 7


@dataclass
class Claim:
    """One name that an entry might have, with the evidence from its text."""

    draft: Draft
    name: str
    has_variable: bool = False
    as_bearer: int = 0
    as_bystander: int = 0  # its bearer is "an enemy model" or the like, which proves little either way
    as_another: int = 0
    leads: bool = False  # it is the subject of the entry's first sentence
    is_defined: bool = False  # the entry explains this rule's variable
    says_this_rule: bool = False  # the entry also speaks of "this special rule", which may be some other one
    entry_has_variable: bool = False

    @property
    def is_sure(self) -> bool:
        return (self.leads or self.is_defined) and self.as_bearer > self.as_another

    @property
    def strength(self) -> tuple[int, int]:
        return self.is_sure * (self.leads + self.is_defined), self.as_bearer - self.as_another


@dataclass(frozen=True)
class _Mention:
    """One citation, with the words that lead up to it."""

    text: str
    citation: Citation
    neighbours: list[Citation]
    vocabulary: Vocabulary

    @cached_property
    def sentence(self) -> str:
        return sentence_before(self.text, self.citation.start).lstrip('"“')

    @property
    def clause(self) -> str:
        return self.sentence.rpartition(", ")[2]

    @property
    def has_fixed_value(self) -> bool:
        return self.citation.value not in (None, "X")

    @property
    def in_example(self) -> bool:
        under_label = self.text.endswith(f"xample:\n{self.sentence}", 0, self.citation.start)
        return under_label or bool(_WORKED_EXAMPLE.match(self.sentence))

    @property
    def defines_the_rule(self) -> bool:
        return " count" not in self.sentence and bool(_DEFINES(self.vocabulary).search(self.sentence))

    @property
    def is_of_another_rule(self) -> bool:
        """It is listed, given, denied, compared, or has a value of its own."""
        start, end = self.citation.start, self.citation.end
        in_a_list = any(
            0 < start - other.end < _LIST_GAP or 0 < other.start - end < _LIST_GAP for other in self.neighbours
        )
        stands_alone = not self.sentence and self.text[end : end + 1] in ("", "\n", ":")
        is_handled = bool(_ANOTHER.search(self.clause)) or speaks_of_itself(self.clause, self.vocabulary)
        return in_a_list or stands_alone or is_handled or (self.has_fixed_value and not self.in_example)

    @property
    def is_sample_or_limit(self) -> bool:
        return self.has_fixed_value or self.clause.endswith((" use the ", " using the "))

    @property
    def names_a_bearer(self) -> bool:
        only_follows_a_comma = self.sentence != self.clause and self.clause.lower() in ("", "the ")
        return not only_follows_a_comma and bool(_BEARER(self.vocabulary).search(self.clause))

    @property
    def is_of_a_bystander(self) -> bool:
        is_narrowed = _NARROWED(self.vocabulary).match(self.text, self.citation.end)
        return bool(is_narrowed or _SOMEONE_ELSE(self.vocabulary).search(self.clause))


def claims_of(draft: Draft, vocabulary: Vocabulary, known: Lexicon) -> list[Claim]:
    text = "\n".join(passage.plain for passage in draft.entry.rule_passages())
    citations = [c for c in find_citations(text, vocabulary, known) if c.certain and c.name[0].isupper()]
    blank = Claim(
        draft,
        "",
        says_this_rule=speaks_of_itself(text, vocabulary),
        entry_has_variable=bool(_HAS_A_VARIABLE(vocabulary).search(text)),
    )
    claims: dict[str, Claim] = {}
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for index, citation in enumerate(citations):
        key = fold(citation.name)
        claim = claims.setdefault(key, replace(blank))
        spellings[key][citation.name] += 1
        claim.name = spellings[key].most_common(1)[0][0]
        claim.has_variable |= citation.value == "X"
        mention = _Mention(text, citation, citations[max(index - 1, 0) : index + 2], vocabulary)
        is_main = key == fold(citations[0].name)
        _weigh(claim, mention, is_main, leads=index == 0 and _is_subject_of_opening(citation, text, vocabulary))
    return list(claims.values())


def _is_subject_of_opening(citation: Citation, text: str, vocabulary: Vocabulary) -> bool:
    opening = first_sentence(text)
    is_about_something_else = speaks_of_itself(opening, vocabulary) or _THIS_THING(vocabulary).search(opening)
    return citation.end <= len(opening) and not is_about_something_else


def _weigh(claim: Claim, mention: _Mention, is_main: bool, leads: bool) -> None:
    """Adds what one mention says about whose text this is. The main name is the first that the entry cites."""
    if is_main and not claim.as_another and mention.defines_the_rule:
        claim.is_defined = True
        claim.as_bearer += 1
    elif mention.is_of_another_rule:
        # Once it is known whose text this is, a sample value or a limit on using the rule changes nothing.
        claim.as_another += not (claim.as_bearer and mention.is_sample_or_limit)
    elif mention.names_a_bearer and mention.is_of_a_bystander:
        claim.as_bystander += 1
    elif mention.names_a_bearer:
        claim.as_bearer += 1
        claim.leads |= leads
        claim.is_defined |= mention.in_example and mention.has_fixed_value and claim.entry_has_variable

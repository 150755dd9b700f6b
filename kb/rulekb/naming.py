"""Names entries that lost their heading, from what their own text says. A wrong name is worse than none."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby

from rulekb_ingest.order import longest_sorted
from rulekb_ingest.prose import speaks_of_itself

from .draft import Draft
from .linking.citations import Citation, find_citations
from .linking.lexicon import Lexicon
from .names import Name, fold, sort_key

_ARTICLE = r"(?:(?:this|the|a|any) (?:\w+ )?(?:variant|version) of )?(?:the )?[‘'\"“]?$"
# "A model with the Brace special rule may...", or "The Brace special rule lets...".
_BEARER = re.compile(
    r"(?:^|\b(?:models?|units?|weapons?|attacks?|vehicles?|creatures?|characters?|wounds?)(?: made)? "
    rf"(?:with|using|(?:that|which) ha(?:s|ve))\b ?|^if an? \w+ has ){_ARTICLE}",
    re.IGNORECASE,
)
# "...with the Brace special rule in this army": the name only picks out the models that this rule acts on.
_NARROWED = re.compile(r"(?: special)? \w+ (?:in|and|that|which|from|taken|within|\w+ed by)\b", re.IGNORECASE)
# "...also has the Brace special rule": it is given, denied or compared, so it is another rule.
_ANOTHER = re.compile(
    r"\b(?:also|gain\w*|grant\w*|confer\w*|given|los(?:es?|ing)|without|not|cannot|never|no|ignor\w+|immune|against"
    r"|such as|see|as if|as though|treated|count(?:s|ed)?|considered|unless|except\w*|same|instead|as per|both|either"
    r"|including|takes?|suffers?|this special rule|this rule)\b",
    re.IGNORECASE,
)
_SOMEONE_ELSE = re.compile(
    r"\b(?i:(?<!and )(?<!or )other|another|enemy|friendly|all)\b| (?!Model|Unit|Weapon|Attack|Vehicle|Wound|Melee)[A-Z]"
)
# Only a rule's own text explains its variable, or shows how it is written.
_DEFINES = re.compile(
    rf"(?:\bvalue of (?:the )?X (?:attached to|in|on|for) |\b[Tt]his rule is (?:\w+ )?presented as ){_ARTICLE}"
)
_WORKED_EXAMPLE = re.compile(r"^(?:for example|example)\b.{0,60}$", re.IGNORECASE)
_HAS_A_VARIABLE = re.compile(r"\bin brackets\b|\bvalue of X\b|\bvalue (?:listed|indicated)\b")
# "...cannot be targeted by this weapon": the sentence is about something other than the cited rule's bearer.
_THIS_THING = re.compile(
    r"\b(?:by|against|from|with|on|of|near) (?:this|these) (?:weapon|attack|model|unit|vehicle)", re.IGNORECASE
)
_CLAUSE_START = re.compile(r"[.!?:;] |\n")
# Of the entries that surely name themselves, this share must be in A-Z order before position counts as evidence.
_SORTED_SHARE = 0.8
_SORTED_MINIMUM = 5
# A slot tells little once this many unnamed neighbours share it.
_WIDEST_SLOT = 4
_LONGEST_SENTENCE = 400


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


def infer_names(drafts: list[Draft], cites: tuple[str, ...]) -> None:
    nameless = [draft for draft in drafts if not draft.name]
    if not nameless:
        return
    taken = [name for draft in drafts if draft.name for name in (draft.name.text, *draft.name.aliases)]
    known = Lexicon(taken)
    files_with = {(draft.key, place.file) for draft in drafts for place in draft.sources}
    claims = {
        draft: [
            claim
            for claim in claims_of(draft, cites, known)
            if claim.name not in known or _is_second_text(claim, files_with)
        ]
        for draft in nameless
    }
    accepted: list[Claim] = []
    for _, group in groupby(nameless, key=lambda draft: draft.entry.place.file):
        accepted += _judge_file([claims[draft] for draft in group])
    for claim in _sole_claimants(accepted):
        claim.draft.name = Name(claim.name, "X" if claim.has_variable else None)
        claim.draft.named_by = "inferred"


def _is_second_text(claim: Claim, files_with: set[tuple[str | None, str]]) -> bool:
    """Another file has this rule in other words, and this entry leaves no doubt that it is the same one."""
    is_free_here = (fold(claim.name), claim.draft.entry.place.file) not in files_with
    return is_free_here and claim.leads and claim.is_sure and claim.as_bearer > 1


def claims_of(draft: Draft, cites: tuple[str, ...], known: Lexicon) -> list[Claim]:
    claims: dict[str, Claim] = {}
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    text = "\n".join(passage.plain for passage in draft.entry.rule_passages())
    opening = re.split(r"(?<=[.!?]) |\n", text, maxsplit=1)[0]
    citations = [c for c in find_citations(text, cites, known) if c.certain and c.name[0].isupper()]
    says_this_rule, has_a_variable = speaks_of_itself(text), bool(_HAS_A_VARIABLE.search(text))
    for index, citation in enumerate(citations):
        key = fold(citation.name)
        claim = claims.setdefault(
            key, Claim(draft, citation.name, says_this_rule=says_this_rule, entry_has_variable=has_a_variable)
        )
        spellings[key][citation.name] += 1
        claim.name = spellings[key].most_common(1)[0][0]
        claim.has_variable |= citation.value == "X"
        is_first = (
            citation is citations[0]
            and citation.end <= len(opening)
            and not (speaks_of_itself(opening) or _THIS_THING.search(opening))
        )
        _weigh(claim, text, citation, [citations[0], *citations[max(index - 1, 0) : index + 2]], is_first)
    return list(claims.values())


def _weigh(claim: Claim, text: str, citation: Citation, others: list[Citation], is_first: bool) -> None:
    """Adds what one citation says about whose text this is. `others` are the first citation and the neighbours."""
    sentence = _CLAUSE_START.split(text[max(citation.start - _LONGEST_SENTENCE, 0) : citation.start])[-1].lstrip('"“')
    clause = sentence.rpartition(", ")[2]
    in_a_list = any(0 < citation.start - other.end < 7 or 0 < other.start - citation.end < 7 for other in others)
    stands_alone = not sentence and text[citation.end : citation.end + 1] in ("", "\n", ":")
    in_example = bool(_WORKED_EXAMPLE.match(sentence)) or text.endswith(("xample:\n" + sentence), 0, citation.start)
    has_fixed_value = citation.value not in (None, "X")
    is_main = fold(citation.name) == fold(others[0].name) and not claim.as_another and " count" not in sentence
    if is_main and _DEFINES.search(sentence):
        claim.is_defined = True
        claim.as_bearer += 1
    elif in_a_list or stands_alone or _ANOTHER.search(clause) or (has_fixed_value and not in_example):
        # Once it is known whose text this is, a sample value or a limit on using the rule changes nothing.
        claim.as_another += not (claim.as_bearer and (has_fixed_value or clause.endswith((" use the ", " using the "))))
    elif _BEARER.search(clause) and not (sentence != clause and clause.lower() in ("", "the ")):
        if _SOMEONE_ELSE.search(clause) or _NARROWED.match(text, citation.end):
            claim.as_bystander += 1
        else:
            claim.as_bearer += 1
            claim.leads |= is_first
            claim.is_defined |= in_example and has_fixed_value and claim.entry_has_variable


def _judge_file(entries: list[list[Claim]]) -> list[Claim]:
    """In a file in A-Z order, a name must fit its slot, and fitting makes up for weaker words."""
    sure = {index: claim for index, claims in enumerate(entries) for claim in claims if claim.is_sure}
    strongest = _sole_claimants(list(sure.values()))
    positions = [index for index, claim in sure.items() if any(claim is other for other in strongest)]
    in_order = [positions[i] for i in sorted(longest_sorted([_order(sure[index].name) for index in positions]))]
    if len(in_order) < max(_SORTED_MINIMUM, len(positions) * _SORTED_SHARE):
        return [claim for claims in entries if (claim := _without_order(claims))]
    accepted = [sure[index] for index in in_order]
    taken = {fold(claim.name) for claim in accepted}
    for index, claims in enumerate(entries):
        slot = bisect_left(in_order, index)
        if in_order[slot : slot + 1] == [index]:
            continue
        above, below = in_order[slot - 1] if slot else -1, in_order[slot] if slot < len(in_order) else len(entries)
        low, high = (
            _order(sure[above].name) if above in sure else "",
            _order(sure[below].name) if below in sure else "\uffff",
        )
        free = [claim for claim in claims if fold(claim.name) not in taken]
        fitting = [
            claim for claim in free if low <= _order(claim.name) <= high and (claim.as_bearer or claim.as_bystander)
        ]
        if len(fitting) == 1 and (below - above - 1 <= _WIDEST_SLOT or _without_order(free) is fitting[0]):
            accepted += fitting
        elif (claim := _without_order(free)) and claim.is_sure and low[:1] <= _order(claim.name)[:1] <= high[:1]:
            accepted.append(claim)  # lists sorted by hand slip within a letter
    return accepted


def _without_order(claims: list[Claim]) -> Claim | None:
    """The one name that the entry keeps using of its bearer."""
    best = max(claims, key=lambda claim: claim.strength, default=None)
    if best is None or any(claim is not best and claim.strength >= best.strength for claim in claims):
        return None
    repeated = best.as_bearer >= 2 and not best.as_another
    return best if best.is_sure and (repeated or best.is_defined or not best.says_this_rule) else None


def _sole_claimants(claims: list[Claim]) -> list[Claim]:
    """One name an entry: a name goes to its strongest claimant, or on a tie to nobody."""
    rivals: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        rivals[fold(claim.name)].append(claim)
    ranked = [sorted(group, key=lambda claim: claim.strength, reverse=True) for group in rivals.values()]
    return [group[0] for group in ranked if len(group) == 1 or group[0].strength > group[1].strength]


def _order(name: str) -> str:
    return sort_key(name).replace(" ", "")

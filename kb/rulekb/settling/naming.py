"""Names entries that lost their heading, from what their own text says. A wrong name is worse than none."""

from collections import defaultdict
from itertools import groupby, pairwise
from typing import NamedTuple

from rulekb.language.lexicon import Lexicon
from rulekb.language.names import Name, fold, sort_key
from rulekb_ingest.evidence.order import longest_sorted
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.entry import RULE

from .draft import Draft
from .name_claims import Claim, claims_of

# Of the entries that surely name themselves, this share must be in A-Z order before position counts as evidence.
_SORTED_SHARE = 0.8
_SORTED_MINIMUM = 5
# A slot tells little once this many unnamed neighbours share it.
_WIDEST_SLOT = 4


def infer_names(drafts: list[Draft], vocabulary: Vocabulary) -> None:
    drafts = [draft for draft in drafts if draft.kind == RULE]
    nameless = [draft for draft in drafts if not draft.name]
    if not nameless:
        return
    taken = [name for draft in drafts if draft.name for name in (draft.name.text, *draft.name.aliases)]
    known = Lexicon(taken)
    files_with = {(draft.key, place.file) for draft in drafts for place in draft.sources}
    claims = {
        draft: [
            claim
            for claim in claims_of(draft, vocabulary, known)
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


class _Slot(NamedTuple):
    """The room between two sure names of a file in A-Z order."""

    low: str
    high: str
    entries: int  # how many share it

    def fits(self, name: str) -> bool:
        return self.low <= _order(name) <= self.high

    def nearly_fits(self, name: str) -> bool:
        """Lists sorted by hand slip within a letter."""
        return self.low[:1] <= _order(name)[:1] <= self.high[:1]


def _judge_file(entries: list[list[Claim]]) -> list[Claim]:
    """In a file in A-Z order, a name must fit its slot, and fitting makes up for weaker words."""
    anchors = _sure_names_in_order(entries)
    if not anchors:
        return [claim for claims in entries if (claim := _without_order(claims))]
    accepted = list(anchors.values())
    taken = {fold(claim.name) for claim in accepted}
    edges = [(-1, ""), *((index, _order(claim.name)) for index, claim in anchors.items()), (len(entries), "\uffff")]
    for (above, low), (below, high) in pairwise(edges):
        slot = _Slot(low, high, below - above - 1)
        for claims in entries[above + 1 : below]:
            free = [claim for claim in claims if fold(claim.name) not in taken]
            accepted += filter(None, [_in_slot(free, slot)])
    return accepted


def _sure_names_in_order(entries: list[list[Claim]]) -> dict[int, Claim]:
    """By the entry's position. Empty unless they show that the file is sorted."""
    sure = {index: claim for index, claims in enumerate(entries) for claim in claims if claim.is_sure}
    strongest = _sole_claimants(list(sure.values()))
    positions = [index for index, claim in sure.items() if any(claim is other for other in strongest)]
    in_order = [positions[i] for i in sorted(longest_sorted([_order(sure[index].name) for index in positions]))]
    is_sorted = len(in_order) >= max(_SORTED_MINIMUM, len(positions) * _SORTED_SHARE)
    return {index: sure[index] for index in in_order} if is_sorted else {}


def _in_slot(claims: list[Claim], slot: _Slot) -> Claim | None:
    fitting = [claim for claim in claims if slot.fits(claim.name) and (claim.as_bearer or claim.as_bystander)]
    by_words = _without_order(claims)
    if len(fitting) == 1 and (slot.entries <= _WIDEST_SLOT or by_words is fitting[0]):
        return fitting[0]
    return by_words if by_words and slot.nearly_fits(by_words.name) else None


def _without_order(claims: list[Claim]) -> Claim | None:
    """The one name that the entry keeps using of its bearer."""
    best = max(claims, key=lambda claim: claim.strength, default=None)
    if best is None or any(claim is not best and claim.strength >= best.strength for claim in claims):
        return None
    repeated = best.as_bearer >= 2 and not best.as_another
    may_be_about_another = best.says_this_rule and not repeated and not best.is_defined
    return best if best.is_sure and not may_be_about_another else None


def _sole_claimants(claims: list[Claim]) -> list[Claim]:
    """One name an entry: a name goes to its strongest claimant, or on a tie to nobody."""
    rivals: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        rivals[fold(claim.name)].append(claim)
    ranked = [sorted(group, key=lambda claim: claim.strength, reverse=True) for group in rivals.values()]
    return [group[0] for group in ranked if len(group) == 1 or group[0].strength > group[1].strength]


def _order(name: str) -> str:
    return sort_key(name).replace(" ", "")

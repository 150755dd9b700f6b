"""Names an entry after another file's transcription of the same rule, whose words differ only by typos."""

from collections import Counter

from rulekb.language.names import split_qualifier
from rulekb.language.sequences import matching_blocks
from rulekb.language.similarity import PhraseIndex, stems
from rulekb_ingest.model.entry import RULE

from .draft import Draft

# One transcription may lack a summary or a sub-section, so the shorter text is what must be shared.
_SHARED_OF_SHORTER = 0.85
_SHARED_OF_LONGER = 0.4
# Rules cut from one template differ in a few words too, but by other words, not by slips of the same word.
_OTHER_WORDS_ALLOWED = 0.035
_FEWEST_WORDS = 12
# Out of 100. Stretches that are less alike are other words, and each counts for at most a few.
_SLIP_RATIO = 60
_MOST_WORDS_PER_STRETCH = 3


def name_by_near_twins(drafts: list[Draft]) -> None:
    """Both texts stay, and are reported as a conflict: only the name is carried over."""
    drafts = [draft for draft in drafts if draft.kind == RULE]
    nameless = [draft for draft in drafts if not draft.name]
    named_files = {draft.entry.place.file for draft in drafts if draft.name}
    if not any(named_files - {draft.entry.place.file} for draft in nameless):
        return
    words = {draft: stems(draft.entry.running_text()) for draft in drafts}
    index = PhraseIndex(words, [draft for draft in drafts if draft.name])
    found = {}
    for draft in nameless:
        twins = {
            other.key: other
            for other in index.near(draft)
            if other.entry.place.file != draft.entry.place.file and _is_twin(words[draft], words[other], other)
        }
        if len(twins) == 1:
            found[draft] = next(iter(twins.values()))
    claimed = Counter((draft.entry.place.file, twin.key) for draft, twin in found.items())
    for draft, twin in found.items():
        if claimed[draft.entry.place.file, twin.key] == 1:
            draft.name, draft.named_by = twin.name, "inferred"


def _is_twin(own: list[str], other: list[str], named: Draft) -> bool:
    from rapidfuzz import fuzz

    shorter, longer = sorted((len(own), len(other)))
    if shorter < _FEWEST_WORDS or not named.name:
        return False
    name = set(stems(split_qualifier(named.name.text)[0]))
    shared = other_words = i = j = 0
    for block in matching_blocks(own, other):
        mine, theirs = own[i : block.a], other[j : block.b]
        if mine and theirs and fuzz.ratio("".join(mine), "".join(theirs)) < _SLIP_RATIO:
            if name & set(theirs) and len(theirs) <= len(name) and not name & set(own):
                return False  # where the other says its name, this says something else
            other_words += min(len(mine), len(theirs), _MOST_WORDS_PER_STRETCH)
        shared += block.size
        i, j = block.a + block.size, block.b + block.size
    enough = shared >= shorter * _SHARED_OF_SHORTER and shared >= longer * _SHARED_OF_LONGER
    return enough and other_words <= shorter * _OTHER_WORDS_ALLOWED

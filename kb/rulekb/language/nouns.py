"""The nouns that follow a rule's name and are no part of what it says: "a Lobbed weapon", "Lobbed Spells"."""

import re
from functools import cache

from rulekb_ingest.evidence.vocabulary import Vocabulary, VocabularyPattern

from .names import fold

_BEARER = VocabularyPattern("@bearers|@sorts", re.IGNORECASE)


@cache
def described_nouns(vocabulary: Vocabulary) -> frozenset[str]:
    """Folded. A name before one of these is used as a rule's name."""
    phrases = (*vocabulary.described, *vocabulary.tests, *vocabulary.rules)
    return frozenset(fold(word) for phrase in phrases for word in phrase.split())


@cache
def closing_nouns(vocabulary: Vocabulary) -> frozenset[str]:
    """Folded. One of these at the end of a name may be left off."""
    return described_nouns(vocabulary) | frozenset(map(fold, vocabulary.sorts))


def without_bearer(name: str, vocabulary: Vocabulary) -> str:
    """Lobbed Weapons says no more than Lobbed. Nerve Tests says more than Nerve."""
    start, _, last = name.rpartition(" ")
    says_nothing = fold(last) in closing_nouns(vocabulary) and _BEARER(vocabulary).fullmatch(last)
    return start if start and says_nothing else name

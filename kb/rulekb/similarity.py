"""Finds rules with similar words among thousands, through inverted indexes."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise

from .model import Rule

# A word that more rules than this have says little, and following it would cost the square of their number.
_LONGEST_POSTING = 120
_NAME_WEIGHT = 4.0
_SHORTLIST = 12


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """Crude, but both editions are cut alike."""
    word = re.sub(r"(?<=\w{3})(?:ing|ed|es|(?<!s)s|e)$", "", word.replace("our", "or").replace("z", "s"))
    return word[:7]


def stems(text: str) -> list[str]:
    return [stem(word) for word in re.findall(r"[^\W_]+", text.casefold())]


def full_text(rule: Rule) -> str:
    return " ".join(text.plain for text in rule._entry.rule_passages())


class PhraseIndex:
    """Finds near copies: they share their rarest pairs of words."""

    def __init__(self, words: dict[Rule, list[str]]) -> None:
        self._words = words
        self._postings: dict[tuple[str, str], list[Rule]] = defaultdict(list)
        for rule, sequence in words.items():
            for pair in set(pairwise(sequence)):
                self._postings[pair].append(rule)

    def near(self, rule: Rule) -> list[Rule]:
        postings = [self._postings[pair] for pair in dict.fromkeys(pairwise(self._words[rule]))]
        # A near copy has all but a few of any third of the pairs.
        rarest = sorted(postings, key=len)[: len(postings) // 3 + 2]
        votes = Counter(chain.from_iterable(posting[:_LONGEST_POSTING] for posting in rarest))
        return [other for other, _ in votes.most_common(_SHORTLIST) if other is not rule]


class SimilarityIndex:
    """Finds rules on the same subject, by TF-IDF over their names and texts."""

    def __init__(self, queries: Sequence[Rule], candidates: Sequence[Rule]) -> None:
        counts = {rule: Counter(stems(full_text(rule))) for rule in (*queries, *candidates)}
        names = {rule: set(stems(" ".join((rule.name or "", *rule.aliases)))) for rule in counts}
        frequency = Counter(word for rule, words in counts.items() for word in words.keys() | names[rule])
        rarity = {word: math.log((len(counts) + 1) / found) for word, found in frequency.items()}
        self._vectors: dict[Rule, dict[str, float]] = {}
        for rule, words in counts.items():
            vector = {word: (1 + math.log(count)) * rarity[word] for word, count in words.items()}
            vector |= {word: _NAME_WEIGHT * rarity[word] for word in sorted(names[rule])}
            length = math.hypot(*vector.values()) or 1.0
            self._vectors[rule] = {word: weight / length for word, weight in vector.items()}
        self._candidates = candidates
        self._postings: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for index, rule in enumerate(candidates):
            for word, weight in self._vectors[rule].items():
                self._postings[word].append((index, weight))

    def nearest(self, rule: Rule, count: int = _SHORTLIST) -> list[tuple[Rule, float]]:
        """By cosine, best first. Rare words draw up a shortlist, and all words rank it."""
        scores: dict[int, float] = defaultdict(float)
        shared = [(len(self._postings[word]), word) for word in self._vectors[rule] if word in self._postings]
        for position, (length, word) in enumerate(sorted(shared)):
            if length > _LONGEST_POSTING and position >= 3:
                break
            weight = self._vectors[rule][word]
            for index, other in self._postings[word]:
                scores[index] += weight * other
        shortlist = heapq.nlargest(count, scores, key=scores.__getitem__)
        ranked = [(self._candidates[index], self.cosine(rule, self._candidates[index])) for index in shortlist]
        return sorted(ranked, key=lambda pair: (-pair[1], pair[0].id))

    def cosine(self, a: Rule, b: Rule) -> float:
        first, second = self._vectors[a], self._vectors[b]
        return math.fsum([first[word] * second[word] for word in first.keys() & second.keys()])

    def shared_words(self, a: Rule, b: Rule, count: int = 5) -> list[str]:
        """The rarest words that both have, as the first spells them."""
        first, second = self._vectors[a], self._vectors[b]
        shared = sorted(first.keys() & second.keys(), key=lambda word: (-first[word] * second[word], word))
        spelt = {stem(word): word for word in re.findall(r"[^\W_]+", f"{full_text(a)} {a.name or ''}".casefold())}
        return [spelt[word] for word in shared if word in spelt and len(word) > 2][:count]

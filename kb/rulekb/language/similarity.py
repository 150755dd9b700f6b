"""Finds rules with similar words among thousands, through inverted indexes."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, filterfalse, pairwise
from typing import Any, Generic, TypeVar

from rulekb.model.rule import Rule
from rulekb_ingest.evidence.english import FUNCTION_WORDS

T = TypeVar("T")

# A word that more rules than this have says little, and following it would cost the square of their number.
_LONGEST_POSTING = 120
_NAME_WEIGHT = 4.0
_PAIR_WEIGHT = 0.7
_FIGURE_WEIGHT = 1.5
_FIGURE = re.compile(r"\b([A-Z]\w+)(?: \w+ of| of)? (\d+)\b")
_POSTINGS_FOLLOWED = 1200
_SHORTLIST = 12
_LONGEST_WORD = 40
_WORD = re.compile(r"[^\W_]+")
GLUE = frozenset("a an the of to in on at as by for with and or is are be it its that this their they if then".split())


@cache
def stem(word: str) -> str:
    """British and American spellings share one."""
    return str(_stemmer().stemWord(word.replace("our", "or").replace("z", "s"))) if len(word) <= _LONGEST_WORD else word


@cache
def _stemmer() -> Any:
    from Stemmer import Stemmer

    return Stemmer("english", 0)


def stems(text: str) -> list[str]:
    return list(map(stem, _WORD.findall(text.casefold())))


class PhraseIndex(Generic[T]):
    """Finds near copies among the candidates: they share their rarest pairs of words."""

    def __init__(self, words: dict[T, list[str]], candidates: Iterable[T]) -> None:
        self._words = words
        self._postings: dict[tuple[str, str], list[T]] = defaultdict(list)
        for item in candidates:
            for pair in set(pairwise(words[item])):
                self._postings[pair].append(item)

    def near(self, item: T) -> list[T]:
        pairs = dict.fromkeys(pairwise(self._words[item]))
        postings = [self._postings[pair] for pair in pairs if pair in self._postings]
        # A near copy has all but a few of any third of the pairs.
        rarest = sorted(postings, key=len)[: len(pairs) // 3 + 2]
        votes = Counter(chain.from_iterable(posting[:_LONGEST_POSTING] for posting in rarest))
        return [other for other, _ in votes.most_common(_SHORTLIST) if other is not item]


class SimilarityIndex:
    """Finds rules on the same subject, by TF-IDF over their names, words and pairs of words."""

    def __init__(self, queries: Sequence[Rule], candidates: Sequence[Rule], with_names: bool = True) -> None:
        counts = {rule: _features(rule, with_names) for rule in (*queries, *candidates)}
        frequency = Counter(chain.from_iterable(counts.values()))
        rarity = {feature: math.log((len(counts) + 1) / found) for feature, found in frequency.items()}
        self._vectors: dict[Rule, dict[str, float]] = {}
        for rule, features in counts.items():
            # A feature of one rule alone matches nothing, and would only make long texts look unlike.
            vector = {
                feature: weight * rarity[feature] for feature, weight in features.items() if frequency[feature] > 1
            }
            length = math.hypot(*vector.values()) or 1.0
            self._vectors[rule] = {feature: weight / length for feature, weight in vector.items()}
        self._candidates = candidates
        self._postings: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for index, rule in enumerate(candidates):
            for feature, weight in self._vectors[rule].items():
                self._postings[feature].append((index, weight))
        self._lengths = {feature: (len(found), feature) for feature, found in self._postings.items()}

    def nearest(self, rule: Rule, unlike: Sequence[Rule] = (), count: int = _SHORTLIST) -> dict[Rule, float]:
        """Cosines. Rare features draw up a shortlist, and all rank it. What `unlike` rules have is left out."""
        vector = {
            f: weight for f, weight in self._vectors[rule].items() if not any(f in self._vectors[o] for o in unlike)
        }
        scale = math.hypot(*vector.values()) or 1.0
        return {other: _dot(vector, self._vectors[other]) / scale for other in self._shortlist(vector, count)}

    def shortlist(self, rule: Rule, count: int) -> list[Rule]:
        return self._shortlist(self._vectors[rule], count)

    def _shortlist(self, vector: dict[str, float], count: int) -> list[Rule]:
        scores: dict[int, float] = defaultdict(float)
        budget = _POSTINGS_FOLLOWED
        for length, feature in sorted(filter(None, map(self._lengths.get, vector))):
            if budget <= 0:
                break
            budget -= length
            weight = vector[feature]
            for index, other in self._postings[feature]:
                scores[index] += weight * other
        return [self._candidates[index] for index in heapq.nlargest(count, scores, key=scores.__getitem__)]

    def cosine(self, a: Rule, b: Rule) -> float:
        return _dot(self._vectors[a], self._vectors[b])

    def shared_words(self, a: Rule, b: Rule, count: int = 5) -> list[str]:
        """The rarest words that both have, as the first spells them."""
        first, second = self._vectors[a], self._vectors[b]
        spelt = {
            stem(word): word
            for word in _WORD.findall(f"{a.entry.running_text()} {a.name or ''}".casefold())
            if len(word) > 2 and word not in FUNCTION_WORDS
        }
        shared = sorted(
            spelt.keys() & first.keys() & second.keys(), key=lambda word: (-first[word] * second[word], word)
        )
        return [spelt[word] for word in shared[:count]]


def _features(rule: Rule, with_names: bool) -> dict[str, float]:
    text = rule.entry.running_text()
    words = stems(text)
    name = stems(" ".join((rule.name or "", *rule.aliases)))
    unwanted = set() if with_names else set(name) - GLUE
    features = {word: 1 + math.log(count) for word, count in Counter(words).items() if word not in unwanted}
    pairs = pairwise(filterfalse(GLUE.__contains__, words))
    features |= dict.fromkeys(map(" ".join, filter(unwanted.isdisjoint, pairs)), _PAIR_WEIGHT)
    # A figure with the term before it, such as "AP 2", survives most rewording.
    figures = Counter(f"{term}={figure}" for term, figure in _FIGURE.findall(text))
    features |= {feature.casefold(): _FIGURE_WEIGHT * (1 + math.log(count)) for feature, count in figures.items()}
    if not with_names:
        return features
    features |= dict.fromkeys(name, _NAME_WEIGHT)
    # Consonants alone let a name meet its misspelling.
    return features | dict.fromkeys(
        [f"#{re.sub('[aeiou]', '', word)[:4]}" for word in name if len(word) > 4], _NAME_WEIGHT
    )


def _dot(a: dict[str, float], b: dict[str, float]) -> float:
    return math.fsum([a[feature] * b[feature] for feature in a.keys() & b.keys()])

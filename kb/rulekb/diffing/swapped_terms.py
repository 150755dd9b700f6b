"""Terms that an edition swapped even where it rewrote the sentences around them: "Hit roll" for "Hit Test"."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from rulekb.model.diff import Sweep

from .points import EMPTY_WORDS
from .sentences import Sentence

WordPair = tuple[str, str]  # two words, folded and in the singular

_LEFT_OVER = 0.15
_REPLACED = 0.6
_USUAL = 0.7


class Terms:
    """The pairs of words in one edition's texts that are written with a capital somewhere."""

    def __init__(self, texts: Iterable[Sequence[Sentence]]) -> None:
        self.bearers: dict[WordPair, set[int]] = defaultdict(set)
        self._spellings: dict[WordPair, Counter[tuple[str, str]]] = defaultdict(Counter)
        for number, sentences in enumerate(texts):
            for sentence in sentences:
                self._add(sentence, number)

    def spelling(self, term: WordPair) -> str:
        """With the capitalised word that usually leads it: "To Hit roll"."""
        found = self._spellings[term]
        leads = Counter(lead for lead, _ in found.elements())
        lead, count = leads.most_common(1)[0]
        words = min((words for _, words in found), key=lambda words: (len(words), words.islower()))
        return f"{lead} {words}".strip() if count >= found.total() * _USUAL else words

    def is_capitalised(self, term: WordPair) -> bool:
        return any(words[0].isupper() for _, words in self._spellings[term])

    def _add(self, sentence: Sentence, number: int) -> None:
        for index, (first, second) in enumerate(pairwise(sentence.words)):
            if _is_content(first[0]) and _is_content(second[0]):
                term = first[0].removesuffix("s"), second[0].removesuffix("s")
                lead = sentence.text[slice(*sentence.words[index - 1][1:])] if index > 1 else ""
                self.bearers[term].add(number)
                self._spellings[term][lead * lead.istitle(), sentence.text[first[1] : second[2]]] += 1


def swapped_terms(old: Terms, new: Terms, fewest: float) -> Iterator[tuple[WordPair, WordPair, Sweep]]:
    """One went and the other came, in the same rules, and they keep their first word."""
    gone, fresh = _only_in(old, new, fewest), _only_in(new, old, fewest)
    for term in filter(old.is_capitalised, gone):
        had = old.bearers[term]
        heirs = Counter({other: len(had & new.bearers[other]) for other in fresh if other[0] == term[0]})
        (best, count), (_, runner_up) = [*heirs.most_common(2), (term, 0), (term, 0)][:2]
        if count > runner_up and count >= len(had) * _REPLACED:
            yield term, best, Sweep(old.spelling(term), new.spelling(best), count)


def _only_in(own: Terms, other: Terms, fewest: float) -> list[WordPair]:
    common = (term for term, bearers in own.bearers.items() if len(bearers) >= fewest)
    return [term for term in common if len(other.bearers.get(term, ())) <= len(own.bearers[term]) * _LEFT_OVER]


def _is_content(word: str) -> bool:
    return word.isalpha() and word not in EMPTY_WORDS

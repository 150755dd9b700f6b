"""How an edition writes, as evidence of whether a lone capitalised word means a rule."""

import re
from collections import Counter
from collections.abc import Iterator

from rulekb.language.lexicon import Lexicon
from rulekb.language.names import fold
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.text import Text

_PUNCTUATION = str.maketrans(dict.fromkeys(".,;:!?()[]/\"“”‘’'-", " "))
_LABEL = re.compile(r"([^:.]{2,30}): ([^:]{2,200})")
# A habit needs this many examples, and this share of its chances.
_EXAMPLES = 10
_SHARE = 0.25


class Usage:
    """`home` gives the file that defines each folded name."""

    def __init__(self, passages: list[Text], names: Lexicon, home: dict[str, str], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._home = home
        self._counts: Counter[str] = Counter()
        for spaced, count in Counter(" ".join([text.plain for text in passages]).split()).items():
            for word in spaced.translate(_PUNCTUATION).split():
                self._counts[word] += count
        italic = Counter(
            home.get(fold(text.plain[start:end])) for text in passages for start, end in italic_names(text, names)
        )
        self._italic_files = {file for file, count in italic.items() if count >= 2 * _EXAMPLES}
        items: Counter[str] = Counter()
        named: Counter[str] = Counter()
        for text in passages:
            if labelled := _LABEL.fullmatch(text.plain):
                listed = labelled[2].split(", ")
                items[labelled[1]] += len(listed)
                named[labelled[1]] += sum(item in names for item in listed)
        self._other_labels = {
            label for label, count in items.items() if count >= _EXAMPLES and named[label] < count * _SHARE
        }

    def is_ordinary(self, word: str) -> bool:
        return self._counts[word.lower()] > self._counts[word.capitalize()]

    def is_ever_lower_case(self, word: str) -> bool:
        return self._counts[word.lower()] > 0

    def cites_in_italics(self, name: str) -> bool:
        """The edition sets the rules of this name's file in italics, as many do with spells."""
        return self._home.get(fold(name)) in self._italic_files

    def share_a_file(self, name: str, other: str) -> bool:
        return self._home.get(fold(name)) == self._home.get(fold(other))

    def lists_other_things(self, text: str) -> bool:
        """The line's label, such as "Classes:", is seldom followed by rules."""
        labelled = _LABEL.fullmatch(text)
        return bool(labelled and labelled[1] in self._other_labels)


def italic_names(passage: Text, names: Lexicon) -> Iterator[tuple[int, int]]:
    """Italics around a name, or a list of names, cite it in any case. Bold italics are a run-in heading."""
    end = 0
    for run in passage.runs:
        start, end = end, end + len(run.text)
        if "italic" in run.styles and "bold" not in run.styles and ":" not in passage.plain[end - 1 : end + 1]:
            pieces = list(re.finditer(r"[^\s,;.][^,;.]*(?<![\s,;.])", run.text))
            known = [piece for piece in pieces if piece[0] in names]
            if len(known) * 2 > len(pieces):
                yield from ((start + piece.start(), start + piece.end()) for piece in known)

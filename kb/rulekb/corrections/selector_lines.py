"""Writes the lines by which a correction selects a rule, in words that will outlast the next scrape."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from rulekb.language.names import fold, heading_value, split_qualifier, with_qualifier
from rulekb.language.similarity import GLUE
from rulekb.model.rule import Rule
from rulekb.project.toml import toml_string
from rulekb_ingest.evidence.play import speaks_of_play
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.entry import RULE

from .selecting import Selector, rule_selector

_QUOTE_LENGTHS = (6, 10, 16)
# If this many of the rarest passages are not unique, the entry is a near copy of another.
_TRIES = 20


class SelectorWriter:
    def __init__(self, rules: Iterable[Rule], vocabulary: Vocabulary) -> None:
        self._rules, self._vocabulary = list(rules), vocabulary
        self._namesakes = Counter(
            (r.edition, fold(split_qualifier(r.name)[0])) for r in self._rules if r.name and r.kind == RULE
        )

    def lines(self, rule: Rule) -> list[str]:
        quote = None if rule.name else self._quote(rule)
        selector = f"quote = {toml_string(quote)}" if quote else f"rule = {toml_string(self._name(rule))}"
        return [f"edition = {toml_string(rule.edition)}", selector]

    def _name(self, rule: Rule) -> str:
        """Without a cost or a value, which the next erratum may change."""
        if not rule.name or rule.kind != RULE or rule.is_variant:
            return rule.slug
        base = split_qualifier(rule.name)[0]
        alone = self._namesakes[rule.edition, fold(base)] == 1
        return base if alone and heading_value(rule.name) else with_qualifier(rule.name, rule.qualifier)

    def _quote(self, rule: Rule) -> str | None:
        """The rarest words that only this entry has. A stock opening would also fit the next new entry."""
        passages = [str(text).split() for text in rule.entry.rule_passages() if not any(run.was for run in text.runs)]
        for length in _QUOTE_LENGTHS:
            windows = [
                words[start : start + length] for words in passages for start in range(max(len(words) - length, 0) + 1)
            ]
            windows.sort(key=lambda window: -sum(map(self._rarity, window)))
            for quote in map(" ".join, windows[:_TRIES]):
                if self._selectors[rule.edition].quoting(quote) == [rule]:
                    return quote
        return None

    def _rarity(self, word: str) -> float:
        """Figures are what errata change."""
        if any(map(str.isdigit, word)):
            return -1
        if word.casefold() in GLUE or speaks_of_play(word, self._vocabulary):
            return 0
        return 1 / max(self._uses[word.casefold()], 1)

    @cached_property
    def _selectors(self) -> dict[str, Selector[Rule]]:
        editions = {rule.edition for rule in self._rules}
        return {edition: rule_selector([r for r in self._rules if r.edition == edition]) for edition in editions}

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(word for rule in self._rules for word in set(rule.entry.running_text().casefold().split()))

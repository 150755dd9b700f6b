"""Cited names that lead nowhere, or to several rules."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from rulekb.graph.rules import RuleGraph
from rulekb.language.names import fold, nearest_name
from rulekb.model.finding import Finding
from rulekb.model.rule import Rule

from .placing import finding_at
from .provenance import Provenance


def check_references(kb: RuleGraph, provenance: Provenance) -> Iterator[Finding]:
    edition_of = {rule.id: rule.edition for rule in kb.rules} | {page.id: page.edition for page in provenance.pages}
    mend = cache(_Mender(kb).mend)
    for reference in kb.all_references:
        if not reference.candidates and not reference.broken:
            continue
        edition = edition_of[reference.source]
        citing = kb.by_id[reference.source].title if reference.source in kb.by_id else reference.source
        if reference.candidates:
            choices = ", ".join(dict.fromkeys(kb.by_id[candidate].title for candidate in reference.candidates))
            code, problem = "ambiguous-reference", f"fits several rules: {choices}"
            mended = _Mended(None, "write the whole name, or add a [[link]] correction")
        else:
            elsewhere = f" ({kb.by_id[reference.target].edition} does)" if reference.target else ""
            code, problem = "broken-reference", f"{edition} does not define{elsewhere}"
            mended = mend(edition, reference.name, reference.target)
        message, span = f'{citing} cites "{reference.name}", which {problem}', (reference.start, reference.end)
        yield finding_at(code, message, reference.source, reference.passage, span, reference.name, *mended)


class _Mended(NamedTuple):
    suggestion: str | None
    hint: str | None


class _Mender:
    """Works out which rule a broken name most likely means."""

    def __init__(self, kb: RuleGraph) -> None:
        self._kb = kb
        self._renamed = {(rule.edition, fold(old)): rule.name for rule in kb.rules for old in rule.replaced_names}
        self._names = {
            edition: [name for rule in rules for name in (rule.name, *rule.aliases) if name]
            for edition, rules in kb.by_edition.items()
        }

    def mend(self, edition: str, name: str, target: str | None) -> _Mended:
        suggestion = self._renamed.get((edition, fold(name)))
        hints = [f"now {suggestion}"] if suggestion else []
        if target:
            foreign, order = self._kb.by_id[target], list(self._kb.by_edition)
            is_earlier = order.index(foreign.edition) < order.index(edition)
            hints.append(f"{'last' if is_earlier else 'first'} defined in {foreign.edition}")
            if here := self._names_here(foreign, edition):
                hints.append(f"{'now' if is_earlier else 'here called'} {' or '.join(here)}")
                suggestion = suggestion or here[0]
        if not suggestion and (suggestion := nearest_name(name, self._names[edition])):
            hints.append(f"did you mean {suggestion}?")
        return _Mended(suggestion, "; ".join(hints) or None)

    def _names_here(self, foreign: Rule, edition: str) -> list[str]:
        sure = (rule for rule, link in self._kb.counterparts(foreign) if not link.debatable)
        return [rule.name for rule in sure if rule.edition == edition and rule.name]

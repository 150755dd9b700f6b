"""Cited numbers that lead nowhere, or no longer to the rule that was meant."""

from collections.abc import Iterator

from rulekb.graph.rules import RuleGraph
from rulekb.history.number_trail import Fate, NumberTrail
from rulekb.model.finding import Finding
from rulekb.model.reference import Reference

from .placing import finding_at
from .provenance import Provenance


def check_numbers(kb: RuleGraph, provenance: Provenance) -> Iterator[Finding]:
    edition_of = {rule.id: rule.edition for rule in kb.rules} | {page.id: page.edition for page in provenance.pages}
    for edition in kb.editions:
        cited = [r for r in kb.all_references if r.number and edition_of[r.source] == edition.id]
        trail = NumberTrail(provenance.states(edition.id) if cited else [], kb.vocabulary)
        for reference in cited:
            yield from _check(reference, kb, trail, edition.id)


def _check(reference: Reference, kb: RuleGraph, trail: NumberTrail, edition: str) -> Iterator[Finding]:
    rule, number = kb.by_id.get(reference.source), reference.name
    meant = None
    if rule:
        citer = next((clause for clause in rule.clauses if clause.number == reference.clause), rule)
        meant = trail.meant_by(citer, number)
    citing = reference.clause or (rule.title if rule else reference.source)
    if reference.broken:
        code, problem = "broken-reference", f"which {edition} does not have"
        meant = meant or trail.fate(number)
    elif meant and reference.target:
        code, problem = "shifted-reference", f"which now leads to another rule, in {kb.by_id[reference.target].title}"
    else:
        return
    message, span = f"{citing} cites {number}, {problem}", (reference.start, reference.end)
    mending = (meant.now, _hint(meant)) if meant else (None, None)
    yield finding_at(code, message, reference.source, reference.passage, span, number, *mending)


def _hint(fate: Fate) -> str:
    return f"in {fate.label} that was in {fate.name}; it {f'is now {fate.now}' if fate.now else 'was removed'}"

"""Every reference of a project: found, resolved and corrected."""

from itertools import chain

from rulekb.corrections.kinds import Correction
from rulekb.model.finding import Finding
from rulekb.model.reference import Reference
from rulekb.model.rule import Rule
from rulekb.project.written_pages import WrittenPage
from rulekb_ingest.evidence.vocabulary import Vocabulary

from .resolving import Linker
from .stated import correct_links


def link_rules(
    rules: dict[str, list[Rule]], pages: list[WrittenPage], corrections: list[Correction], vocabulary: Vocabulary
) -> tuple[list[Reference], list[Finding]]:
    """The references of rules and of written pages, and the corrections that no longer fit."""
    linker = Linker(rules, vocabulary)
    references: list[Reference] = []
    for rule in chain.from_iterable(rules.values()):
        references += linker.references(rule.id, rule.edition, rule.entries)
    for page in pages:
        references += linker.references(page.id, page.edition, [page.entry])
    return correct_links(references, rules, corrections, linker)

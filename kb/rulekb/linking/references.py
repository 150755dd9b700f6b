"""Every reference of a project: found, resolved and corrected."""

from rulekb.corrections.kinds import Correction
from rulekb.model.finding import Finding
from rulekb.model.reference import Reference
from rulekb.project.opening import Project
from rulekb.project.written_pages import WrittenPage
from rulekb.settling.edition import Settled

from .fields import FieldLinker
from .resolving import Linker
from .stated import correct_links


def link_rules(
    settled: dict[str, Settled], project: Project, pages: list[WrittenPage], corrections: list[Correction]
) -> tuple[list[Reference], list[Finding]]:
    """The references of rules and of written pages, and the corrections that no longer fit."""
    rules = {edition: result.rules for edition, result in settled.items()}
    choices = {edition: result.army_lists.index.names_of_choices() for edition, result in settled.items()}
    linker = Linker(rules, project.editions, project.vocabulary, choices)
    references: list[Reference] = []
    for edition, result in settled.items():
        in_fields = FieldLinker(edition, result, linker, project.vocabulary)
        for rule in result.rules:
            references += in_fields.references(rule)
            references += linker.references(rule.id, edition, rule.entries, skipped=in_fields.rule_lists(rule))
    for page in pages:
        references += linker.references(page.id, page.edition, [page.entry])
    return correct_links(references, rules, corrections, linker)

"""Every reference of a project: found, resolved and corrected."""

from collections.abc import Iterator
from functools import cache

from rulekb.corrections.kinds import Correction
from rulekb.language.cited_numbers import Numbers
from rulekb.model.edition import Edition
from rulekb.model.finding import Finding
from rulekb.model.memory import Same
from rulekb.model.reference import Reference
from rulekb.model.rule import Rule, outside_books
from rulekb.project.opening import Project
from rulekb.project.written_pages import WrittenPage
from rulekb.settling.edition import Settled

from .fields import FieldLinker
from .note_links import NoteLinks
from .numbers import with_cited_numbers
from .page_numbers import PrintedPages
from .resolving import Linker
from .stated import correct_links


def link_rules(
    settled: dict[str, Settled],
    project: Project,
    pages: list[WrittenPage],
    corrections: list[Correction],
    for_comparing: bool = False,
) -> tuple[list[Reference], list[Finding]]:
    """The references of rules and of written pages, and the corrections that no longer fit.

    A diff follows clauses by their words and numbers, so `for_comparing` leaves out those of numbered books.
    """
    rules = {edition: result.rules for edition, result in settled.items()}
    wanted = {edition: outside_books(members) if for_comparing else members for edition, members in rules.items()}
    if for_comparing and not any(wanted.values()):
        return [], []
    choices = {edition: result.army_lists.index.names_of_choices() for edition, result in settled.items()}
    linker = Linker(rules, project.editions, project.vocabulary, choices, project.memory)
    outlook = cache(linker.outlook)

    def of_edition(edition: Edition) -> list[Reference]:
        own = settled[edition.id]
        return project.memory.recall(
            lambda: ("references", Same(own), edition, for_comparing, outlook()),
            lambda: list(_of_rules(wanted[edition.id], edition.id, own, linker, project)),
        )

    references = [reference for edition in project.editions for reference in of_edition(edition)]
    for page in pages:
        by_name = linker.references(page.id, page.edition, [page.entry])
        references += with_cited_numbers(
            page.id, [page.entry], Numbers(rules[page.edition], project.vocabulary), by_name
        )
    return correct_links(references, rules, corrections, linker)


def _of_rules(
    rules: list[Rule], edition: str, settled: Settled, linker: Linker, project: Project
) -> Iterator[Reference]:
    in_fields = FieldLinker(edition, settled, linker, project.vocabulary)
    files = [reading.source.name for reading in settled.readings]
    note_links = NoteLinks(settled.rules, files, linker.index(edition), lambda file: project.locate(file).exists())
    numbers, printed_pages = Numbers(settled.rules, project.vocabulary), PrintedPages(settled.rules)
    for rule in rules:
        yield from in_fields.references(rule)
        by_name = linker.references(rule.id, edition, rule.entries, skipped=in_fields.rule_lists(rule))
        yield from with_cited_numbers(rule.id, rule.entries, numbers, note_links.added_to(rule, by_name))
        yield from printed_pages.references(rule)

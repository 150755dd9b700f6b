"""Every reference of a project: found, resolved and corrected."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from rulekb.cache import Same
from rulekb.corrections.kinds import Correction
from rulekb.language.cited_numbers import Numbers
from rulekb.language.names import fold
from rulekb.model.edition import Edition
from rulekb.model.finding import Finding
from rulekb.model.reference import Reference
from rulekb.model.rule import Rule, outside_books
from rulekb.project.opening import Project
from rulekb.project.written_pages import WrittenPage
from rulekb.settling.edition import Settled
from rulekb_ingest.model.entry import QUESTION_KIND

from .anchors import dangling_anchors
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
    wanted = {
        edition: [rule for rule in (outside_books(members) if for_comparing else members) if rule.edition == edition]
        for edition, members in rules.items()
    }
    if for_comparing and not any(wanted.values()):
        return [], []
    choices = {edition: result.army_lists.index.names_of_choices() for edition, result in settled.items()}
    linker = Linker(rules, project.editions, project.vocabulary, choices, project.cache)
    outlook = cache(linker.outlook)

    def of_edition(edition: Edition) -> list[Reference]:
        own = settled[edition.id]
        return project.cache.hold(
            lambda: ("references", Same(own), edition, for_comparing, outlook()),
            lambda: list(_of_rules(wanted[edition.id], edition.id, own, linker, project)),
        )

    references = [reference for edition in project.editions for reference in of_edition(edition)]
    for edition, own in () if for_comparing else settled.items():
        references += _of_amendments(own, edition, linker, project)
    for page in pages:
        by_name = linker.references(page.id, page.edition, [page.entry])
        references += with_cited_numbers(
            page.id, [page.entry], Numbers(rules[page.edition], project.vocabulary), by_name
        )
    return correct_links(references, rules, corrections, linker)


def _of_amendments(settled: Settled, edition: str, linker: Linker, project: Project) -> Iterator[Reference]:
    """What an erratum quotes from the book, or takes out of it, is no fault for being gone."""
    numbers = Numbers(settled.rules if settled.amendments else [], project.vocabulary)
    for amendment in settled.amendments:
        entry, gone = amendment.entry, fold(" ".join((*amendment.superseded, amendment.heading)))
        if amendment.kind == QUESTION_KIND:
            entry, gone = replace(entry, summary=entry.heading), ""
        found = with_cited_numbers(amendment.id, [entry], numbers, linker.references(amendment.id, edition, [entry]))
        yield from (own for own in found if not own.broken or fold(own.name) not in gone)


def _of_rules(
    rules: list[Rule], edition: str, settled: Settled, linker: Linker, project: Project
) -> Iterator[Reference]:
    in_fields = FieldLinker(edition, settled, linker, project.vocabulary)
    files = [reading.source.name for reading in settled.readings]
    note_links = NoteLinks(settled.rules, files, linker.index(edition), project.has_file)
    numbers, printed_pages = Numbers(settled.rules, project.vocabulary), PrintedPages(settled.rules)
    dangling = dangling_anchors(rules, settled.readings)
    for rule in rules:
        yield from in_fields.references(rule)
        by_name = linker.references(rule.id, edition, rule.entries, skipped=in_fields.rule_lists(rule))
        found = list(with_cited_numbers(rule.id, rule.entries, numbers, note_links.added_to(rule, by_name)))
        yield from found
        yield from (link for link in dangling.get(rule, ()) if not any(map(link.overlaps, found)))
        yield from printed_pages.references(rule)

"""An edition's rules as they are played: the steps, in order."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from rulekb.army_lists.joining import Evaluated
from rulekb.cache import Same
from rulekb.corrections.kinds import AmendmentCorrection, Correction, of_edition, of_kind
from rulekb.corrections.selecting import StaleError, nearest_words, noting_stale, quote_pattern, rule_selector
from rulekb.model.amendment import Amendment
from rulekb.model.finding import Finding
from rulekb.model.rule import Rule
from rulekb.project.opening import Project
from rulekb.project.sources import EditionSources
from rulekb.settling.edition import Settled, settle_edition
from rulekb_ingest.evidence.vocabulary import VocabularyPattern
from rulekb_ingest.model.entry import COMMENTARY, ERRATUM

from .book import Book
from .documents import amendments_in
from .errata import Errata
from .layers import inherit_what_is_touched, laid_over
from .questions import Subjects

_OF_COMMENTARY = VocabularyPattern(r"(?i:\b@commentaries\b)")

_Stated = dict[Amendment, tuple[list[Rule], AmendmentCorrection]]


def in_force(
    edition: str,
    sources: EditionSources,
    base: Settled | None,
    corrections: list[Correction],
    project: Project,
    lists: Evaluated | None,
) -> Settled:
    """`base` is in force itself."""
    own = settle_edition(edition, sources, corrections, project, base, lists)
    stated = of_kind(AmendmentCorrection, of_edition(edition, corrections))
    if not (base or sources.amendments or stated):
        return own

    def key() -> Hashable:
        documents = tuple((repr(table), Same(reading)) for table, reading in sources.amendments)
        return "in force", Same(own), Same(base), documents, project.settings.same_fields

    def open_book() -> Book:
        return laid_over(edition, own, base, project.vocabulary) if base else Book(edition, own.rules, own.army_lists)

    def make() -> Settled:
        items = list(amendments_in(edition, sources.amendments))
        book, amendments, stale = _amended(open_book, items, stated, project)
        army_lists = book.army_lists
        if base:
            inherit_what_is_touched(book, (id_ for amendment in amendments for id_ in amendment.rules))
        return replace(
            own,
            rules=book.in_order(),
            army_lists=army_lists,
            stale=own.stale + stale,
            amendments=amendments,
            amending=[reading for _, reading in sources.amendments],
        )

    return project.cache.hold(key, make)


def _amended(
    open_book: Callable[[], Book], items: list[Amendment], corrections: Sequence[AmendmentCorrection], project: Project
) -> tuple[Book, list[Amendment], list[Finding]]:
    """A source that has an erratum already is a later printing, whose counts may be off. Then it starts again."""
    reprints: set[str] = set()
    while True:
        book, stale = open_book(), list[Finding]()
        files = {book.id_of(rule): rule.entry.place.file for rule in book.rules.values() if not rule.listing.homes}
        stated = _stated(items, corrections, book, stale)
        amendments = _settled(items, book, stated, reprints, project) if items else []
        amended = {id_ for own in amendments if own.status == "applied" for id_ in own.rules}
        had = {
            files[id_]
            for own in amendments
            if own.status == "already"
            for id_ in own.rules
            if id_ in files.keys() - amended
        }
        if had <= reprints:
            return book, amendments, stale
        reprints |= had


def _settled(
    items: list[Amendment], book: Book, stated: _Stated, reprints: set[str], project: Project
) -> list[Amendment]:
    vocabulary = project.vocabulary
    headings = [own.heading for own in items if own.kind == ERRATUM]
    errata = Errata(book, headings, vocabulary, project.settings.same_fields, reprints)
    found: dict[Amendment, Amendment] = {}
    for item in items:
        rules, correction = stated.get(item, ([], None))
        sections = (str(own) for own in item.entry.groups if not str(own).startswith(item.document.title))
        is_a_remark = any(map(_OF_COMMENTARY(vocabulary).search, sections))
        if item.kind == ERRATUM:
            found[item] = errata.settled(item, rules, correction)
        elif item.kind == COMMENTARY and not is_a_remark and (rules or errata.targets.named(item.heading)):
            # A text under a rule's name is a ruling on it.
            found[item] = errata.settled(replace(item, entry=replace(item.entry, kind=ERRATUM)), rules, correction)
    subjects = Subjects(book.rules.values(), errata.targets, vocabulary)
    for item in (item for item in items if item not in found):
        rules = stated[item][0] if item in stated else []
        rules = rules or (errata.targets.named(item.heading) if item.kind == COMMENTARY else [])
        targets = [] if rules or item.kind == COMMENTARY else subjects.of(item)
        rules = [rule for rule in (*rules, *(rule for own in targets for rule in own.rules)) if rule.slug in book.rules]
        ids, clause = tuple(dict.fromkeys(map(book.id_of, rules))), targets[0].clause if targets else None
        found[item] = replace(item, status="shown" if ids else "unmatched", rules=ids, clause=clause)
    return [found[item] for item in items]


def _stated(
    items: Sequence[Amendment], corrections: Sequence[AmendmentCorrection], book: Book, stale: list[Finding]
) -> _Stated:
    selector = rule_selector(list(book.rules.values()) if corrections else [])
    found: _Stated = {}
    for correction in corrections if items else ():
        with noting_stale(correction, stale):
            pattern = quote_pattern(correction.about)
            meant = [own for own in items if pattern.fullmatch(own.heading)]
            meant = meant or [own for own in items if pattern.search(own.opening.plain)]
            if len(meant) != 1:
                nearest = nearest_words(correction.about, (own.entry for own in items))
                raise StaleError(f'{len(meant) or "no"} amendments are headed "{correction.about}"', nearest)
            found[meant[0]] = [selector.named(name, correction.kind)[0] for name in correction.rule], correction
    return found

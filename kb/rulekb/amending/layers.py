"""An edition's own rules, laid over those of its base."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from rulekb.language.names import NAME_WORD, fold, split_qualifier, with_qualifier
from rulekb.model.rule import Rule
from rulekb.settling.edition import Settled
from rulekb_ingest.evidence.vocabulary import Vocabulary, VocabularyPattern
from rulekb_ingest.model.document import HEADING, STRUCK_HEADING, TITLE
from rulekb_ingest.model.entry import RULE
from rulekb_ingest.model.reading import Reading

from .book import Book, with_own_passages

_IS_REMOVED = VocabularyPattern(
    r"(?:(?:this|the) [\w ]{1,30} |it )?(?:(?:is|are|has been) )?@removed:one"
    # "Not used in small games" is a condition, and removes nothing.
    r"(?: (?:from|in|at) (?:(?:the|this|these|our)(?: club| house)? )?"
    r"(?:games?|rules|club|play|edition|league|campaign|event|tournament))?[.!]?",
    re.IGNORECASE,
)


def laid_over(edition: str, own: Settled, base: Settled, vocabulary: Vocabulary) -> Book:
    book = Book(edition, base.rules, base.army_lists)
    if own.army_lists.readings:
        book.use(own.army_lists)
        for rule in base.rules:
            if rule.listing.homes and not any(map(own.army_lists.index.items.__contains__, rule.listing.ids)):
                book.remove(rule)  # the edition has its own copy of that catalogue, without it
    by_name: dict[str, list[Rule]] = defaultdict(list)
    for rule in base.rules:
        for key in _keys(rule):
            by_name[key].append(rule)
    taken: set[Rule | None] = set()
    for rule in own.rules:
        name, note = split_qualifier(rule.name or "")
        is_noted = bool(_IS_REMOVED(vocabulary).fullmatch(note or ""))
        keys = (*map(fold, rule.formerly), *_keys(rule), *[fold(name)] * is_noted)
        found = (other for key in keys for other in _of_its_kind(by_name.get(key, []), rule))
        old = next((other for other in found if other.slug in book.rules and other not in taken), None)
        taken.add(old)
        if old and (is_noted or _says_it_is_removed(rule, vocabulary)):
            book.remove(book.rules[old.slug])
        elif not (old and rule.listing.homes and _is_the_same(rule, old)):
            _put(book, rule, old)
    for name in (name for reading in own.readings for name in removed_by_heading(reading, vocabulary)):
        if old := next((other for other in by_name.get(fold(name), []) if book.rules.get(other.slug) is other), None):
            book.remove(old)
    return book


def removed_by_heading(reading: Reading, vocabulary: Vocabulary) -> Iterator[str]:
    """A struck or noted heading needs no text under it."""
    for reason, heading in reading.furniture():
        name, note = split_qualifier(heading.plain)
        if reason == STRUCK_HEADING or (reason in (HEADING, TITLE) and _IS_REMOVED(vocabulary).fullmatch(note or "")):
            yield name


def _keys(rule: Rule) -> Iterator[str]:
    """Surest first."""
    yield from (f" id {id_}" for id_ in rule.listing.ids)
    if rule.name:
        yield fold(with_qualifier(rule.name, rule.qualifier))
        yield from map(fold, rule.aliases)
        base, value = split_qualifier(rule.name)
        yield from [fold(base)] * bool(value and re.search(r"\d", value))
    yield f" slug {rule.slug}"


def _of_its_kind(found: list[Rule], rule: Rule) -> list[Rule]:
    """A text replaces a text, and a line of stats another. Only army-list data can replace a datasheet."""
    fitting = [own for own in found if own.has_stats == rule.has_stats or not rule.fields]
    return sorted(fitting, key=lambda own: (own.has_stats != rule.has_stats, own.kind != rule.kind, own.is_variant))


def _says_it_is_removed(rule: Rule, vocabulary: Vocabulary) -> bool:
    heading = rule.entry.heading
    is_struck = bool(heading and not heading.in_force.strip())
    return is_struck or bool(_IS_REMOVED(vocabulary).fullmatch(rule.entry.whole_text()))


def _is_the_same(rule: Rule, old: Rule) -> bool:
    """A copy of a catalogue has many entries that it did not change."""
    sheet, before = rule.listing.datasheet, old.listing.datasheet
    same_sheet = not (sheet and before) or (sheet.facts(), sheet.fingerprint) == (
        before.facts(),
        before.fingerprint,
    )
    return same_sheet and (rule.name, rule.entry.whole_text()) == (old.name, old.entry.whole_text())


def _put(book: Book, rule: Rule, old: Rule | None) -> None:
    """It takes the other's place in the data, and its address too if it keeps its name."""
    if old and (old.has_stats != rule.has_stats or (old.listing.datasheet and not rule.listing.datasheet)):
        old = None
    if old and not rule.listing.homes:
        given = {fold(own.name): own for own in rule.fields}
        kept = [
            replace(own, value=given.pop(fold(own.name)).value) if fold(own.name) in given else own
            for own in old.fields
        ]
        entry = (
            replace(rule.entry, fields=(*kept, *given.values()), kind=old.entry.kind) if old.has_stats else rule.entry
        )
        is_renamed = fold(rule.name or "") != fold(old.name or "")
        own_slug = old.slug if not is_renamed else rule.slug
        rule = replace(rule, id=f"{book.edition}/{own_slug}", entry=entry, kind=old.kind, listing=old.listing)
        if old.kind != RULE or not is_renamed:
            rule = replace(rule, variant=old.variant, is_variant=old.is_variant)
    if (holder := book.rules.get(rule.slug)) and holder.slug != (old and old.slug):
        rule = replace(rule, id=f"{rule.id}.{book.edition}")
    book.put(rule, old and book.rules[old.slug])


def inherit_what_is_touched(book: Book, asked_about: Iterable[str]) -> None:
    """Only a rule that may cite something changed, or that has a new amendment, needs a page and links of its own."""
    spellings = (NAME_WORD.findall(split_qualifier(name)[0]) for name in book.changed_names)
    spelt = sorted(
        r"\W*".join(re.escape(word).replace("'", ".").replace("’", ".") for word in own) for own in spellings
    )
    names = re.compile(rf"\b(?:{'|'.join(own.removesuffix('s') for own in spelt if own)})(?:e?s)?\b", re.IGNORECASE)
    own_ids = {id_ for rule in book.rules.values() if rule.edition == book.edition for id_ in rule.listing.ids}
    changed_ids = own_ids - {id_ for rule in book.rules.values() if rule.inherited_from for id_ in rule.listing.ids}
    wanted = set(asked_about)
    for rule in [rule for rule in book.rules.values() if rule.edition != book.edition]:
        options = [sheet.unit, *sheet.unit.descendants()] if (sheet := rule.listing.datasheet) and changed_ids else []
        holds = {*rule.listing.modes, *(held.link_id for option in options for held in option.held)} & changed_ids
        texts = (text.plain for entry in rule.entries for text in entry.all_passages() if text is not entry.heading)
        if holds or book.id_of(rule) in wanted or (any(spelt) and any(map(names.search, texts))):
            book.inherit(rule)
    # A rule that the edition has amended still shares its other passages with the base's.
    for rule in [rule for rule in book.rules.values() if rule.replaces and rule.edition == book.edition]:
        book.rules[rule.slug] = with_own_passages(rule)

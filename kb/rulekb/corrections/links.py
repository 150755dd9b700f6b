"""The corrections that force or forbid a link."""

from collections import defaultdict

from rulekb_ingest.text import Text

from ..linking.citations import Citation
from ..linking.references import Linker, with_value
from ..model import Finding, Reference, Rule
from ..names import fold
from .schema import Correction
from .selecting import StaleError, nearest_words, quote_pattern, rule_selector


def correct_links(
    references: list[Reference], rules: dict[str, list[Rule]], corrections: list[Correction], linker: Linker
) -> tuple[list[Reference], list[Finding]]:
    wanted = [correction for correction in corrections if correction.kind in ("link", "unlink")]
    if not wanted:
        return references, []
    by_source: dict[str, list[Reference]] = defaultdict(list)
    for reference in references:
        by_source[reference.source].append(reference)
    selectors = {edition: rule_selector(members) for edition, members in rules.items()}
    stale = []
    for correction in wanted:
        try:
            rule = selectors[correction.edition or ""].select(correction)[0]
            if correction.kind == "link":
                by_source[rule.id] = _forced(by_source[rule.id], rule, correction, linker, list(rules))
            else:
                by_source[rule.id] = _without(by_source[rule.id], rule, correction, linker)
        except StaleError as error:
            stale.append(error.finding(correction))
    order = [rule.id for members in rules.values() for rule in members]
    return [reference for source in dict.fromkeys([*order, *by_source]) for reference in by_source[source]], stale


def _spots(rule: Rule, words: str) -> list[tuple[Text, int, int]]:
    entries = (rule._entry, *rule._conflicts)
    pattern = quote_pattern(words)
    spots = [
        (text, *m.span()) for entry in entries for text in entry.rule_passages() for m in pattern.finditer(text.plain)
    ]
    if not spots:
        raise StaleError(f'the rule does not say "{words}"', nearest_words(words, entries))
    return spots


def _touches(reference: Reference, spots: list[tuple[Text, int, int]]) -> bool:
    first, last = reference._start, reference._start + len(reference.text)
    return any(text is reference._passage and start < last and first < end for text, start, end in spots)


def _forced(
    references: list[Reference], rule: Rule, correction: Correction, linker: Linker, editions: list[str]
) -> list[Reference]:
    """The words are read as if they cited `to`. A name that the edition lacks makes a broken reference."""
    spots = _spots(rule, correction.text("text"))
    edition, _, name = correction.text("to").partition("/")
    if edition not in editions:
        edition, name = rule.edition, correction.text("to")
    forced = []
    for text, start, end in spots:
        citation = with_value(text.plain, Citation(start, end, name, None), linker.index(edition))
        if reference := linker.resolve(rule.id, edition, text, citation):
            forced.append(reference)
    return [reference for reference in references if not _touches(reference, spots)] + forced


def _without(references: list[Reference], rule: Rule, correction: Correction, linker: Linker) -> list[Reference]:
    spots = _spots(rule, correction.text("text")) if correction.text("text") else None
    name = correction.text("to")
    targets = {target.rule.id for target in linker.index(rule.edition).find(name)} if name else set()

    def is_forbidden(reference: Reference) -> bool:
        leads_there = not name or reference.target in targets or fold(reference.name) == fold(name)
        return leads_there and (spots is None or _touches(reference, spots))

    if spots is None and not targets and not any(map(is_forbidden, references)):
        raise StaleError(f'no rule is named "{name}", and this rule does not cite it')
    return [reference for reference in references if not is_forbidden(reference)]

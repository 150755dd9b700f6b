"""A rule for the terminal."""

from collections.abc import Iterator
from dataclasses import replace

from rulekb.graph.rules import RuleGraph
from rulekb.model.amendment import Amendment
from rulekb.model.reference import Reference
from rulekb.model.rule import Rule
from rulekb_ingest.evidence.numbers import is_under, number_key
from rulekb_ingest.model.blocks import plain_text
from rulekb_ingest.model.source import file_and_position
from rulekb_site.writers import labels, options
from rulekb_site.writers.terminal import Pen


def show_rule(kb: RuleGraph, rule: Rule, pen: Pen) -> Iterator[str]:
    where = f"{kb.edition(rule.edition).title} [{rule.id}]"
    yield f"{pen(labels.titled_with_kind(rule), 'bold', 'cyan')}  {pen(where, 'dim')}"
    yield from rule_body(rule, pen)
    yield from (line for own in kb.amendments_of(rule) for line in _amendment(own, pen))
    cited = dict.fromkeys(
        _cited(kb, reference)
        for reference in kb.references_from(rule)
        if reference.target != rule.id and not reference.is_optional
    )
    citing = kb.citing(rule)
    facts = {
        "Inherited from": [rule.inherited_from or ""],
        "In place of": [rule.replaces or ""],
        "Cites": list(cited),
        "Cited by": [
            other.title + (f" (in {other.edition})" if other.edition != rule.edition else "") for other in citing
        ],
        "Other editions": [
            f"{other.edition} {other.title} ({labels.relation_label(link)})" for other, link in kb.counterparts(rule)
        ],
    }
    yield from _facts(facts, pen)


def says_nothing_new(kb: RuleGraph, rule: Rule) -> bool:
    """It is inherited, and reads as its original does."""
    original = kb.original(rule)
    is_alike = (rule.entry.whole_text(), kb.amendments_of(rule)) == (
        original.entry.whole_text(),
        kb.amendments_of(original),
    )
    return original is not rule and is_alike


def show_clause(kb: RuleGraph, rule: Rule, number: str, pen: Pen) -> Iterator[str]:
    """With the clauses under it. A rule's own number gives the whole rule."""
    key = number_key(number)
    clauses = [clause for clause in rule.clauses if clause.number == number or is_under(number_key(clause.number), key)]
    if number == rule.number or not clauses:
        yield from show_rule(kb, rule, pen)
        return
    where = f"in {labels.numbered_title(rule)}, {kb.edition(rule.edition).title} [{rule.id}]"
    yield f"{pen(number, 'bold', 'cyan')}  {pen(where, 'dim')}"
    yield from (*pen.wrap(plain_text(clauses), "  "), "")
    numbers = {clause.number for clause in clauses}
    yield from (line for own in kb.amendments_of(rule) if own.clause in numbers for line in _amendment(own, pen))
    citing = (r.clause or kb.by_id[r.source].title for r in kb.references_to(rule) if r.number == number)
    yield from _facts({"Cited by": list(dict.fromkeys(citing))}, pen)


def _amendment(own: Amendment, pen: Pen) -> Iterator[str]:
    if own.status in ("applied", "already"):
        yield from _facts({"Amended by" if own.alterations else "Has the erratum of": [own.origin]}, pen)
        return
    what = "Erratum, not worked into the text" if own.doubt else "Ruling" if own.is_beside else own.kind.title()
    yield pen(f"  {what} ({own.origin}):", "yellow")
    yield from pen.wrap(f"{own.heading}\n{own.text}".strip(), "    ")


def _cited(kb: RuleGraph, reference: Reference) -> str:
    if not reference.target:
        return f"{reference.name} ({'ambiguous' if reference.candidates else 'not in these sources'})"
    if reference.number:
        return reference.number
    target = kb.rule(reference.target)
    return f"{reference.section or target.name}{f' (only in {target.edition})' if reference.broken else ''}"


def rule_body(rule: Rule, pen: Pen) -> Iterator[str]:
    yield from pen.wrap(
        replace(rule.entry, fields=tuple(replace(own, label=None) for own in rule.fields)).whole_text(flavour=False),
        "  ",
    )
    for conflict in rule.conflicts:
        yield ""
        yield pen(f"  The sources also give this other text, at {file_and_position(conflict.place)}:", "yellow")
        yield from pen.wrap(conflict.whole_text(), "  ")
    yield ""
    facts: dict[str, list[str]] = {
        "Flavour": [str(rule.entry.flavour or "")],
        "Options": [line for line in options.prices(rule) if not line.endswith(": 0")],
        "Belongs to": [rule.listing.owner or ", ".join(rule.listing.factions)],
        "Hidden": ["the data hides it from every army" * rule.entry.is_hidden],
        "Name": [rule.named_by if rule.named_by in ("inferred", "curated") else ""],
        "Also": list(rule.aliases),
        "Formerly": list(rule.formerly),
        "Tags": list(rule.tags),
        "Corrected": [
            f'"{run.was}" to "{run.text}"' for text in rule.entry.all_passages() for run in text.runs if run.was
        ],
        "Book": list(rule.books),
        "Used by": [
            user.name + (f" ({user.value})" if user.value else "")
            for user in rule.listing.users
            if user.name != rule.name
        ],
        "Source": list(dict.fromkeys(map(file_and_position, rule.sources))),
    }
    yield from _facts(facts, pen)


def _facts(facts: dict[str, list[str]], pen: Pen) -> Iterator[str]:
    for label, items in facts.items():
        if any(items):
            yield from (pen(line, "dim") for line in pen.wrap(f"{label}: {'; '.join(items)}", "  "))

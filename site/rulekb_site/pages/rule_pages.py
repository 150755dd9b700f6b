"""A page a rule, an A-Z index an edition, and the project's written pages."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from jinja2 import Environment
from markupsafe import Markup

from rulekb.compendium import Compendium
from rulekb.language.names import fold, sort_key
from rulekb.model.diff import Change
from rulekb.model.reference import Reference
from rulekb.model.rule import Rule
from rulekb_site.writers import addresses
from rulekb_site.writers.html import RuleText

from . import neighbourhood
from .templating import Page

_BLURB_LENGTH = 150


class RulePages:
    def __init__(self, kb: Compendium, env: Environment, text: RuleText, changes: list[Change]) -> None:
        self._kb, self._env, self._text = kb, env, text
        self._changes = {(change.old.id, change.new.id): change for change in changes if change.old and change.new}
        self._order = {edition.id: position for position, edition in enumerate(kb.editions)}

    def __iter__(self) -> Iterator[Page]:
        for edition in self._kb.editions:
            yield self._index(edition.id)
        yield from map(self._rule, self._kb.rules)
        for page in self._kb.pages:
            html = self._text.entry(page.entry, outside_links=True)
            body = self._env.get_template("written.jinja").render(title=page.title, html=html)
            yield Page(f"{page.id}.html", page.title, body, edition=page.edition)

    def _rule(self, rule: Rule) -> Page:
        kb = self._kb
        cited: dict[object, Reference] = {}
        for reference in kb.references_from(rule):
            if reference.target != rule.id:
                cited.setdefault(reference.target or fold(reference.name), reference)
        citing = kb.citing(rule)
        citing.sort(key=lambda other: other.edition != rule.edition)
        counterparts = [(other, link, self._changes[link.old, link.new]) for other, link in kb.counterparts(rule)]
        position = self._order[rule.edition]
        sure = [other for other, link, _ in counterparts if not link.debatable]
        picture = neighbourhood.picture(
            rule,
            citing,
            [kb.rule(reference.target) for reference in cited.values() if reference.target],
            [other for other in sure if self._order[other.edition] < position],
            [other for other in sure if self._order[other.edition] > position],
        )
        runs = [run for entry in rule.entries for text in entry.all_passages() for run in text.runs]
        body = self._env.get_template("rule.jinja").render(
            rule=rule,
            entry=rule.entry,
            text=self._text,
            cited=[self._cited(reference) for reference in cited.values()],
            citing=citing,
            counterparts=counterparts,
            picture=picture,
            has_marks=any("marked" in run.styles for run in runs),
            corrected=list(dict.fromkeys((run.was, run.text.strip()) for run in runs if run.was)),
            sources=list(dict.fromkeys((place.file, place.line) for place in rule.sources)),
        )
        title = f"{rule.title} · {kb.edition(rule.edition).badge}"
        return Page(rule.url, title, body, "rules", rule.edition, blurb(rule))

    def _cited(self, reference: Reference) -> Markup:
        name = self._kb.rule(reference.target).name if reference.target and not reference.section else None
        return self._text.link(reference, Markup.escape(name or reference.name))

    def _index(self, edition: str) -> Page:
        rules = self._kb.rules_in(edition)
        groups = [(letter, list(members)) for letter, members in groupby(sorted(rules, key=_letter_order), key=_letter)]
        tags = Counter(tag for rule in rules for tag in rule.tags)
        body = self._env.get_template("edition.jinja").render(
            edition=self._kb.edition(edition),
            count=len(rules),
            groups=groups,
            tags={tag: (index, tags[tag]) for index, tag in enumerate(sorted(tags, key=sort_key))},
            blurb=blurb,
        )
        return Page(addresses.edition_index(edition), self._kb.edition(edition).title, body, "rules", edition)


def blurb(rule: Rule) -> str:
    first = str(next(rule.entry.rule_passages(), ""))
    return first if len(first) <= _BLURB_LENGTH else first[:_BLURB_LENGTH].rsplit(" ", 1)[0] + "…"


def _letter(rule: Rule) -> str:
    first = sort_key(rule.name or "")[:1].upper()
    return "Unnamed" if rule.name is None else first if first.isupper() else "#"


def _letter_order(rule: Rule) -> tuple[bool, str]:
    return rule.name is None, _letter(rule)

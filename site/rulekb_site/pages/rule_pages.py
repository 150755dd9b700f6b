"""A page a rule, and the project's written pages."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import starmap
from typing import Any, cast

from jinja2 import Environment
from markupsafe import Markup

from rulekb.compendium import Compendium
from rulekb.language.names import fold
from rulekb.model.amendment import Amendment
from rulekb.model.datasheet import User
from rulekb.model.diff import Change, Diff
from rulekb.model.edition import Edition
from rulekb.model.lineage import Lineage
from rulekb.model.reference import Reference
from rulekb.model.rule import Rule
from rulekb_ingest.model.entry import ERRATUM, UNIT
from rulekb_ingest.model.source import position
from rulekb_ingest.readers import PLAIN_FORMATS
from rulekb_site.writers import labels
from rulekb_site.writers.html import RuleText, listed
from rulekb_site.writers.labels import blurb, points_of

from . import neighbourhood
from .books import Books
from .datasheets import Datasheets
from .long_lists import LongList, bulleted
from .stat_tables import StatTables
from .templating import Page


class Elsewhere:
    """What the other editions make of each rule. With no diffs, nothing."""

    def __init__(self, kb: Compendium, diffs: list[Diff]) -> None:
        self._kb = kb
        changes = [change for diff in diffs for change in diff.changes]
        self.unpaired: dict[Rule, list[tuple[Change, Edition]]] = defaultdict(list)
        for diff in diffs:
            for change in (change for change in diff.changes if not (change.old and change.new)):
                other = diff.new if change.old else diff.old
                if change.rule.edition not in kb.project.bases_of(other.id):
                    self.unpaired[change.rule].append((change, other))
        self._changes = {(change.old.id, change.new.id): change for change in changes if change.old and change.new}

    def counterparts(self, rule: Rule) -> list[tuple[Rule, Lineage, Change]]:
        linked = self._kb.counterparts(rule) if self._changes else ()
        return [(other, link, change) for other, link in linked if (change := self._changes.get((link.old, link.new)))]


class RulePages:
    def __init__(self, kb: Compendium, env: Environment, text: RuleText, tables: StatTables, books: Books) -> None:
        self._kb, self._env, self._text = kb, env, text
        self._tables, self._datasheets = tables, Datasheets(kb, env, text, tables)
        self._books, self._book_macros = books, cast(Any, env.get_template("book.jinja").module)
        self._amendment_macros: Any = env.get_template("amendment_parts.jinja").module
        parts: Any = env.get_template("parts.jinja").module
        self._user = cache(lambda user, value: parts.user(listed(text.rule_link(user)), value))
        self._bearers_and_citing = cache(self._find_bearers_and_citing)  # for its page, and for its long lists
        self._templates = [env.get_template(name) for name in ("rule.jinja", "listed.jinja")]
        self._unmarked = {own.source.name for own in kb.provenance.readings if own.format in ("pdf", *PLAIN_FORMATS)}
        self._order = {edition.id: position for position, edition in enumerate(kb.editions)}

    def long_lists(self) -> Iterator[LongList]:
        for rule in self._kb.rules:
            yield from self._bearers_and_citing(rule)[0].values()
        yield from self._datasheets.long_lists()

    def written(self) -> Iterator[Page]:
        for page in self._kb.pages:
            html = self._text.entry(page.entry, outside_links=True)
            body = self._env.get_template("written.jinja").render(title=page.title, html=html)
            yield Page(f"{page.id}.html", page.title, body, edition=page.edition)

    def page(self, elsewhere: Elsewhere, rule: Rule) -> Page:
        kb = self._kb
        cited: dict[object, list[Reference]] = defaultdict(list)
        for reference in kb.references_from(rule):
            if reference.target != rule.id and not reference.field and not rule.listing.datasheet:
                cited[reference.target or fold(reference.name)].append(reference)
        bearers, citing = self._bearers_and_citing(rule)
        counterparts = elsewhere.counterparts(rule)
        sure = [other for other, link, _ in counterparts if not link.debatable]
        runs = [run for entry in rule.entries for text in entry.all_passages() for run in text.runs]
        history, amendments = kb.histories[rule.edition], kb.amendments_of(rule)
        body = self._templates[bool(rule.listing.homes)].render(
            html=self._html(rule),
            events=history.of_rule(rule) if history.steps else [],
            beside=[own for own in amendments if own.is_beside and not self._is_of_a_clause(own, rule)],
            questions=[own for own in amendments if own.kind != ERRATUM and not self._is_of_a_clause(own, rule)],
            errata=[own for own in amendments if own.status in ("applied", "already")],
            beneath=kb.by_id.get(rule.inherited_from or rule.replaces or ""),
            layers=self._in_layers(rule),
            books=self._books,
            rule=rule,
            entry=rule.entry,
            text=self._text,
            cited=list(map(self._cited, cited.values())),
            citing=citing,
            counterparts=counterparts,
            unpaired=elsewhere.unpaired.get(rule, ()),
            picture=None if rule.has_stats else self._picture(rule, citing, cited.values(), sure),
            bearers=bearers,
            unlinked_users=self._unlinked_users(rule),
            namesakes=kb.namesakes(rule),
            points=points_of(rule),
            weapons=self._weapons(rule),
            has_marks=any("marked" in run.styles for run in runs),
            corrected=list(dict.fromkeys((run.was, run.text.strip()) for run in runs if run.was)),
            is_cut_by_layout=rule.entry.place.file in self._unmarked and not rule.number,
            sources=list(dict.fromkeys((place.file, position(place)) for place in rule.sources)),
        )
        title = f"{labels.numbered_title(rule)} · {kb.edition(rule.edition).badge}"
        return Page(rule.url, title, body, "rules", rule.edition, blurb(rule))

    def _in_layers(self, rule: Rule) -> list[tuple[Edition, Rule | None]]:
        """What stands for it in each edition that is based on its own."""
        layers = (own for own in self._kb.editions if rule.edition in self._kb.project.bases_of(own.id))
        return [(own, self._kb.in_force(rule, own.id)) for own in layers]

    def _is_of_a_clause(self, amendment: Amendment, rule: Rule) -> bool:
        return any(clause.number == amendment.clause for clause in rule.clauses)

    def _picture(
        self, rule: Rule, citing: list[Rule], cited: Iterable[list[Reference]], sure: list[Rule]
    ) -> neighbourhood.Picture | None:
        """`sure` are its undisputed counterparts. One of those alone is no picture: the page's head has it."""
        targets = [self._kb.rule(first.target) for first, *_ in cited if first.target]
        if not citing and not targets and len(sure) < 2:
            return None
        earlier = [other for other in sure if self._order[other.edition] < self._order[rule.edition]]
        later = [other for other in sure if self._order[other.edition] > self._order[rule.edition]]
        return neighbourhood.picture(rule, citing, targets, earlier, later)

    def _clause_notes(self, rule: Rule) -> dict[str, Markup]:
        """What cites each clause, and its history if it has one."""
        history, notes = self._kb.histories[rule.edition], dict[str, Markup]()
        shown = [own for own in self._kb.amendments_of(rule) if own.status == "shown"]
        citing: dict[str | None, dict[Markup, None]] = defaultdict(dict)
        for reference in self._kb.references_to(rule) if rule.clauses else ():
            source = self._kb.by_id[reference.source]
            citing[reference.number][self._text.clause_link(source, reference.clause)] = None
        for clause in rule.clauses:
            events = history.of_clause(rule, clause.number)
            has_news = not events[-1].is_earliest
            if citing[clause.number] or has_news:
                notes[clause.number] = self._book_macros.clause_notes(rule, citing[clause.number], has_news and events)
            for own in (own for own in shown if own.clause == clause.number):
                macro = self._amendment_macros.beside if own.is_beside else self._amendment_macros.question
                notes[clause.number] = notes.get(clause.number, Markup()) + macro(own, self._text, "../")
        return notes

    def _find_bearers_and_citing(self, rule: Rule) -> tuple[dict[str, LongList], list[Rule]]:
        """What has it, under a heading for each kind, with the value. And the rules whose words cite it."""
        bearers: dict[tuple[bool, bool, str], dict[tuple[Rule, str | None], None]] = defaultdict(dict)
        citing: dict[Rule, None] = {}
        for reference in self._kb.references_to(rule):
            source = self._kb.by_id[reference.source]
            if source.inherited_from and source.edition != rule.edition:
                continue  # its original is listed
            if source.listing.modes:
                continue  # its page says what it is a mode of
            if source.listing.datasheet or reference.field:
                bearers[reference.is_optional, source.kind != UNIT, source.kind][source, reference.value] = None
            elif source is not rule:
                citing[source] = None
        lists = {}
        for (is_optional, _, kind), found in sorted(bearers.items()):
            heading = f"{labels.kind_label(kind, several=True)} that {'may have' if is_optional else 'have'} it"
            pieces = partial(self._users, found)
            lists[heading] = LongList(f"users {rule.edition}", f"{rule.slug} {heading}", len(found), pieces)
        return lists, sorted(citing, key=lambda other: other.edition != rule.edition)

    def _users(self, found: Iterable[tuple[Rule, str | None]]) -> list[Markup]:
        return bulleted(starmap(self._user, found), "rk-users")

    def _unlinked_users(self, rule: Rule) -> list[User]:
        """Upgrades that have a rule and no page. A weapon's profile is often named a little unlike the weapon."""
        if rule.has_stats or not rule.listing.users:
            return []
        linked = {fold(self._kb.by_id[found.source].name or "") for found in self._kb.references_to(rule)}
        names = "\n".join([fold(rule.name or ""), *linked])
        return [user for user in rule.listing.users if not user.is_unit and fold(user.name) not in names]

    def _html(self, rule: Rule) -> Markup:
        if rule.listing.datasheet:
            return self._datasheets.html(rule, rule.listing.datasheet)
        return self._tables.tables(self._tables.modes(rule)) or self._text.with_clause_notes(
            rule.entry, self._clause_notes(rule)
        )

    def _weapons(self, mode: Rule) -> dict[Rule, Markup]:
        """Those of which it is a mode. If there is just one, with all its modes."""
        sources = (self._kb.by_id[reference.source] for reference in self._kb.references_to(mode))
        found = dict.fromkeys((source for source in sources if source.listing.modes), Markup())
        return {own: self._html(own) for own in found} if len(found) == 1 else found

    def _cited(self, references: list[Reference]) -> Markup:
        """One link for all the citations of a rule, with every value that they give it."""
        first = min(references, key=lambda own: own.is_in_passing)
        name = self._kb.rule(first.target).name if first.target and not first.section else None
        first = replace(first, number=None, explicit=not first.is_in_passing) if first.target else first
        values = ", ".join(dict.fromkeys(reference.value for reference in references if reference.value))
        link = self._text.link(replace(first, value=values), Markup.escape(name or first.name))
        return link + Markup(' <span class="rk-quiet">({})</span>').format(values) if values else link

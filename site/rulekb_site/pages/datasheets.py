"""A unit's page: its sizes, its stat lines, its weapons, its rules, and its options with their prices."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from jinja2 import Environment
from markupsafe import Markup, escape

from rulekb.army_lists.sheets.entries import main_text, rules_brought, rules_of
from rulekb.army_lists.sheets.facts import standard_bearers
from rulekb.army_lists.users import value_given
from rulekb.army_lists.wording import limit_words
from rulekb.compendium import Compendium
from rulekb.model.datasheet import Datasheet, Held, Option
from rulekb.model.rule import Rule
from rulekb_site.writers.html import RuleText, listed

from .long_lists import LongList, bulleted
from .stat_tables import Line, StatTables

# A longer list of choices is folded.
_LONGEST_OPEN_LIST = 8


class Datasheets:
    def __init__(self, kb: Compendium, env: Environment, text: RuleText, tables: StatTables) -> None:
        self._kb, self._text, self._tables = kb, text, tables
        self._macros: Any = env.get_template("datasheet.jinja").module
        self._options: dict[Option, Markup] = {}  # a shared list stands in hundreds of units
        self._names: dict[Option, Markup] = {}
        self._conditional_lists: dict[tuple[str, str], LongList] = {}
        self._optional_stats = cache(self._find_optional_stats)  # for its page, and for its long list

    def long_lists(self) -> Iterator[LongList]:
        for rule in self._kb.rules:
            if sheet := rule.listing.datasheet:
                yield self._optional_stats(rule, sheet)
                self._contents(rule.edition, sheet.unit)
        yield from (self._conditional_lists[key] for key in sorted(self._conditional_lists))

    def html(self, page: Rule, sheet: Datasheet) -> Markup:
        edition, unit, standard = page.edition, sheet.unit, standard_bearers(sheet.unit)
        lines = dict.fromkeys(self._lines(edition, standard))
        optional = self._optional_stats(page, sheet)
        rules = self._rules(edition, standard, list(unit.models()), self._marks(page))
        html: Markup = self._macros.datasheet(
            sheet=sheet,
            standard=self._tables.tables(lines),
            marked=[(line, own) for line in lines for own in line.varies],
            optional=optional,
            shows_optional=optional.length <= _LONGEST_OPEN_LIST or len({line.rule.kind for line in lines}) < 2,
            rules=[link for (_, held), link in rules.items() if not held.needs],
            conditional_rules=[(link, held.needs) for (_, held), link in rules.items() if held.needs],
            own_texts=[
                (self._text.rule_link(rule), self._text.entry(rule.entry, anchors=False))
                for rule in dict.fromkeys(rule for rule, held in rules if not held.needs)
                if rule.listing.owner == page.name
            ],
            options=self._contents(edition, unit),
        )
        return html

    def _find_optional_stats(self, page: Rule, sheet: Datasheet) -> LongList:
        """Of what it may take, and does not start with."""
        shown = {line[:2] for line in self._lines(page.edition, standard_bearers(sheet.unit))}
        optional = self._lines(page.edition, sheet.unit.descendants(conditional_too=False))
        lines = {line[:2]: line for line in optional if line[:2] not in shown}.values()
        bare = [line._replace(varies=()) if line.varies else line for line in lines]
        return LongList(f"stats {page.edition}", page.slug, len(bare), lambda: self._tables.pieces(bare))

    def _marks(self, unit: Rule) -> dict[str, Markup]:
        """By the name of each rule that an erratum gave it."""
        changes = ((own, change) for own in self._kb.amendments_of(unit) for change in own.alterations)
        return {change.now: self._text.mark(own, change.was) for own, change in changes if change.slug == unit.slug}

    def _lines(self, edition: str, options: Iterable[Option]) -> Iterator[Line]:
        for option in options:
            weapon = self._kb.by_data_id.get((edition, option.page_id))
            for held in option.held:
                if held.has_stats and not held.needs and (rule := self._kb.by_data_id.get((edition, held.link_id))):
                    yield Line(rule, weapon if weapon and weapon.listing.modes else None, held.cells, held.varies)

    def _rules(
        self, edition: str, bearers: list[Option], models: list[Option], marks: dict[str, Markup]
    ) -> dict[tuple[Rule, Held], Markup]:
        """Each with its value. One that only some of the models have says which."""
        found: dict[tuple[Rule, Held], list[Option]] = defaultdict(list)
        for bearer in bearers:
            for held in rules_of(bearer):
                if rule := self._kb.by_data_id.get((edition, held.link_id)):
                    found[rule, held].append(bearer)
        links = {}
        for (rule, held), having in found.items():
            only_some = all(bearer in models for bearer in having) and len(having) < len(models)
            note = ", ".join(dict.fromkeys(bearer.name for bearer in having)) if only_some else ""
            link = self._text.named_link(rule, held.name, value_given(held.name, rule))
            links[rule, held] = self._macros.rule(link + marks.get(held.name, ""), rule.kind, note)
        return links

    def _contents(self, edition: str, parent: Option) -> Markup:
        """What it starts with, then its models and choices, then what needs another choice or a certain army."""
        has = [part for part in parent.standard_parts() if part.sort == "upgrade" and parent.sort != "group"]
        options = list(_unwrapped(parent.options))
        choices = [own for own in options if not own.needs and _offers_a_choice(own)]
        conditional = [own for own in options if own.needs]
        if not (has or choices or conditional):
            return Markup()
        html: Markup = self._macros.contents(
            [(self._name(edition, own), own) for own in has],
            [self._option(edition, own) for own in sorted(choices, key=lambda own: not _holds_models(own))],
            conditional and self._conditional(edition, conditional),
            list(dict.fromkeys(own.name for own in conditional)),
        )
        return html

    def _conditional(self, edition: str, options: list[Option]) -> LongList:
        """Named by what it says, as many units have the same."""
        lines = bulleted(self._option(edition, own) for own in options)
        html = "".join(lines)
        found = LongList(f"options {edition}", html, html.count("<li"), lambda: lines)
        return self._conditional_lists.setdefault((edition, found.key), found)

    def _option(self, edition: str, option: Option) -> Markup:
        if option not in self._options:
            size = len(option.descendants(conditional_too=False))
            # What only some armies have is named, and not unfolded into hundreds of units.
            is_only_named = option.needs and size > _LONGEST_OPEN_LIST
            contents = self._contents(edition, option) if option.options and not is_only_named else ""
            is_long = not _holds_models(option) and size > _LONGEST_OPEN_LIST and contents
            brought = ((self._kb.by_data_id.get((edition, own.link_id)), own.name) for own in rules_brought(option))
            rules = [
                listed(self._text.named_link(rule, name, value_given(name, rule))) for rule, name in brought if rule
            ]
            self._options[option] = self._macros.option(self._name(edition, option), option, rules, contents, is_long)
        return self._options[option]

    def _name(self, edition: str, option: Option) -> Markup:
        if option not in self._names:
            rule = self._kb.by_data_id.get((edition, "" if option.sort == "group" else main_text(option)))
            self._names[option] = listed(self._text.named_link(rule, option.name)) if rule else escape(option.name)
        return self._names[option]


def _holds_models(option: Option) -> bool:
    return option.sort == "model" or (option.sort == "group" and any(option.models()))


def _unwrapped(options: Iterable[Option]) -> Iterator[Option]:
    """A group without a limit is no heading if all that it holds is for some armies only."""
    for option in options:
        is_bare = option.sort == "group" and not option.needs and not limit_words(option)
        inner = list(_unwrapped(option.options)) if is_bare else []
        yield from inner if inner and all(own.needs for own in inner) else [option]


def _offers_a_choice(option: Option) -> bool:
    """Else it is equipment, which its bearer's line names."""
    if option.sort == "group":
        return any(own.needs or _offers_a_choice(own) for own in option.options)
    is_settled = option.is_fixed and option.maximum in (option.minimum, None)
    return option.sort == "model" or not is_settled or any(own.needs or _offers_a_choice(own) for own in option.options)

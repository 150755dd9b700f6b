"""A unit's page: its stat lines, its weapons, its rules, and its options with their prices."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from jinja2 import Environment
from markupsafe import Markup, escape

from rulekb.army_lists.units import main_text, models_of
from rulekb.army_lists.users import value_given
from rulekb.compendium import Compendium
from rulekb.model.datasheet import Option
from rulekb.model.rule import Rule
from rulekb_ingest.model.catalogue import Modifier
from rulekb_site.writers.html import RuleText

from .stat_tables import StatTables

# A longer list of choices is folded.
_LONGEST_OPEN_LIST = 8

Line = tuple[Rule, tuple[Modifier, ...]]


class Datasheets:
    def __init__(self, kb: Compendium, env: Environment, text: RuleText, tables: StatTables) -> None:
        self._kb, self._text, self._tables = kb, text, tables
        self._macros: Any = env.get_template("datasheet.jinja").module
        self._options: dict[Option, Markup] = {}  # a shared list stands in hundreds of units
        self._names: dict[Option, Markup] = {}

    def html(self, unit: Rule, sheet: Option) -> Markup:
        edition, models = unit.edition, list(models_of(sheet))
        standard = dict.fromkeys((sheet, *models, *(part for own in (sheet, *models) for part in own.all_fixed())))
        lines = dict.fromkeys(self._lines(edition, standard))
        optional = dict.fromkeys(self._lines(edition, sheet.descendants(conditional_too=False)))
        others = [line for line in optional if line not in lines]
        bearers = [bearer for bearer in standard if bearer.sort != "upgrade" or not main_text(bearer)]
        rules = self._rules(edition, bearers, models)
        has_standard_weapons = len({rule.kind for rule, _ in lines}) > 1
        html: Markup = self._macros.datasheet(
            standard=self._tables.tables(lines),
            optional=self._tables.tables(others),
            optional_count=len(others),
            shows_optional=len(others) <= _LONGEST_OPEN_LIST or not has_standard_weapons,
            rules=[link for (_, _, conditional), link in rules.items() if not conditional],
            conditional_rules=[link for (_, _, conditional), link in rules.items() if conditional],
            own_texts=[
                (self._text.rule_link(rule), self._text.entry(rule.entry, anchors=False))
                for rule in dict.fromkeys(rule for rule, _, conditional in rules if not conditional)
                if rule.owner == unit.name
            ],
            options=self._contents(edition, sheet),
            varies=any(rule.entry.varies for rule, _ in lines),
        )
        return html

    def _lines(self, edition: str, options: Iterable[Option]) -> Iterator[Line]:
        for option in options:
            for held in option.held:
                if (
                    held.has_stats
                    and not held.is_conditional
                    and (rule := self._kb.by_data_id.get((edition, held.link_id)))
                ):
                    yield rule, held.modifiers

    def _rules(self, edition: str, bearers: list[Option], models: list[Option]) -> dict[tuple[Rule, str, bool], Markup]:
        """Each with its value. One that only some of the models have says which."""
        found: dict[tuple[Rule, str, bool], list[Option]] = defaultdict(list)
        for bearer in bearers:
            for held in bearer.held:
                if not held.has_stats and (rule := self._kb.by_data_id.get((edition, held.link_id))):
                    found[rule, held.name, held.is_conditional].append(bearer)
        links = {}
        for key, having in found.items():
            rule, name, _ = key
            only_some = all(bearer in models for bearer in having) and len(having) < len(models)
            note = ", ".join(dict.fromkeys(bearer.name for bearer in having)) if only_some else ""
            links[key] = self._macros.rule(self._text.named_link(rule, name, value_given(name, rule)), rule.kind, note)
        return links

    def _contents(self, edition: str, parent: Option) -> Markup:
        """What it has, then its models and choices, then what only some armies may take."""
        has, choices, conditional = [], [], []
        for option in parent.options:
            if option.is_conditional:
                conditional.append(self._macros.brief(self._name(edition, option), option))
            elif _is_plain_equipment(option):
                has.append(self._macros.brief(self._name(edition, option), option))
            elif option.sort != "group" or option.options:
                choices.append(self._option(edition, option))
        if not (has or choices or conditional):
            return Markup()
        html: Markup = self._macros.contents(has, choices, conditional)
        return html

    def _option(self, edition: str, option: Option) -> Markup:
        if option not in self._options:
            is_long = option.sort != "model" and len(option.descendants(conditional_too=False)) > _LONGEST_OPEN_LIST
            contents = self._contents(edition, option) if option.options else ""
            self._options[option] = self._macros.option(self._name(edition, option), option, contents, is_long)
        return self._options[option]

    def _name(self, edition: str, option: Option) -> Markup:
        if option not in self._names:
            data_id = "" if option.sort == "group" else option.unit_id or main_text(option)
            rule = self._kb.by_data_id.get((edition, data_id))
            self._names[option] = self._text.named_link(rule, option.name) if rule else escape(option.name)
        return self._names[option]


def _is_plain_equipment(option: Option) -> bool:
    has_no_choice = option.minimum == option.maximum or option.maximum is None
    return option.is_fixed and option.sort == "upgrade" and has_no_choice and not option.options

"""Entries of one kind as a table: a column a field."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment
from markupsafe import Markup, escape

from rulekb.compendium import Compendium
from rulekb.model.rule import Rule
from rulekb_ingest.evidence.kinds import is_figure
from rulekb_ingest.model.catalogue import Modifier, modified
from rulekb_ingest.model.entry import Field
from rulekb_site.writers.html import RuleText

# A column is narrow if this share of its values are figures.
_FIGURE_SHARE = 0.8


@dataclass(frozen=True)
class Columns:
    narrow: list[str]
    wide: list[str]

    @classmethod
    def of(cls, rules: Iterable[Rule]) -> "Columns":
        values: dict[str, list[str]] = defaultdict(list)
        for rule in rules:
            for field in rule.fields:
                values[field.name].append(field.value.plain)
        narrow = [name for name, found in values.items() if sum(map(is_figure, found)) >= len(found) * _FIGURE_SHARE]
        return cls(narrow, [name for name in values if name not in narrow])


class StatTables:
    """A weapon stands in hundreds of tables, so its cells are rendered once."""

    def __init__(self, kb: Compendium, env: Environment, text: RuleText) -> None:
        self._text = text
        self._macros: Any = env.get_template("stats.jinja").module
        by_kind: dict[tuple[str, str], list[Rule]] = defaultdict(list)
        for rule in kb.rules:
            by_kind[rule.edition, rule.kind].append(rule)
        self._columns = {key: Columns.of(rules) for key, rules in by_kind.items()}
        self._rows: dict[tuple[Rule, tuple[Modifier, ...]], Markup] = {}

    def columns(self, rule: Rule) -> Columns:
        return self._columns[rule.edition, rule.kind]

    def cells(self, rule: Rule, modifiers: tuple[Modifier, ...] = ()) -> Markup:
        if (rule, modifiers) not in self._rows:
            values = {field.name: self._value(field, modifiers) for field in rule.fields}
            link = self._text.named_link(rule, rule.name or rule.title) if modifiers or not rule.variant else None
            self._rows[rule, modifiers] = self._macros.cells(
                link or self._text.rule_link(rule), self.columns(rule), values
            )
        return self._rows[rule, modifiers]

    def tables(self, lines: Iterable[tuple[Rule, tuple[Modifier, ...]]]) -> Markup:
        """One for each kind, in the order in which the kinds first come."""
        by_kind: dict[str, list[tuple[Rule, tuple[Modifier, ...]]]] = defaultdict(list)
        for line in dict.fromkeys(lines):
            by_kind[line[0].kind].append(line)
        return Markup("").join(
            self._macros.table(kind, self.columns(own[0][0]), [self.cells(*line) for line in own])
            for kind, own in by_kind.items()
        )

    def _value(self, field: Field, modifiers: tuple[Modifier, ...]) -> Markup:
        changed = modified(field.value.plain, field.type_id, modifiers)
        return self._text.passage(field.value) if changed == field.value.plain else escape(changed)

"""Entries of one kind as a table: a column a field."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from jinja2 import Environment
from markupsafe import Markup, escape

from rulekb.army_lists.wording import name_of_mode
from rulekb.compendium import Compendium
from rulekb.model.datasheet import Varying
from rulekb.model.rule import Rule
from rulekb_ingest.evidence.kinds import is_figure
from rulekb_site.writers.html import RuleText, listed

# A column is narrow if this share of its values are figures.
_FIGURE_SHARE = 0.8
# On a phone it is as wide as this share of its values, or as its heading in smaller type, up to so many characters.
_FITTING_SHARE, _SMALL_TYPE, _WIDEST = 0.98, 0.85, 8


class Line(NamedTuple):
    """A row of stats, perhaps as one unit has it."""

    rule: Rule
    weapon: Rule | None = None  # of which it is a mode
    cells: tuple[tuple[str, str], ...] = ()
    varies: tuple[Varying, ...] = ()


@dataclass(frozen=True)
class Columns:
    narrow: list[str]
    wide: list[str]
    widths: str  # of the narrow ones on a phone, as CSS

    @classmethod
    def of(cls, rules: Iterable[Rule]) -> "Columns":
        values: dict[str, list[str]] = defaultdict(list)
        for rule in rules:
            for field in () if rule.listing.modes else rule.fields:
                values[field.name].append(field.value.plain)
        narrow = [name for name, found in values.items() if sum(map(is_figure, found)) >= len(found) * _FIGURE_SHARE]
        usual = {name: sorted(map(len, values[name]))[int(len(values[name]) * _FITTING_SHARE)] for name in narrow}
        widths = (min(max(usual[name], round(len(name) * _SMALL_TYPE)), _WIDEST) + 1 for name in narrow)
        return cls(narrow, [name for name in values if name not in narrow], " ".join(f"{own}fr" for own in widths))


class StatTables:
    """A weapon stands in hundreds of tables, so its cells are rendered once."""

    def __init__(self, kb: Compendium, env: Environment, text: RuleText) -> None:
        self._kb, self._text = kb, text
        self._macros: Any = env.get_template("stats.jinja").module
        by_kind: dict[tuple[str, str], list[Rule]] = defaultdict(list)
        for edition, rules in kb.by_edition.items():
            for rule in rules:
                by_kind[edition, rule.kind].append(rule)
        self._columns = {key: Columns.of(rules) for key, rules in by_kind.items()}
        self._openings: dict[tuple[str, str], Markup] = {}
        self._rows: dict[Line, Markup] = {}

    def columns(self, rule: Rule) -> Columns:
        return self._columns[rule.edition, rule.kind]

    def rows(self, rules: Iterable[Rule]) -> Iterator[tuple[Rule, Markup]]:
        """For a table of a whole kind. A weapon has a row for each of its modes, and a mode has no other."""
        rules = list(rules)
        modes = {line.rule for rule in rules for line in self.modes(rule)}
        for rule in rules:
            yield from ((rule, self._cells(line)) for line in self.modes(rule) or [Line(rule)] * (rule not in modes))

    def modes(self, weapon: Rule) -> list[Line]:
        found = (self._kb.by_data_id.get((weapon.edition, id_)) for id_ in weapon.listing.modes)
        return [Line(mode, weapon) for mode in dict.fromkeys(found) if mode]

    def tables(self, lines: Iterable[Line]) -> Markup:
        return Markup("".join(self.pieces(lines)))

    def pieces(self, lines: Iterable[Line]) -> Iterator[Markup]:
        """A table for each kind, in the order in which the kinds first come."""
        by_kind: dict[str, list[Line]] = defaultdict(list)
        for line in lines:
            by_kind[line.rule.kind].append(line)
        for kind, own in by_kind.items():
            if (key := (own[0].rule.edition, kind)) not in self._openings:
                self._openings[key] = self._macros.opening(kind, self._columns[key])
            yield self._openings[key]
            yield from dict.fromkeys(map(self._row, own))
            yield self._macros.closing

    def _row(self, line: Line) -> Markup:
        if line not in self._rows:
            self._rows[line] = self._macros.row + self._cells(line)
        return self._rows[line]

    def _cells(self, line: Line) -> Markup:
        rule, now = line.rule, dict(line.cells)
        own = {f.name: self._text.passage(f.value) for f in rule.fields if now.get(f.name) in (None, str(f.value))}
        values = {name: escape(value) for name, value in now.items() if name not in own} | own
        values |= {name: values.get(name, "") + Markup("<sup>†</sup>") for name in {own.field for own in line.varies}}
        return listed(self._macros.cells(self._name(line), self.columns(rule), values))

    def _name(self, line: Line) -> Markup:
        rule, weapon = line.rule, line.weapon
        if weapon:
            return self._text.named_link(weapon, name_of_mode(weapon.name or "", rule.name or ""))
        return self._text.named_link(rule, rule.name or rule.title) if line.cells else self._text.rule_link(rule)

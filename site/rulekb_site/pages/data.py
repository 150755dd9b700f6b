"""What the scripts need for search, previews and handouts.

Links in the HTML start with "../", and the scripts put the way to the site's top in its place.
"""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import permutations, starmap
from typing import Any, NamedTuple

from jinja2 import Environment
from markupsafe import Markup

from rulekb.compendium import Compendium
from rulekb.language.names import digest, fold
from rulekb.model.diff import Change, Diff, Value
from rulekb.model.edition import Edition
from rulekb.model.rule import Rule
from rulekb_ingest.evidence.vocabulary import Vocabulary, any_of
from rulekb_ingest.model.entry import RULE
from rulekb_site.writers import addresses, labels
from rulekb_site.writers.changes import headline
from rulekb_site.writers.html import RuleText, colour_classes

from .army_data import ArmyData
from .assets import VERSION_LENGTH, as_json, data_file
from .stat_tables import StatTables

# A preview loads one file of this many rules: about 100 kB.
RULES_PER_FILE = 120
# A search in the texts loads all of these, which have no markup.
_RULES_PER_FILE_OF_WORDS = 1200
_BADGE = re.compile(r'<span class="rk-badge.*?</span>')
_BLOCK_EDGE = re.compile(r"<(?:/p|/h\d|br|t[dh]|d[td]|/dl|/table)\b[^>]*>")
_TAG = re.compile(r"<[^>]*>")


class _Texts(NamedTuple):
    html: str
    cited: list[int]
    missing: Sequence[object]
    conflicts: list[Markup]
    parameter: str | None
    has_stats: int
    varies: int


class _Written(NamedTuple):
    name: str
    version: str
    file: tuple[str, str]


class ScriptData:
    """The files refer to rules by position, so the list of names gives the version of each, and takes no other."""

    def __init__(self, kb: Compendium, env: Environment, text: RuleText, tables: StatTables) -> None:
        self._beside: Callable[..., Markup] = env.get_template("amendment_parts.jinja").module.beside  # type: ignore[attr-defined]
        self._kb, self._text, self._tables = kb, text, tables
        self._number = {rule.id: index for index, rule in enumerate(kb.rules)}
        self._edition_number = {edition.id: index for index, edition in enumerate(kb.editions)}
        self._numbering = "\n".join(self._number)

    def files(self, diffs: list[Diff]) -> Iterator[tuple[str, str]]:
        written = [*self.of_each_edition, *starmap(self._written, self._changes(diffs))]
        yield from (own.file for own in written)
        yield data_file("names", "", as_json({**self._names(), "versions": {own.name: own.version for own in written}}))

    @cached_property
    def of_each_edition(self) -> list[_Written]:
        return list(starmap(self._written, self._contents()))

    def _written(self, name: str, data: object) -> _Written:
        packed = as_json(data)
        version = digest(self._numbering + packed, VERSION_LENGTH)
        return _Written(name, version, data_file(name, version, packed))

    def _contents(self) -> Iterator[tuple[str, object]]:
        kb = self._kb
        texts = list(map(self._texts, kb.rules))
        for start in range(0, len(texts), RULES_PER_FILE):
            yield f"text-{start // RULES_PER_FILE}", [_trimmed(*row) for row in texts[start : start + RULES_PER_FILE]]
        for start in range(0, len(texts), _RULES_PER_FILE_OF_WORDS):
            rows = texts[start : start + _RULES_PER_FILE_OF_WORDS]
            yield f"words-{start // _RULES_PER_FILE_OF_WORDS}", [_words(row.html, *row.conflicts) for row in rows]
        for edition, position in self._edition_number.items():
            army = ArmyData(kb, edition, self._number).json()
            yield f"army-{position}", {**army, "spellings": self._spellings(edition)}

    def _changes(self, diffs: list[Diff]) -> Iterator[tuple[str, object]]:
        for diff in diffs:
            pairs = [self._pair(change, diff) for change in diff.changes if change.old and change.new]
            name = f"changes-{self._edition_number[diff.old.id]}-{self._edition_number[diff.new.id]}"
            near = (change for change in diff.changes if change.nearest)
            nearest = {self._number[own.rule.id]: [self._number[rule.id] for rule in own.nearest] for own in near}
            complete = [
                own.complete or other.id in self._kb.project.bases_of(own.id)
                for own, other in permutations((diff.old, diff.new))
            ]
            yield name, {"complete": complete, "pairs": pairs, "nearest": nearest}

    def _names(self) -> dict[str, Any]:
        kb, colours = self._kb, colour_classes(self._kb.editions)
        kinds = list(dict.fromkeys([RULE, *(rule.kind for rule in kb.rules)]))
        return {
            "kinds": kinds,
            "factions": [
                [self._edition_number[edition.id], name, addresses.faction(edition.id, name)]
                for edition in kb.editions
                for name in kb.factions(edition.id)
            ],
            "hasIntroductions": any(map(kb.introductions, kb.by_edition)),
            "perFile": RULES_PER_FILE,
            "perFileOfWords": _RULES_PER_FILE_OF_WORDS,
            "editions": [
                {
                    "id": edition.id,
                    "title": edition.title,
                    "badge": edition.badge,
                    "marked": edition.marked,
                    "modelKinds": sorted(kb.army_lists(edition.id).roles.model_kinds),
                    "colour": colours[edition.id],
                    "systems": sorted({rule.listing.system for rule in kb.rules_in(edition.id) if rule.listing.system}),
                    **self._inheritance(edition),
                }
                for edition in kb.editions
            ],
            "vocabulary": _script_vocabulary(kb.vocabulary),
            "rules": [self._name_row(rule, kinds.index(rule.kind)) for rule in kb.rules],
        }

    def _inheritance(self, edition: Edition) -> dict[str, Any]:
        """What stands in place of each rule of its base that it does not share, and the original of each copy."""
        kb, number = self._kb, self._number
        if not edition.base:
            return {}
        now = {rule: kb.in_force(rule, edition.id) for rule in kb.rules_in(edition.base)}
        copies = (rule for rule in kb.rules_in(edition.id) if rule.inherited_from and rule.edition == edition.id)
        return {
            "base": self._edition_number[edition.base],
            "instead": {number[rule.id]: own and number[own.id] for rule, own in now.items() if own is not rule},
            "copies": {number[rule.id]: number[kb.original(rule).id] for rule in copies},
        }

    @cached_property
    def _section_uses(self) -> Counter[tuple[str, str]]:
        return Counter((rule.edition, str(own.heading)) for rule in self._kb.rules for own in rule.entry.sections)

    def _name_row(self, rule: Rule, kind: int) -> list[Any]:
        return _trimmed(
            self._edition_number[rule.edition],
            rule.slug,
            rule.title,
            [self._number[other.id] for other, link in self._kb.counterparts(rule) if not link.debatable],
            rule.aliases,
            [*rule.formerly, *rule.replaced_names],
            _section_names(rule, self._section_uses),
            kind,
            rule.name if rule.variant else None,
            rule.number,
            [[clause.number] for clause in rule.clauses] + _section_numbers(rule),
        )

    def _texts(self, rule: Rule) -> _Texts:
        dependencies = self._kb.dependencies(rule.edition)
        own = self._tables.tables(self._tables.modes(rule)) or self._text.entry(rule.entry, anchors=False)
        beside = (self._beside(one, self._text, "../") for one in self._kb.amendments_of(rule) if one.is_beside)
        return _Texts(
            Markup().join((own, *beside)),
            [self._number[cited] for cited in dependencies.cited_by(rule.id)],
            dependencies.missing_for(rule.id),
            [self._text.entry(conflict, anchors=False) for conflict in rule.conflicts],
            rule.parameter,
            int(rule.has_stats),
            int(rule.entry.varies),
        )

    def _spellings(self, edition: str) -> list[tuple[str, int]]:
        """Other names under which the edition's own lists cite a rule: "Large Blast" for Blast."""
        cited = (reference for rule in self._kb.rules_in(edition) for reference in self._kb.references_from(rule))
        listed = {(r.name, r.target) for r in cited if r.target and r.explicit and not r.broken and not r.section}
        return sorted(
            (name, self._number[target])
            for name, target in listed
            if fold(name) != fold(self._kb.by_id[target].name or "")
        )

    def _pair(self, change: Change, diff: Diff) -> dict[str, Any]:
        assert change.old and change.new
        link = change.lineage
        row = {
            "status": change.status,
            "values": [_value_row(value) for value, _ in headline(change)],
            "url": labels.has_comparison(change) and addresses.comparison(change),
            "note": link and link.note,
            "falseFriend": link and link.false_friend,
            "debatable": link and link.debatable,
            "indirect": [labels.indirect_line(chain, diff) for chain in change.indirect],
        }
        return {
            "old": self._number[change.old.id],
            "new": self._number[change.new.id],
            **{key: value for key, value in row.items() if value},
        }


def _words(*markup: str) -> str:
    return html.unescape(_TAG.sub("", _BLOCK_EDGE.sub(" ", _BADGE.sub("", " ".join(markup)))))


def _script_vocabulary(vocabulary: Vocabulary) -> dict[str, str]:
    """Patterns for reading an army list."""
    return {
        "headings": any_of((*vocabulary.rules, *vocabulary.list_headings)),
        "ruleHeadings": any_of(vocabulary.rules),
        "closingNouns": any_of((*vocabulary.described, *vocabulary.sorts)),
        "classNouns": f"(?:{any_of(vocabulary.bearers)} )?{any_of(vocabulary.classes)}",
        "costs": any_of(vocabulary.costs),
    }


def _section_names(rule: Rule, uses: Counter[tuple[str, str]]) -> list[list[str]]:
    """Sections are found by name too, unless it is a single word that several have, such as "Actions"."""
    pairs = zip((str(own.heading) for own in rule.entry.sections), addresses.section_anchors(rule.entry), strict=True)
    named = ([name, anchor] for name, anchor in pairs if " " in name or uses[rule.edition, name] == 1)
    return list(named) if rule.kind == RULE else []


def _section_numbers(rule: Rule) -> list[list[str]]:
    pairs = zip(rule.entry.sections, addresses.section_anchors(rule.entry), strict=True)
    return [[section.number, anchor] for section, anchor in pairs if section.number]


def _value_row(value: Value) -> list[Any]:
    before, after = ("", "") if value.field and labels.is_whole_field(value) else (value.before, value.after)
    option = labels.priced_thing(value) if value.kind == "cost" else ""
    return _trimmed(value.old, value.new, value.field, before, after, option)


def _trimmed(*cells: Any) -> list[Any]:
    row = list(cells)
    while len(row) > 1 and not row[-1]:
        row.pop()
    return row

"""What the scripts need for search, previews and handouts. It loads through script tags, which also work from disk.

Links in the HTML start with "../", and the scripts put the way to the site's top in its place.
"""

import json
from collections.abc import Iterator
from typing import Any

from rulekb.compendium import Compendium
from rulekb.model.diff import Change, Diff, Value
from rulekb.model.rule import Rule
from rulekb_ingest.evidence.vocabulary import Vocabulary, any_of
from rulekb_ingest.model.entry import RULE
from rulekb_site.writers import addresses, labels
from rulekb_site.writers.changes import headline
from rulekb_site.writers.html import RuleText, colour_classes

# A preview loads one file of this many rules: about 100 kB.
RULES_PER_FILE = 120


def data_files(kb: Compendium, text: RuleText, diffs: list[Diff]) -> Iterator[tuple[str, str]]:
    number = {rule.id: index for index, rule in enumerate(kb.rules)}
    edition_number = {edition.id: index for index, edition in enumerate(kb.editions)}
    colours = colour_classes(kb.editions)
    kind_number = {kind: index for index, kind in enumerate(dict.fromkeys([RULE, *(rule.kind for rule in kb.rules)]))}
    names = {
        "kinds": list(kind_number),
        "factions": [
            [edition_number[edition.id], name, addresses.faction(edition.id, name)]
            for edition in kb.editions
            for name in kb.factions(edition.id)
        ],
        "perFile": RULES_PER_FILE,
        "editions": [
            {"id": e.id, "title": e.title, "badge": e.badge, "marked": e.marked, "colour": colours[e.id]}
            for e in kb.editions
        ],
        "vocabulary": _script_vocabulary(kb.vocabulary),
        "rules": [
            _trimmed(
                [
                    edition_number[rule.edition],
                    rule.slug,
                    rule.title,
                    [number[other.id] for other, link in kb.counterparts(rule) if not link.debatable],
                    [*rule.aliases],
                    [*rule.formerly, *rule.replaced_names],
                    _section_names(rule),
                    kind_number[rule.kind],
                    rule.name if rule.variant else None,
                ]
            )
            for rule in kb.rules
        ],
    }
    yield _script("names", names)
    for start in range(0, len(kb.rules), RULES_PER_FILE):
        rows = [
            [
                text.entry(rule.entry, anchors=False),
                [number[cited] for cited in kb.dependencies(rule.edition).cited_by(rule.id)],
                kb.dependencies(rule.edition).missing_for(rule.id),
                [text.entry(conflict, anchors=False) for conflict in rule.conflicts],
                rule.parameter,
            ]
            for rule in kb.rules[start : start + RULES_PER_FILE]
        ]
        yield _script(f"text-{start // RULES_PER_FILE}", list(map(_trimmed, rows)))
    for diff in diffs:
        name = f"changes-{edition_number[diff.old.id]}-{edition_number[diff.new.id]}"
        complete = [diff.old.complete, diff.new.complete]
        yield _script(
            name, {"complete": complete, "pairs": [_pair(c, diff, number) for c in diff.changes if c.old and c.new]}
        )


def _script_vocabulary(vocabulary: Vocabulary) -> dict[str, str]:
    """Patterns for reading an army list."""
    return {
        "headings": any_of((*vocabulary.rules, *vocabulary.list_headings)),
        "closingNouns": any_of((*vocabulary.described, *vocabulary.sorts)),
        "costs": any_of(vocabulary.costs),
    }


def _section_names(rule: Rule) -> list[list[str]]:
    """Sections are found by name too, unless the name is a single word such as "Actions"."""
    pairs = zip(rule.entry.sections, addresses.section_anchors(rule.entry), strict=True)
    return [
        [str(section.heading), anchor]
        for section, anchor in pairs
        if rule.kind == RULE and " " in str(section.heading) and not section.is_field
    ]


def _pair(change: Change, diff: Diff, number: dict[str, int]) -> dict[str, Any]:
    assert change.old and change.new
    link = change.lineage
    row = {
        "status": change.status,
        "values": [[value.old, value.new, _lead(value), value.after] for value, _ in headline(change)],
        "url": labels.has_comparison(change) and addresses.comparison(change),
        "note": link and link.note,
        "falseFriend": link and link.false_friend,
        "debatable": link and link.debatable,
        "indirect": [labels.indirect_line(chain, diff) for chain in change.indirect],
    }
    return {
        "old": number[change.old.id],
        "new": number[change.new.id],
        **{key: value for key, value in row.items() if value},
    }


def _trimmed(row: list[Any]) -> list[Any]:
    while len(row) > 1 and not row[-1]:
        row.pop()
    return row


def _script(name: str, data: object) -> tuple[str, str]:
    return f"assets/data/{name}.js", f'rulekb.provide("{name}",{json.dumps(data, separators=(",", ":"))});\n'


def _lead(value: Value) -> str:
    return (
        f"{value.field}: {value.before}" if value.field and not value.before.startswith(value.field) else value.before
    )

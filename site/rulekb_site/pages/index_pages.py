"""The ways into an edition: its rules from A to Z, each other kind of entry, and each faction."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import groupby
from typing import Any, cast

from jinja2 import Environment
from markupsafe import Markup

from rulekb.compendium import Compendium
from rulekb.language.names import sort_key
from rulekb.model.edition import Edition
from rulekb.model.rule import Rule
from rulekb_ingest.model.entry import RULE, UNIT
from rulekb_site.writers import addresses, labels
from rulekb_site.writers.html import RuleText
from rulekb_site.writers.labels import blurb, letter_of

from .books import Books
from .long_lists import LongList, bulleted
from .stat_tables import StatTables
from .templating import Page


class IndexPages:
    def __init__(self, kb: Compendium, env: Environment, text: RuleText, tables: StatTables, books: Books) -> None:
        self._books = books
        self._kb, self._env, self._text, self._tables = kb, env, text, tables
        self._priced = cache(cast(Any, env.get_template("parts.jinja").module).priced)

    def long_lists(self) -> Iterator[LongList]:
        for edition in self._kb.editions:
            for name, members in self._kb.factions(edition.id).items():
                yield self._faction(edition, name, members)["shared_units"]

    def __iter__(self) -> Iterator[Page]:
        for edition in self._kb.editions:
            kinds, factions = by_kind(self._kb.rules_in(edition.id)), self._kb.factions(edition.id)
            introductions = self._kb.introductions(edition.id)
            shared = {"edition": edition, "kinds": kinds, "factions": factions, "introductions": introductions}
            shared["amended"] = self._kb.amended_editions(edition.id)
            if introductions:
                body = self._env.get_template("introductions.jinja").render(shared, text=self._text, books=self._books)
                yield Page(
                    addresses.introductions(edition.id), f"Introduction · {edition.badge}", body, "rules", edition.id
                )
            for kind, rules in {RULE: [], **kinds}.items():
                yield self._kind(kind, rules, shared, edition)
            if factions:
                body = self._env.get_template("factions.jinja").render(shared)
                yield Page(addresses.factions(edition.id), f"Factions · {edition.badge}", body, "rules", edition.id)
            for name, members in factions.items():
                body = self._env.get_template("faction.jinja").render(shared, **self._faction(edition, name, members))
                yield Page(addresses.faction(edition.id, name), f"{name} · {edition.badge}", body, "rules", edition.id)

    def _kind(self, kind: str, rules: list[Rule], shared: dict[str, Any], edition: Edition) -> Page:
        own_factions = sorted({name for rule in rules for name in rule.listing.factions}, key=sort_key)
        context = {**shared, "kind": kind, "rules": rules, "own_factions": own_factions}
        context["contents"] = self._books.contents[edition.id] if kind == RULE else []
        context["has_revisions"] = len(self._kb.histories[edition.id].revisions) > 1
        if kind != RULE and sum(rule.has_stats for rule in rules) * 2 > len(rules):
            body = self._env.get_template("kind_table.jinja").render(
                context, columns=self._tables.columns(rules[0]), rows=list(self._tables.rows(rules))
            )
        else:
            body = self._env.get_template("edition.jinja").render(context, **_letters_and_tags(rules), blurb=blurb)
        title = edition.title if kind == RULE else f"{labels.kind_label(kind, several=True)} · {edition.badge}"
        return Page(addresses.kind_index(edition.id, kind), title, body, "rules", edition.id)

    def _faction(self, edition: Edition, name: str, members: list[Rule]) -> dict[str, Any]:
        own = by_kind(rule for rule in members if name in rule.listing.factions)
        shared_units = sorted(
            (rule for rule in members if name not in rule.listing.factions), key=lambda r: sort_key(r.title)
        )
        with_units = [own for own in self._kb.army_lists(edition.id).factions if own.name == name]
        army_rules = {
            heading: list(filter(None, (self._kb.by_data_id.get((edition.id, id_)) for id_ in ids)))
            for faction in with_units
            for heading, ids in faction.army_rules.items()
        }
        uses = Counter((rule.kind, rule.name) for rule in members)

        def title(rule: Rule) -> str:
            """Copies that several factions share are named after the first of them."""
            return rule.name if rule.name and rule.variant and uses[rule.kind, rule.name] == 1 else rule.title

        def priced(units: list[Rule]) -> list[Markup]:
            return bulleted((self._priced(own, title(own)) for own in units), "rk-priced")

        return {
            "name": name,
            "draws_on": [other for faction in with_units for other in faction.draws_on],
            "title": title,
            "own": own,
            "own_units": priced(own.get(UNIT, [])),
            "army_rules": army_rules,
            "shared_units": LongList(f"units {edition.id}", name, len(shared_units), partial(priced, shared_units)),
            "link": self._text.named_link,
        }


def by_kind(rules: Iterable[Rule]) -> dict[str, list[Rule]]:
    """Units, then rules, then the commonest."""
    found: dict[str, list[Rule]] = defaultdict(list)
    for rule in rules:
        found[rule.kind].append(rule)
    return dict(sorted(found.items(), key=lambda pair: (pair[0] != UNIT, pair[0] != RULE, -len(pair[1]), pair[0])))


def _letters_and_tags(rules: list[Rule]) -> dict[str, Any]:
    groups = [(letter, list(members)) for letter, members in groupby(sorted(rules, key=_letter_order), key=letter_of)]
    tags = Counter(tag for rule in rules for tag in rule.tags)
    return {"groups": groups, "tags": {tag: (index, tags[tag]) for index, tag in enumerate(sorted(tags, key=sort_key))}}


def _letter_order(rule: Rule) -> tuple[bool, str]:
    return rule.name is None, letter_of(rule)

"""The pages of one report: between two editions, or from one revision to the next."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import combinations
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from rulekb.compendium import Compendium
from rulekb.history.timeline import History
from rulekb.language.names import slug, sort_key
from rulekb.model.diff import Change, Diff
from rulekb.model.rule import Rule
from rulekb_site.pages.index_pages import by_kind
from rulekb_site.pages.long_lists import LongList, bulleted
from rulekb_site.pages.templating import Page
from rulekb_site.writers import addresses
from rulekb_site.writers.html import RuleText
from rulekb_site.writers.labels import kind_label, letter_of, status_label

from .armies import Armies, Army
from .briefing import field_changes, price_moves, to_relearn
from .house_rules import house_rules, is_of_a_layer
from .parts import Part, parts_of

_UNPAIRED = ("removed", "only-old", "only-new", "added")


class Report:
    """`history` is given for a changelog."""

    def __init__(self, kb: Compendium, whole: Diff, history: History | None = None) -> None:
        self._kb, self._whole, self._history = kb, whole, history
        self._lines: dict[tuple[Change, str], Markup] = {}  # what many factions carry is on the page of each
        self.diff = whole.without_unchanged() if history else whole
        if history and whole.revisions:
            self.path = addresses.changelog(whole.new.id, whole.revisions[1].id)
            self._title = f"{whole.revisions[1].title} · {whole.new.badge}"
        else:
            self.path, self._title = addresses.report(whole), f"{whole.old.badge} to {whole.new.badge}"

    @cached_property
    def parts(self) -> list[Part]:
        return [] if is_of_a_layer(self._kb, self.diff) else parts_of(self.diff, self.path)

    @cached_property
    def armies(self) -> dict[str, Army]:
        """By the address of its page. An edition with a base has too few rules of its own to need any."""
        if self.diff.old.base or self.diff.new.base:
            return {}
        return {addresses.report_part(self.path, f"faction.{slug(army.name)}"): army for army in self._armies}

    def path_of(self, today: Rule) -> str:
        """The page of a changelog that tells what happened to a rule."""
        return self._paths.get(today, self.path)

    def pages(self, env: Environment, head: str = "") -> Iterator[Page]:
        history, diff = self._history, self.diff
        shared: dict[str, Any] = {
            "report": self,
            "root": addresses.root_from(self.path),
            "today": history and history.today,
            "text": RuleText(self._kb, None),
        }

        def page(path: str, title: str, template: str, **context: Any) -> Page:
            body = env.get_template(template).render(shared, **context)
            return Page(path, title, body, "changes", history.edition.id if history else None, head=head)

        if is_of_a_layer(self._kb, diff):
            text = RuleText(self._kb, shared["root"])
            yield page(self.path, self._title, "house_rules.jinja", text=text, **house_rules(self._kb, diff))
            return
        opening = {
            "lessons": to_relearn(self._kb, diff),
            "moves": price_moves(self._whole),
            "fields": field_changes(self._kb, self._whole),
        }
        yield page(self.path, self._title, "report.jinja", diff=diff, choices=_choices(diff), **opening)
        for part in self.parts:
            context = {"part": part, "diff": part.diff, "choices": _choices(part.diff)}
            yield page(part.path, f"{part.title}: {self._title}", "report_part.jinja", **context)
        for path, army in self.armies.items():
            context = {"army": army, "diff": diff, "sides_of": partial(self._sides, env, shared["root"])}
            context["lists"] = self._lists(army, env, shared["root"])
            yield page(path, f"{army.name}: {self._title}", "report_army.jinja", **context)

    def long_lists(self, env: Environment) -> Iterator[LongList]:
        yield from (own for army in self.armies.values() for own in self._lists(army, env, "../").values())
        yield from (self._sides(env, "../", unit) for unit in self._armies_with)

    def _sides(self, env: Environment, root: str, unit: Change) -> LongList:
        """A unit's stat lines, then and now. It is as long as the times that it stands in the report."""
        macros: Any = env.get_template("report_links.jinja").module

        def pieces() -> list[Markup]:
            today = self._history and self._history.today
            return [macros.side_by_side(unit, self._armies.lines(unit), self, root, today)]

        name = " ".join(rule.slug for rule in unit.sides)
        return LongList(f"units {self.path}", name, self._armies_with[unit], pieces)

    @cached_property
    def _armies_with(self) -> Counter[Change]:
        return Counter(unit for army in self.armies.values() for unit in army.units)

    def _lists(self, army: Army, env: Environment, root: str) -> dict[str, LongList]:
        """A faction's changes besides its units, under their headings."""
        macros: Any = env.get_template("report_links.jinja").module
        groups: dict[str, list[Change]] = {
            "Weapons": [own for own in army.carried if own.rule.has_stats],
            "Rules and wargear": [own for own in army.carried if not own.rule.has_stats],
        }
        for change in sorted(army.gone + army.fresh, key=lambda own: _UNPAIRED.index(own.status)):
            groups.setdefault(kind_label(status_label(change.status, self.diff)), []).append(change)

        def line(change: Change) -> Markup:
            if (change, root) not in self._lines:
                self._lines[change, root] = macros.brief(change, self, root, self._history and self._history.today)
            return self._lines[change, root]

        def pieces(changes: list[Change]) -> list[Markup]:
            return bulleted(map(line, changes), "rk-brief")

        return {
            title: LongList(self.path, f"{army.name}: {title}", len(changes), partial(pieces, changes))
            for title, changes in groups.items()
            if changes
        }

    @cached_property
    def _armies(self) -> Armies:
        return Armies(self._kb, self._whole)

    @cached_property
    def _paths(self) -> dict[Rule | None, str]:
        assert self._history
        today = self._history.today
        return {today(change.rule): part.path for part in self.parts for change in part.diff.changes if change.new}


class Reports:
    """Every report of a site. Each is worked out when a page first needs it."""

    def __init__(self, kb: Compendium) -> None:
        self._kb = kb

    @cached_property
    def diffs(self) -> list[Diff]:
        """Between editions. The pair with most in common is first, as the one that most readers want."""
        diffs = (self._kb.diff_of_own_rules(old.id, new.id) for old, new in combinations(self._kb.editions, 2))
        return sorted(diffs, key=lambda diff: -sum(bool(change.old and change.new) for change in diff.changes))

    @cached_property
    def between_editions(self) -> list[Report]:
        return [Report(self._kb, diff) for diff in self.diffs]

    @cached_property
    def changelogs(self) -> dict[tuple[str, str], Report]:
        """By edition and revision."""
        return {
            (history.edition.id, step.revision.id): Report(self._kb, self._kb.shaped(step.diff), history)
            for history in self._kb.histories_with_revisions
            for step in history.steps
        }

    def __iter__(self) -> Iterator[Report]:
        return iter((*self.between_editions, *self.changelogs.values()))

    def between(self, a: str, b: str) -> Report:
        return next(own for own in self.between_editions if {own.diff.old.id, own.diff.new.id} == {a, b})

    def changelog_of(self, edition: str, revision: str, rule: Rule) -> str:
        report = self.changelogs.get((edition, revision))
        return report.path_of(rule) if report else addresses.changelog(edition, revision)

    def of_faction(self, edition: str, name: str) -> Iterator[tuple[Diff, str]]:
        """Each report between editions that has a page for it, with that page's address."""
        for report in self.between_editions:
            editions = report.diff.old.id, report.diff.new.id
            for path, army in report.armies.items() if edition in editions else ():
                if name in army.names[editions.index(edition)]:
                    yield report.diff, path
                    break


def _choices(diff: Diff) -> dict[str, list[str]]:
    """What a list of changes can be filtered by."""
    rules = [rule for change in diff.changes for rule in change.sides]
    factions = sorted({name for rule in rules for name in rule.listing.factions}, key=sort_key)
    tags = {slug(tag): tag for rule in rules if not rule.listing.homes for tag in rule.tags}.values()
    letters = sorted({letter_of(change.rule) for change in diff.changes}, key=lambda letter: (len(letter), letter))
    return {"kinds": list(by_kind(rules)), "factions": factions, "tags": sorted(tags, key=sort_key), "letters": letters}

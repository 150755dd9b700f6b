"""A report a pair of editions, a comparison a pair of rules, and the table of families."""

from collections.abc import Iterator
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from rulekb.compendium import Compendium
from rulekb.language.names import sort_key
from rulekb.model.diff import Change, Diff
from rulekb_site.writers import addresses
from rulekb_site.writers.html import RuleText
from rulekb_site.writers.labels import change_title

from .family_trees import family_trees
from .long_lists import LongList
from .reports.report import Reports
from .templating import Page

_FAMILIES_ON_A_PAGE = 500
_LINE = 40  # characters, on a phone


class Comparisons:
    def __init__(self, kb: Compendium, env: Environment, text: RuleText, diffs: list[Diff]) -> None:
        self._diffs, self._template = diffs, env.get_template("comparison.jinja")
        self._text, self._text_here = text, RuleText(kb, "../../../")
        self._macros: Any = env.get_template("texts.jinja").module

    def long_lists(self) -> Iterator[LongList]:
        return (self._whole_texts(diff, own, self._text) for diff in self._diffs for own in diff.changes if own.points)

    def _whole_texts(self, diff: Diff, change: Change, text: RuleText) -> LongList:
        """Each is on its rule's page too."""

        def pieces() -> list[Markup]:
            return [self._macros.whole_texts(change, diff, lambda rule: text.entry(rule.entry, anchors=False))]

        lines = sum(len(own.plain) for rule in change.sides for own in rule.entry.all_passages()) // _LINE
        return LongList(f"texts {diff.old.id} {diff.new.id}", addresses.comparison(change), lines, pieces)

    def page(self, diff: Diff, change: Change) -> Page:
        whole_texts = change.points and self._whole_texts(diff, change, self._text_here)
        body = self._template.render(diff=diff, change=change, whole_texts=whole_texts)
        title = f"{change_title(change)}: {diff.old.badge} to {diff.new.badge}"
        return Page(addresses.comparison(change), title, body, "changes")


def report_pages(kb: Compendium, env: Environment, reports: Reports) -> Iterator[Page]:
    previous = kb.project.previous
    yield from _family_pages(kb, env, [report.diff for report in reports.between_editions])
    for report in reports.between_editions:
        diff = report.diff
        pair = f"{diff.old.badge} to {diff.new.badge}"
        yield from report.pages(env)
        if diff.introductions:
            body = env.get_template("introductions_compared.jinja").render(diff=diff)
            yield Page(addresses.introductions_compared(diff), f"Introductions: {pair}", body, "changes")
    if previous:
        body = env.get_template("recent.jinja").render(diffs=kb.diff_since(previous), text=RuleText(kb, "../"))
        yield Page(addresses.RECENT, "Recent changes", body, "changes")


def _family_pages(kb: Compendium, env: Environment, diffs: list[Diff]) -> Iterator[Page]:
    """The first page has the families too, unless they are many."""
    every = sorted(kb.families(), key=lambda family: sort_key(family[0].title)) if diffs else []
    runs = [every[start : start + _FAMILIES_ON_A_PAGE] for start in range(0, len(every), _FAMILIES_ON_A_PAGE)]
    parts = {addresses.families(number): run for number, run in enumerate(runs, 1)} if runs[1:] else {}
    for path, families in {addresses.FAMILIES: [] if parts else every, **parts}.items():
        body = env.get_template("families.jinja").render(
            is_first=path == addresses.FAMILIES,
            diffs=diffs,
            families=families,
            family_pages=parts,
            trees=list(family_trees(kb, families)),
            false_friends={id_ for link in kb.lineage if link.false_friend for id_ in (link.old, link.new)},
            histories=kb.histories_with_revisions,
            has_recent=bool(kb.project.previous),
        )
        yield Page(path, "What changed" if path == addresses.FAMILIES else "Rule families", body, "changes")

"""A report a pair of editions, a comparison a pair of rules, and the table of families."""

from collections.abc import Iterator

from jinja2 import Environment

from rulekb.compendium import Compendium
from rulekb.language.names import sort_key
from rulekb.model.diff import Diff
from rulekb_site.writers import addresses
from rulekb_site.writers.html import RuleText
from rulekb_site.writers.labels import change_title, has_comparison

from .index_pages import by_kind
from .templating import Page


def change_pages(kb: Compendium, env: Environment, diffs: list[Diff]) -> Iterator[Page]:
    text = RuleText(kb, "../../../")
    previous = kb.project.previous
    body = env.get_template("families.jinja").render(diffs=diffs, families=kb.families(), has_recent=bool(previous))
    yield Page(addresses.FAMILIES, "What changed", body, "changes")
    for diff in diffs:
        pair = f"{diff.old.badge} to {diff.new.badge}"
        yield Page(
            addresses.report(diff),
            pair,
            env.get_template("report.jinja").render(diff=diff, **_choices(diff)),
            "changes",
        )
        for change in diff.changes:
            if has_comparison(change):
                body = env.get_template("comparison.jinja").render(diff=diff, change=change, text=text)
                yield Page(addresses.comparison(change), f"{change_title(change)}: {pair}", body, "changes")
    if previous:
        body = env.get_template("recent.jinja").render(
            diffs=kb.diff_since(previous), since=previous.name, text=RuleText(kb, "../")
        )
        yield Page(addresses.RECENT, "Recent changes", body, "changes")


def _choices(diff: Diff) -> dict[str, list[str]]:
    """What a report can be filtered by."""
    rules = [rule for change in diff.changes for rule in (change.old, change.new) if rule]
    factions = sorted({name for rule in rules for name in rule.factions}, key=sort_key)
    return {"kinds": list(by_kind(rules)), "factions": factions}

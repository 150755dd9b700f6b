"""A report a pair of editions, a comparison a pair of rules, and the table of families."""

from collections.abc import Iterator

from jinja2 import Environment

from rulekb import Diff, KnowledgeBase, Rule
from rulekb.names import sort_key

from ..labels import change_title
from . import addresses
from .rule_text import RuleText
from .templating import Page


def change_pages(kb: KnowledgeBase, env: Environment, diffs: list[Diff]) -> Iterator[Page]:
    text = RuleText(kb, "../../../")
    previous = kb._provenance.project.previous
    body = env.get_template("families.jinja").render(diffs=diffs, families=_families(kb), has_recent=bool(previous))
    yield Page(addresses.FAMILIES, "What changed", body, "changes")
    for diff in diffs:
        pair = f"{diff.old._badge} to {diff.new._badge}"
        yield Page(addresses.report(diff), pair, env.get_template("report.jinja").render(diff=diff), "changes")
        for change in diff.changes:
            if change.old and change.new and change._rows:
                body = env.get_template("comparison.jinja").render(diff=diff, change=change, text=text)
                yield Page(addresses.comparison(change), f"{change_title(change)}: {pair}", body, "changes")
    if previous:
        body = env.get_template("recent.jinja").render(
            diffs=kb.diff_since(previous), since=previous.name, text=RuleText(kb, "../")
        )
        yield Page(addresses.RECENT, "Recent changes", body, "changes")


def _families(kb: KnowledgeBase) -> list[list[Rule]]:
    """The rules that lineage connects. Debatable links would join half the game into one family."""
    family_of = {rule.id: [rule] for rule in kb.rules}
    for link in kb.lineage:
        old, new = family_of[link.old], family_of[link.new]
        if old is not new and not link.debatable:
            old += new
            family_of |= dict.fromkeys((rule.id for rule in new), old)
    families = {id(family): family for family in family_of.values()}.values()
    return sorted(
        families, key=lambda family: (len(family) == 1, family[0].name is None, sort_key(family[0].title), family[0].id)
    )

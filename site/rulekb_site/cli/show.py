"""rulekb show"""

from pathlib import Path

import click

from . import console
from .arguments import kept, opened_project, project_options


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="RULE")
@project_options
def show(words: tuple[str, ...], project: str | None, sources: Path | None) -> None:
    """Print one rule in every edition, found by any of its names or by its number."""
    from rulekb.graph.rules import RuleGraph
    from rulekb_site.reports.rule_text import says_nothing_new, show_clause, show_rule

    opened = opened_project(project, sources)
    by_edition, references, counterparts, amendments = kept(opened, "graph", lambda whole: whole.graph_alone())
    kb = RuleGraph(opened, by_edition, references, lambda: counterparts, amendments)
    typed, pen = " ".join(words), console.pen()
    if numbered := kb.numbered(typed, kb.by_edition):
        shown = [
            show_clause(kb, rule, number, pen) for rule, number in dict.fromkeys(numbered) if not rule.inherited_from
        ]
    else:
        rules = kb.with_counterparts(kb.rules_named(typed, kb.by_edition))
        shown = [show_rule(kb, rule, pen) for rule in rules if rule.id == typed or not says_nothing_new(kb, rule)]
    console.emit_lines(["\n\n".join(map("\n".join, shown))])

"""rulekb show"""

from pathlib import Path

import click

from . import console
from .arguments import load_project, project_options


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="RULE")
@project_options
def show(words: tuple[str, ...], project: str | None, sources: Path | None) -> None:
    """Print one rule in every edition, found by any of its names."""
    from rulekb_site.reports.rule_text import show_rule

    kb = load_project(project, sources)
    found = kb.rules_named(" ".join(words), kb.by_edition)
    shown = ("\n".join(show_rule(kb, rule, console.pen())) for rule in kb.with_counterparts(found))
    console.emit_lines(["\n\n".join(shown)])

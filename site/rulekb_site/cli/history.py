"""rulekb history"""

from pathlib import Path

import click

from . import console
from .arguments import format_option, load_project, project_options


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="RULE")
@project_options
@format_option("text", "json")
def history(words: tuple[str, ...], project: str | None, sources: Path | None, format: str) -> None:
    """Show each revision in which a rule, or a numbered clause, changed."""
    from rulekb_site.reports.history import history_json, history_text

    kb = load_project(project, sources, for_comparing=True)
    timelines = kb.timelines(" ".join(words))
    if format == "json":
        console.emit_json(history_json(timelines))
    else:
        console.emit_lines(
            ["\n\n".join("\n".join(history_text(kb, timeline, console.pen())) for timeline in timelines)]
        )

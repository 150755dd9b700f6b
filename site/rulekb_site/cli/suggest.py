"""rulekb suggest"""

from pathlib import Path

import click

from . import console
from .arguments import format_option, load_project, project_options, suggestion_filters


@click.command()
@click.argument("editions", nargs=-1, metavar="[OLD NEW]")
@project_options
@suggestion_filters
@format_option("text", "json")
def suggest(
    editions: tuple[str, ...],
    project: str | None,
    sources: Path | None,
    rules: tuple[str, ...],
    kinds: tuple[str, ...],
    everything: bool,
    format: str,
) -> None:
    """Suggest names for unnamed entries, and successors between two editions."""
    from itertools import pairwise

    from rulekb.suggestions.choosing import chosen, strongest
    from rulekb.suggestions.names import suggest_names
    from rulekb.suggestions.successors import suggest_successors
    from rulekb_site.reports.suggestions import suggestions_json, suggestions_text

    if len(editions) not in (0, 2):
        raise click.UsageError("Name two editions, or none for each edition and the next.")
    kb = load_project(project, sources)
    ids = list(dict.fromkeys(editions)) or [edition.id for edition in kb.editions]
    names = suggest_names(kb, ids)
    successors = [
        found for old, new in pairwise(ids) for found in suggest_successors(kb, old, new, kb.provenance.unrelated)
    ]
    names, successors = chosen(kb, names, rules, kinds), chosen(kb, successors, rules, kinds)
    shown = successors if everything or rules else strongest(successors)
    if format == "json":
        console.emit_json(suggestions_json(names, successors))
    else:
        console.emit_lines(suggestions_text(kb, names, shown, len(successors) - len(shown), console.pen()))

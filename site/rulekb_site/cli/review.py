"""rulekb review"""

import sys
from pathlib import Path

import click

from . import console
from .arguments import load_project, project_options, suggestion_filters

_QUESTION = "Is it the successor? [y]es, [n]o, [s]kip, yes with a no[t]e, [q]uit"
_ANSWERS = ("y", "n", "s", "t", "q")


@click.command()
@click.argument("old")
@click.argument("new")
@project_options
@suggestion_filters
def review(
    old: str,
    new: str,
    project: str | None,
    sources: Path | None,
    rules: tuple[str, ...],
    kinds: tuple[str, ...],
    everything: bool,
) -> None:
    """Go through suggested successors, and write each answer to corrections.toml."""
    from rulekb.corrections.appending import append_tables, lineage_table, refuse_bundled
    from rulekb.suggestions.choosing import chosen, strongest
    from rulekb.suggestions.successors import suggest_successors
    from rulekb_site.reports.suggestions import pair_side_by_side

    kb = load_project(project, sources)
    refuse_bundled(kb.project, "review")
    if old == new:
        raise click.UsageError("Name two different editions.")
    found = chosen(kb, suggest_successors(kb, old, new, kb.provenance.unrelated), rules, kinds)
    shown = found if everything or rules else strongest(found)
    saved = 0
    for number, (rule, (guess, *_)) in enumerate(shown, 1):
        other = kb.rule(guess.value)
        console.emit_lines(["", *pair_side_by_side(f"{number} of {len(shown)}", rule, other, guess, console.pen())])
        answer = _ask()
        if answer == "q":
            break
        if answer != "s":
            relation = "unrelated" if answer == "n" else None
            note = _note() if answer == "t" else None
            table = lineage_table(kb.by_edition, rule, other, relation=relation, note=note)
            append_tables(kb.project.corrections_path, ["\n".join(table)])
            saved += 1
    weaker = f" {len(found) - len(shown)} weaker were left out; --all has them." if len(found) > len(shown) else ""
    console.emit_lines([console.pen()(f"Saved {saved} of {len(shown)} in {kb.project.corrections_path}.{weaker}")])


def _ask() -> str:
    """One key on a terminal, and otherwise a line. The end of the input quits."""
    while True:
        console.say(_QUESTION)
        try:
            typed = click.getchar() if sys.stdin.isatty() else input()
        except (EOFError, KeyboardInterrupt):
            return "q"
        answer = "t" if typed.strip().lower() == "note" else typed.strip().lower()[:1]
        if answer in _ANSWERS:
            return answer


def _note() -> str:
    console.say("The note:")
    return sys.stdin.readline().strip()

"""rulekb fetch"""

from pathlib import Path

import click

from . import console
from .arguments import project_options


@click.command()
@project_options
def fetch(project: str | None, sources: Path | None) -> None:
    """Clone or update the git repositories that the project names."""
    from rulekb.project.opening import open_project
    from rulekb.project.settings import EditionTable

    opened = open_project(project or ".", sources)
    states: dict[str, EditionTable] = {}
    for table in opened.settings.edition:
        states[table.id] = table
        states |= {f"{table.id}@{own.id}": table.at(own) for own in table.revision if own.ref}
    named = {name: repository for name, state in states.items() if (repository := opened.repository(state))}
    if not named:
        console.say(f'{opened.settings_path}: no edition names a "git" repository, so there is nothing to fetch.')
    for edition, repository in named.items():
        console.say(f"Fetching {edition} from {repository.address}")
        commit = repository.fetch(console.progress)
        console.emit_lines([console.pen()(f"{edition}: commit {commit}, in {repository.folder}")])

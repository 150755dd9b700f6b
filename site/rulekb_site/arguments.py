"""The options that commands share, and what their arguments stand for."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from . import console

if TYPE_CHECKING:
    from rulekb import KnowledgeBase, Rule

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)


def project_options(command: Command) -> Command:
    project = click.option(
        "-p",
        "--project",
        metavar="DIR|GAME",
        help="A project's folder (default: this one), or a bundled game: example, heresy.",
    )
    sources = click.option(
        "--sources", type=PATH, metavar="DIR", help="Where the source paths start (default: the project's folder)."
    )
    return project(sources(command))


def format_option(*formats: str) -> Callable[[Command], Command]:
    return click.option("--format", type=click.Choice(formats), default=formats[0], show_default=True)


output_option = click.option(
    "-o", "--output", type=PATH, metavar="PATH", help="Write here instead of to standard output."
)


def load_project(project: str | None, sources: Path | None) -> "KnowledgeBase":
    from rulekb.pipeline import assemble
    from rulekb.project import open_project

    return _sparing_inputs(assemble(open_project(project or ".", sources), console.progress))


def load_files(files: dict[str, Path], complete: bool = False) -> "KnowledgeBase":
    from rulekb.pipeline import assemble
    from rulekb.project import loose_project

    return _sparing_inputs(assemble(loose_project(files, complete), console.progress))


def _sparing_inputs(kb: "KnowledgeBase") -> "KnowledgeBase":
    made, output = kb._provenance, click.get_current_context().params.get("output")
    inputs = [made.project.folder / "rulekb.toml", made.project.corrections_path]
    inputs += [made.project.sources / reading.source.name for group in made.readings.values() for reading in group]
    if output and output.is_file() and any(path.exists() and path.samefile(output) for path in inputs):
        raise click.UsageError(f"{output}: this is one of the project's own files. Choose another for -o.")
    return kb


def rules_named(kb: "KnowledgeBase", name: str, editions: Iterable[str]) -> list["Rule"]:
    from rulekb_ingest.errors import InputError, did_you_mean

    ids = list(dict.fromkeys(editions))
    if found := [rule for rule in kb.find(name) if rule.edition in ids]:
        return found
    names = [rule.name for rule in kb.rules if rule.name and rule.edition in ids]
    raise InputError(f'No rule is called "{name}" in {", ".join(ids)}.{did_you_mean(name, names)}')


def are_files(*names: str) -> bool:
    """Beside a project, the names are its editions unless both are files."""
    exist = [Path(name).is_file() for name in names]
    return all(exist) or (
        not Path("rulekb.toml").exists() and (any(exist) or all(Path(name).suffix[1:].isalpha() for name in names))
    )

"""The options that commands share, and what their arguments stand for."""

from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from . import console

if TYPE_CHECKING:
    from rulekb.compendium import Compendium
    from rulekb.project.opening import Project

Command = TypeVar("Command", bound=Callable[..., Any])
Result = TypeVar("Result")
PATH = click.Path(path_type=Path, readable=False)


def project_options(command: Command) -> Command:
    project = click.option(
        "-p",
        "--project",
        metavar="DIR|GAME",
        help="A project's folder (default: this one), or a bundled game: example, heresy, heresy-complete.",
    )
    sources = click.option(
        "--sources", type=PATH, metavar="DIR", help="Where the source paths start (default: the project's folder)."
    )
    return project(sources(allow_option(command)))


def _note_allowed(ctx: click.Context, _: click.Parameter, paths: tuple[Path, ...]) -> None:
    ctx.meta["allowed"] = paths


allow_option = click.option(
    "--allow",
    type=PATH,
    multiple=True,
    metavar="DIR",
    expose_value=False,
    callback=_note_allowed,
    help="Let paths and links lead here too, outside the project's folder and its git work tree.",
)


def _note_no_cache(ctx: click.Context, _: click.Parameter, is_set: bool) -> None:
    ctx.meta["no cache"] = is_set or ctx.meta.get("no cache")


no_cache_option = click.option(
    "--no-cache", is_flag=True, expose_value=False, callback=_note_no_cache, help="Neither read nor write the cache."
)


def allowed() -> tuple[Path, ...]:
    paths: tuple[Path, ...] = click.get_current_context().meta.get("allowed", ())
    return paths


def opened_project(project: str | None, sources: Path | None, stays_open: bool = False) -> "Project":
    from rulekb.project.opening import open_project

    return _with_cache(open_project(project or ".", sources, allowed()), stays_open)


def _with_cache(project: "Project", stays_open: bool = False) -> "Project":
    return project.with_cache(stays_open, on_disk=not click.get_current_context().meta.get("no cache"))


def kept(project: "Project", name: str, make: Callable[["Compendium"], Result]) -> Result:
    """What `make` gives for the project. If the cache has that, the project is not even assembled."""
    from rulekb.project.outcomes import outcome

    def made() -> Result:
        from rulekb.pipeline import assemble

        return make(assemble(project, console.progress))

    spare(project.files())
    return outcome(project, name, made)


def format_option(*formats: str) -> Callable[[Command], Command]:
    return click.option("--format", type=click.Choice(formats), default=formats[0], show_default=True)


output_option = click.option(
    "-o", "--output", type=PATH, metavar="PATH", help="Write here instead of to standard output."
)


def load_project(project: str | None, sources: Path | None, for_comparing: bool = False) -> "Compendium":
    from rulekb.pipeline import assemble

    return _sparing_inputs(assemble(opened_project(project, sources), console.progress, for_comparing))


def load_earlier(kb: "Compendium", ref: str) -> "Compendium":
    from rulekb.pipeline import assemble_at

    earlier = assemble_at(kb.project, ref, console.progress)
    for cause in earlier.project.without_past.values():
        console.say(cause)
    return earlier


def load_files(files: dict[str, Path], complete: bool = False) -> "Compendium":
    from rulekb.pipeline import assemble
    from rulekb.project.opening import loose_project

    project = _with_cache(loose_project(files, complete, allowed()))
    return _sparing_inputs(assemble(project, console.progress, for_comparing=True))


def _sparing_inputs(kb: "Compendium") -> "Compendium":
    spare(kb.project.files())
    return kb


def spare(inputs: Iterable[Path]) -> None:
    """No command writes over a file that it reads, or that the project in this folder does."""
    output = click.get_current_context().params.get("output")
    if not output or output.is_dir():
        return
    for path in chain(inputs, _files_of_the_project_here()):
        if path.resolve() == output.resolve() or (path.exists() and output.exists() and path.samefile(output)):
            raise click.UsageError(f"{output}: this is one of the project's own files. Choose another for -o.")


def _files_of_the_project_here() -> list[Path]:
    from rulekb_ingest.model.errors import InputError

    try:
        return list(opened_project(None, None).files())
    except InputError:
        return [Path("rulekb.toml"), Path("corrections.toml")]


def suggestion_filters(command: Command) -> Command:
    for option in (
        click.option("--all", "everything", is_flag=True, help="The weaker suggestions too."),
        click.option("--kind", "kinds", multiple=True, metavar="KIND", help="Only entries of this kind."),
        click.option("--rule", "rules", multiple=True, metavar="NAME", help="Only this rule, at any strength."),
    ):
        command = option(command)
    return command

"""rulekb init"""

from pathlib import Path

import click

from . import console
from .arguments import PATH


@click.command()
@click.argument("files", nargs=-1, type=PATH, metavar="FILE...")
@click.option(
    "--from", "game", metavar="GAME", help="Copy a bundled game for editing: example, heresy, heresy-complete."
)
@click.option(
    "-p",
    "--project",
    "folder",
    type=PATH,
    default=".",
    metavar="DIR",
    help="The new project's folder (default: this one).",
)
def init(files: tuple[Path, ...], game: str | None, folder: Path) -> None:
    """Write a commented rulekb.toml for some files."""
    from rulekb.pipeline import read_file
    from rulekb.project.starting import copy_game, start_project
    from rulekb_ingest.files.paths import from_disk
    from rulekb_site.reports.file_contents import reading_summary

    def summarise(file: Path) -> str:
        return reading_summary(*read_file(file))

    if bool(files) == bool(game):
        raise click.UsageError("Name your rule files, or pass --from GAME.")
    options = "" if folder == Path() else f" -p {folder}"
    if game:
        written = copy_game(game, folder)
        lines = [f"Wrote {path}" for path in written]
        options += "" if any(path.suffix != ".toml" for path in written) else " --sources DIR"
    else:
        found = start_project(folder, files, summarise)
        lines = [f"{from_disk(str(file))}: {summary}" for file, summary in found.items()]
        lines += [
            "",
            f"Wrote {folder / 'rulekb.toml'}. Check its editions: oldest first, each with all its files.",
        ]
    lines += [
        "",
        "Next:",
        f"  rulekb build{options}    publishes the site",
        f"  rulekb check{options}    finds broken references",
    ]
    console.emit_lines(map(console.pen(), lines))

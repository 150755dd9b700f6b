"""rulekb serve"""

from pathlib import Path

import click

from . import console
from .arguments import opened_project, project_options


@click.command()
@project_options
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True, metavar="N")
def serve(project: str | None, sources: Path | None, port: int) -> None:
    """Serve the site on this machine, and rebuild it on every change."""
    from rulekb_site.hosting.server import serve_project

    serve_project(lambda: opened_project(project, sources, stays_open=True), port, console.say)

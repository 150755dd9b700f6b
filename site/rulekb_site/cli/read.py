"""rulekb read"""

from pathlib import Path

import click

from . import console
from .arguments import PATH, format_option


@click.command()
@click.argument("file", type=PATH)
@format_option("text", "json")
@click.option("--level", type=click.IntRange(1, 6), metavar="N", help="The heading level at which the rules stand.")
def read(file: Path, format: str, level: int | None) -> None:
    """Show what one file yields, and what was dropped and why."""
    from rulekb.pipeline import read_file
    from rulekb_site.reports.file_contents import reading_json, reading_text

    reading, rules = read_file(file, level)
    if format == "json":
        console.emit_json(reading_json(reading, rules))
    else:
        console.emit_lines(reading_text(reading, rules, console.pen()))

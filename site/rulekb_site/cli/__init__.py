"""The command line, one module a command. It parses and prints, and the packages below it do the work.

Each command imports what it needs when it runs, so that --help starts at once.
"""

import atexit
import gc
from typing import Any

import click

from . import (
    army,
    build,
    check,
    console,
    diff,
    errata,
    export,
    fetch,
    history,
    init,
    read,
    review,
    serve,
    show,
    suggest,
)
from .arguments import no_cache_option


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except OSError as error:
            # Even asking whether a path exists fails if it is too long, or in a folder that may not be read.
            if error.filename is None:
                raise
            console.say(f"error: {error.filename}: it cannot be used ({error.strerror}).")
            ctx.exit(2)
        except Exception as error:
            from rulekb_ingest.model.errors import InputError

            if not isinstance(error, InputError):
                raise
            console.say(f"error: {error}")
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@no_cache_option
@click.version_option(package_name="rulekb")
def main() -> None:
    """Turn messy tabletop rule texts into a cross-linked site, edition diffs and a reference check.

    \b
    Try the example game:  rulekb build -p example
    Start from your files: rulekb init FILE...
    """
    # Loading makes millions of objects and next to no cycles; frequent collections would take a third of the time.
    gc.set_threshold(5_000_000, 2, 2)
    atexit.register(gc.freeze)  # spares the last one, which only frees what the system is about to


for _command in (
    army.army,
    build.build,
    check.check,
    diff.diff,
    errata.errata,
    export.export,
    fetch.fetch,
    history.history,
    init.init,
    read.read,
    review.review,
    serve.serve,
    show.show,
    suggest.suggest,
):
    main.add_command(no_cache_option(_command))

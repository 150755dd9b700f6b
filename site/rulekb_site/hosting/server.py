"""Serves a project on loopback, and rebuilds it when a file changes."""

import glob
import tempfile
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path

from mkdocs.livereload import LiveReloadServer

from rulekb.pipeline import assemble
from rulekb.project.opening import Project
from rulekb_ingest.model.errors import InputError
from rulekb_site.pages.site import Site

from .output import write_folder


def watch_project(server: LiveReloadServer, project: Project) -> None:
    """Folders are watched rather than files, since editors save by replacing and a glob may gain a file."""
    server.watch(str(project.folder), recursive=False)
    for pattern in project.patterns:
        fixed = Path(*takewhile(lambda part: not glob.has_magic(part), pattern.parent.parts))
        if fixed.is_dir():
            server.watch(str(fixed), recursive=fixed != pattern.parent)


def serve_project(open_project: Callable[[], Project], port: int, say: Callable[[str], None]) -> None:
    """A broken edit is reported, and the last good site stays up."""
    with tempfile.TemporaryDirectory(prefix="rulekb-") as folder:

        def build() -> None:
            project = open_project()
            watch_project(server, project)
            # A service worker would go on showing the build before.
            write_folder(Path(folder), Site(assemble(project), offline=False).files())

        def rebuild() -> None:
            try:
                build()
                say("Rebuilt.")
            except InputError as error:
                say(f"error: {error}\nThe last good site is still served.")

        server = LiveReloadServer(rebuild, "127.0.0.1", port, folder)
        build()
        try:
            say(f"Serving at {server.url} until you press Ctrl+C.")
            server.serve()  # type: ignore[no-untyped-call]
        except OSError as error:
            raise InputError(f"Port {port} cannot be used ({error.strerror}). Choose another with --port.") from None
        except KeyboardInterrupt:
            server.shutdown()

"""Serves a project on loopback, and rebuilds it when a file changes."""

import json
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from rulekb.project.opening import Project
from rulekb_ingest.model.errors import InputError
from rulekb_site.pages.assets import ASSETS
from rulekb_site.pages.offline import media_type
from rulekb_site.writers import addresses

from .live_site import LiveSite

_SECONDS_OF_A_STEP = 0.05
# The page in the browser comes first. The others are made once the edits pause.
_SECONDS_OF_QUIET = 2
_STATE = "_rulekb/state"


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, site: LiveSite, *arguments: Any) -> None:
        self._site = site
        super().__init__(*arguments)

    def do_GET(self) -> None:
        # Read before the page is made, so that a build in between leads to one more reload, and never to one less.
        site, built = self._site, self._site.built
        path = unquote(urlsplit(self.path).path).lstrip("/")
        path += "index.html" if path.endswith("/") or not path else ""
        if path == _STATE:
            self._send(HTTPStatus.OK, "application/json", json.dumps({"built": built, "error": site.error}).encode())
            return
        # Browsers ask for this unbidden, and to learn that a file is missing, the site must make all the others.
        content = None if path == "favicon.ico" else site.file(path)
        if content is not None and not path.endswith(".html"):
            self._send(HTTPStatus.OK, media_type(path), content)
            return
        # A page that an edit took away goes on listening, and is back when the edit is undone.
        page = content or site.file(addresses.NOT_FOUND) or b""
        script = f'<script data-built="{built}">{(ASSETS / "site/live.js").read_text("utf-8")}</script>'
        self._send(HTTPStatus.OK if content else HTTPStatus.NOT_FOUND, "text/html", page + script.encode())

    def _send(self, status: HTTPStatus, content_type: str, content: bytes) -> None:
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Cache-Control", "no-cache")
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_: Any) -> None:
        """Requests are no news."""


def serve_project(open_project: Callable[[], Project], port: int, say: Callable[[str], None]) -> None:
    """A broken edit is reported, in the browser too, and the last good site stays up."""
    site = LiveSite(open_project)
    site.build()
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, site))
    except OSError as error:
        raise InputError(f"Port {port} cannot be used ({error.strerror}). Choose another with --port.") from None
    with server, suppress(KeyboardInterrupt):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        say(f"Serving at http://127.0.0.1:{port}/ until you press Ctrl+C.")
        (observer := Observer()).start()
        _follow(site, _Edits(observer), say)


class _Edits(FileSystemEventHandler):
    """Wakes the server when something happens in a watched folder. Whether that is news, the site decides."""

    def __init__(self, observer: BaseObserver) -> None:
        self._observer = observer
        self._watched: dict[Path, bool] = {}
        self.happened = threading.Event()

    def watch(self, folders: dict[Path, bool]) -> None:
        if folders != self._watched:
            self._observer.unschedule_all()
            for folder, is_recursive in folders.items():
                self._observer.schedule(self, str(folder), recursive=is_recursive)
            self._watched = folders
            self.happened.set()  # an edit may have come before the watch did

    def on_any_event(self, event: FileSystemEvent) -> None:
        if event.is_directory and event.event_type in ("deleted", "moved"):
            self._watched = {}  # a watch ends with its folder, though another takes its place
        if event.event_type not in ("opened", "closed_no_write"):
            self.happened.set()


def _follow(site: LiveSite, edits: _Edits, say: Callable[[str], None]) -> None:
    built_at, told = time.monotonic(), None
    edits.watch(site.folders())
    while True:
        is_quiet = time.monotonic() - built_at > _SECONDS_OF_QUIET
        is_working = is_quiet and site.work_ahead(_SECONDS_OF_A_STEP)
        if edits.happened.wait(0 if is_working else _SECONDS_OF_QUIET):
            time.sleep(_SECONDS_OF_A_STEP)  # an editor saves in several steps
            edits.happened.clear()
            if site.is_stale():
                _rebuild(site, say)
                built_at, told = time.monotonic(), None
            edits.watch(site.folders())
        if site.error != told:
            told = site.error
            say(f"error: {told}\nThe last good site is still served.")


def _rebuild(site: LiveSite, say: Callable[[str], None]) -> None:
    try:
        site.build()
        say("Rebuilt.")
    except InputError as error:
        site.error = str(error)

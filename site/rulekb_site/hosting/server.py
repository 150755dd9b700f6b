"""Serves a project on loopback, and rebuilds it when a file changes."""

import json
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import unquote, urlsplit

from rulekb.pipeline import assemble
from rulekb.project.opening import Project
from rulekb_ingest.model.errors import InputError
from rulekb_site.pages.offline import media_type
from rulekb_site.pages.site import Site
from rulekb_site.pages.templating import ASSETS

from .watching import snapshot

_SECONDS_BETWEEN_LOOKS = 0.1
_STATE = "_rulekb/state"


@dataclass(frozen=True)
class _State:
    """What live.js asks for."""

    built: str = ""  # differs for each good build
    error: str | None = None


class _LiveSite:
    def __init__(self, open_project: Callable[[], Project]) -> None:
        self._open_project = open_project
        self._project = open_project()
        self.files: dict[str, bytes] = {}
        self.state = _State()
        self._seen = snapshot(self._project)

    def build(self) -> None:
        try:
            self._project = self._open_project()
        finally:
            # Even a broken edit has been seen. One that is made during the build has not.
            self._seen = snapshot(self._project)
        # A service worker would go on showing the build before.
        self.files = dict(Site(assemble(self._project), offline=False).files())
        self.state = _State(str(time.time_ns()))

    def is_stale(self) -> bool:
        return snapshot(self._project) != self._seen


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, site: _LiveSite, *arguments: Any) -> None:
        self._site = site
        super().__init__(*arguments)

    def do_GET(self) -> None:
        state, files = self._site.state, self._site.files
        path = unquote(urlsplit(self.path).path).lstrip("/")
        path += "index.html" if path.endswith("/") or not path else ""
        if path == _STATE:
            self._send(HTTPStatus.OK, "application/json", json.dumps(asdict(state)).encode())
        elif path in files and not path.endswith(".html"):
            self._send(HTTPStatus.OK, media_type(path), files[path])
        else:
            # A page that an edit took away goes on listening, and is back when the edit is undone.
            page = files.get(path, b'<!doctype html><meta charset="utf-8"><p>No such page. <a href="/">Home</a></p>')
            script = f'<script data-built="{state.built}">{(ASSETS / "live.js").read_text("utf-8")}</script>'
            self._send(HTTPStatus.OK if path in files else HTTPStatus.NOT_FOUND, "text/html", page + script.encode())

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
    site = _LiveSite(open_project)
    site.build()
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, site))
    except OSError as error:
        raise InputError(f"Port {port} cannot be used ({error.strerror}). Choose another with --port.") from None
    with server, suppress(KeyboardInterrupt):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        say(f"Serving at http://127.0.0.1:{port}/ until you press Ctrl+C.")
        while True:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            if site.is_stale():
                _rebuild(site, say)


def _rebuild(site: _LiveSite, say: Callable[[str], None]) -> None:
    try:
        site.build()
        say("Rebuilt.")
    except InputError as error:
        site.state = replace(site.state, error=str(error))
        say(f"error: {error}\nThe last good site is still served.")

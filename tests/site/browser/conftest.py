"""Real Chromium. Every page is watched for console errors and for requests to other hosts."""

import json
import os
import re
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from filelock import FileLock

from rulekb.pipeline import assemble
from rulekb.project.opening import open_project
from rulekb_site.hosting.output import write_folder
from rulekb_site.pages.site import Site
from support import need

ODD = "<script>alert(1)</script> {{ x }} [a](javascript:b) *b* _c_ | <svg onload=go()>"


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    need(chromium, "Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Builds a site once for the whole run, however many processes share it."""
    own = tmp_path_factory.getbasetemp()
    top = (own.parent if os.environ.get("PYTEST_XDIST_WORKER") else own) / "sites"
    top.mkdir(exist_ok=True)

    def build(name, project, sources=None):
        with FileLock(top / f"{name}.lock"):
            if not (top / name).exists():
                write_folder(top / name, Site(assemble(open_project(project, sources))).files())
        return top / name

    return build


@pytest.fixture(scope="session")
def sites(tmp_path_factory, built):
    """A folder with the example game, and a game of awkward names, each under a sub-path."""
    names = [
        "Résistance",
        "Стойкость",
        "不屈",
        "Ward +1",
        "Ward -1",
        "Index",
        "../Up",
        "All for Us",
        "It Will Not Fade",
        "Hit & Hide",
    ]
    rules = {
        **{name: f"The text of {name}." for name in names},
        ODD: "Its name is odd.",
        "Citing": "It has the 不屈 special rule.",
    }
    source = tmp_path_factory.mktemp("odd")
    (source / "a.json").write_text(json.dumps([{"name": name, "text": text} for name, text in rules.items()]))
    (source / "rulekb.toml").write_text('title = "<b>Odd</b>"\n[[edition]]\nid = "e"\nsources = ["a.json"]')
    built("my site", "example")
    return built("odd", source).parent


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


class _Quiet(SimpleHTTPRequestHandler):
    def __init__(self, *arguments, answer, **options):
        self._answer = answer
        super().__init__(*arguments, **options)

    def send_head(self):
        if instead := self._answer(self):
            status, headers = instead
            self.send_response(status)
            for name, value in {**headers, "Content-Length": "0"}.items():
                self.send_header(name, value)
            return self.end_headers()
        del self.headers["If-Modified-Since"]  # it counts whole seconds, and a test builds twice in one
        return super().send_head()

    def log_message(self, *_):
        pass


@pytest.fixture
def host():
    @contextmanager
    def serving(folder, answer=lambda request: None):
        """`answer` may give a status and headers in place of the file."""
        with _Server(("127.0.0.1", 0), partial(_Quiet, directory=folder, answer=answer)) as server:
            threading.Thread(target=partial(server.serve_forever, 0.02), daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()

    return serving


@pytest.fixture(params=["disk", "server"])
def top(request, sites, host):
    with host(sites) as address:
        yield sites.as_uri() if request.param == "disk" else address


@pytest.fixture
def site(top):
    return f"{top}/my%20site/"


def _is_our_fault(message, has_scripts):
    """A test's server may go before its page does. With scripts off, a browser guesses the icon's address."""
    if not has_scripts and message.location["url"].endswith("/favicon.ico"):
        return False
    return message.type == "error" and not re.search("ERR_CONNECTION|ERR_SOCKET_NOT_CONNECTED", message.text)


@pytest.fixture
def visit(browser):
    contexts, problems = [], []

    def open_page(address, width=1280, failing_requests=False, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 700}, has_touch=width < 500, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        has_scripts = options.get("java_script_enabled", True)
        if not failing_requests:
            page.on("console", lambda message: _is_our_fault(message, has_scripts) and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on(
            "request",
            lambda request: (
                request.url.startswith(("file:", "data:", "http://127.0.0.1:")) or problems.append(request.url)
            ),
        )
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture(params=["disk", "server"])
def own_site(request, here, host):
    """The address of the site that a test builds in its own folder."""
    with host(here / "_site") as address:
        yield (here / "_site").as_uri() + "/" if request.param == "disk" else address + "/"

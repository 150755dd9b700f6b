import json
import socket
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import rulekb
from rulekb.pipeline import assemble
from rulekb.project.opening import open_project
from rulekb_site.cli import main
from support import SHARED, need

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


SLOW_FIXTURES = {"browser", "shared"}


def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames):
            item.add_marker("slow")


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """Each test has its own, so none finds what another made with other limits."""
    home = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(home))
    return home / "rulekb" / "results"


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def project(here):
    """Writes a project with one source file an edition, and loads it."""

    def make(*, corrections="", settings="", complete=True, **editions):
        for edition, text in editions.items():
            Path(f"{edition}.txt").write_text(text, encoding="utf-8")
            settings += (
                f'\n[[edition]]\nid = "{edition}"\nsources = ["{edition}.txt"]\ncomplete = {json.dumps(complete)}\n'
            )
        Path("rulekb.toml").write_text(settings, encoding="utf-8")
        Path("corrections.toml").write_text(corrections, encoding="utf-8")
        return rulekb.load()

    return make


@pytest.fixture
def compendium(project):
    """As `project`, for a test that looks at the stages' own records."""

    def make(**options):
        project(**options)
        return assemble(open_project("."))

    return make


@pytest.fixture
def run(here):
    """Runs a command line, and checks its exit code unless that is None."""

    def invoke(*arguments, code=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert code in (None, result.exit_code), result.output
        return result

    return invoke


@pytest.fixture(scope="session")
def shared():
    need(SHARED.is_dir(), "the third-party rule texts in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def heresy(shared):
    return assemble(open_project("heresy", shared / "heresy" / "sources"))


@pytest.fixture
def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def amended(here):
    """Writes a book and its errata, and gives the export. More files go by their names, with "_" for the dot."""

    def make(book, errata=None, *, name="faq.md", settings="", corrections="", source="book.md", **files):
        files = {source: book, name: errata, **{key.replace("_", "."): text for key, text in files.items()}}
        for file, text in files.items():
            if text is not None:
                Path(file).write_text(text, encoding="utf-8")
        listed = f'amendments = ["{name}"]' if Path(name).exists() else ""
        edition = f'[[edition]]\nid = "a"\ncomplete = true\nsources = ["{source}"]\n{listed}\n'
        Path("rulekb.toml").write_text(edition + settings, encoding="utf-8")
        Path("corrections.toml").write_text(corrections, encoding="utf-8")
        return rulekb.load().export()

    return make

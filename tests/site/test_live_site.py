"""After any edit, `serve` has byte for byte what a cold build has."""

from pathlib import Path

import pytest

from rulekb.pipeline import assemble
from rulekb.project import sources
from rulekb.project.opening import open_project
from rulekb_ingest.model.errors import InputError
from rulekb_site.hosting.live_site import LiveSite
from rulekb_site.pages import site
from rulekb_site.pages.site import Site

EDITS = [
    ("sources/second-edition-errata.md", '3" directly', '4" directly'),
    ("sources/second-edition-errata.md", "Recoil:", "Kickback:"),
    ("sources/first-edition.txt", "Smoulder", "Smother"),
    ("sources/second-edition-armies/kiln-guild.cat", "Arbalest", "Great Bow"),
    ("sources/tournament-rules.txt", "600 points", "700 points"),
    ("corrections.toml", "\n[[", '\n[[drop]]\nedition = "2e"\nrule = "Tunneller"\nreason = "Gone."\n\n[['),
    ("rulekb.toml", "same_fields", 'cites = ["special rule", "perk"]\nsame_fields'),
]


@pytest.mark.slow
def test_each_edit_gives_what_a_cold_build_gives(run):
    run("init", "--from", "example")
    live = LiveSite(lambda: open_project(".").with_cache(stays_open=True))
    live.build()
    for name, old, new in EDITS:
        text = Path(name).read_text("utf-8")
        assert old in text
        Path(name).write_text(text.replace(old, new, 1), "utf-8")
        assert live.is_stale()
        live.build()
        cold = dict(Site(assemble(open_project(".")), is_preview=True).files())
        assert [path for path in reversed(cold) if live.file(path) != cold[path]] == [], name


def test_only_the_edited_file_is_read_again(project, monkeypatch):
    project(a="Glide: It falls.\n", b="Glide: It soars.\n")
    live = LiveSite(lambda: open_project(".").with_cache(stays_open=True))
    live.build()
    read, read_path = [], sources.read_path
    monkeypatch.setattr(sources, "read_path", lambda path, *rest: read.append(path.name) or read_path(path, *rest))
    Path("b.txt").write_text("Glide: It soars high.\n")
    live.build()
    assert read == ["b.txt"]
    assert b"soars high" in live.file("b/glide.html")


def test_a_lender_that_cannot_be_opened_is_a_broken_edit_like_any_other(project):
    project(a="Glide: It falls.\n")
    live = LiveSite(lambda: open_project(".").with_cache(stays_open=True))
    live.build()
    settings = Path("rulekb.toml")
    good = settings.read_text()
    settings.write_text(f'borrow = ["nowhere"]\n{good}')
    with pytest.raises(InputError, match="nowhere"):
        live.build()
    assert not live.is_stale()
    assert b"It falls" in live.file("a/glide.html")
    settings.write_text(good)
    assert live.is_stale()


def test_a_large_project_shows_an_edit_before_it_compares_and_says_so(project, monkeypatch):
    project(a="Glide: It falls.\n", b="Glide: It falls.\n")
    monkeypatch.setattr(site, "_LARGE", 0)
    live = LiveSite(lambda: open_project(".").with_cache(stays_open=True))
    for words in ("It soars.", "It soars high."):
        Path("b.txt").write_text(f"Glide: {words}\n")
        live.build()
        draft, built = live.file("b/glide.html").decode(), live.built
        assert (words in draft, "Comparing the editions" in draft, "In other editions" in draft) == (True, True, False)
    live.work_ahead(1)
    assert live.built != built
    assert live.file("b/glide.html") == dict(Site(assemble(open_project(".")), is_preview=True).files())["b/glide.html"]

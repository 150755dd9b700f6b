import subprocess
import sys
from pathlib import Path

import pytest

from rulekb_site.hosting.output import write_folder
from rulekb_site.pages.link_check import LinkCheck
from support import ROOT, markdown


def page(path):
    return Path("_site", path).read_text(encoding="utf-8")


def test_a_rebuild_removes_its_own_stale_files_and_no_others(project, run):
    project(e=markdown({"Glide": "Fall.", "Brace": "Dig."}))
    run("build")
    Path("_site/CNAME").write_text("mine")
    project(e=markdown({"Glide": "Fall."}))
    run("build")
    assert sorted(path.name for path in Path("_site/e").iterdir()) == ["glide.html", "index.html"]
    assert page("CNAME") == "mine"


def test_a_folder_that_rulekb_did_not_make_is_left_alone(project, run):
    project(e="Glide: Fall.\n")
    assert "did not write" in run("build", "-o", ".", code=2).stderr
    assert sorted(path.name for path in Path().iterdir()) == ["corrections.toml", "e.txt", "rulekb.toml"]


def test_an_interrupted_build_leaves_the_last_site_whole(here):
    def interrupted():
        yield "a.html", b"new"
        raise KeyboardInterrupt

    write_folder(Path("_site"), [("a.html", b"old")])
    with pytest.raises(KeyboardInterrupt):
        write_folder(Path("_site"), interrupted())
    assert {path.name: path.read_text() for path in Path("_site").iterdir()} == {
        "a.html": "old",
        ".rulekb-files": "a.html\n",
    }


def test_a_build_touches_nothing_outside_its_folder(project, run):
    project(e="Glide: Fall.\n")
    run("build")
    Path("_site/.rulekb-files").write_text(page(".rulekb-files") + "../e.txt\n")
    run("build")
    Path("_site/e").rename("elsewhere")
    Path("_site/e").symlink_to("../elsewhere")
    assert "this is a link" in run("build", code=2).stderr
    assert Path("e.txt").exists()


def test_dead_links_and_anchors_are_found():
    check = LinkCheck()
    check.add("e/a.html", ['<a href="b.html#here"><a href="b.html#gone"><a href="../c.html"><a href="#top">'])
    check.add("e/b.html", ['<h2 id="here">'])
    assert check.dead_links() == ["e/a.html: ../c.html", "e/a.html: a.html#top", "e/a.html: b.html#gone"]


def test_a_bookmark_survives_a_new_section_and_a_rename(project, run):
    roofs = "### Roofs\n\nLand.\n\n"
    project(
        e=f"## Glide\n\nFall.\n\n### Wind\n\nDrift.\n\n{roofs}## Brace\n\nDig.",
        corrections='[[name]]\nrule = "Glide"\nname = "Soar"',
    )
    run("build")
    assert 'id="roofs"' in page("e/soar.html")
    assert 'href="../e/soar.html"' in page("e/glide.html")


def test_written_pages_are_linked_and_checked(project, run):
    Path("guide.md").write_text(
        "# Guide\n\nUse the Glide and Thorns special rules. See [more](https://example.org/a).\n"
    )
    project(e="Glide: Fall.\n", settings='pages = ["guide.md"]\nnotice = "A & B"\nurl = "https://example.org/rules/"')
    run("build")
    for part in (
        'href="../e/glide.html"',
        'href="https://example.org/a"',
        'href="https://example.org/rules/pages/guide.html"',
    ):
        assert part in page("pages/guide.html")
    assert "A &amp; B" in page("index.html")
    assert "guide.md:3:19: error" in run("check", code=1).stdout
    run("check", "--accept")


def test_an_earlier_export_gives_a_page_of_recent_changes(project, run):
    project(e="Glide: Fall 2 inches.\nGone: Soon.\n")
    run("export", "-o", "last.json")
    project(e="Glide: Fall 3 inches.\n", settings='previous = "last.json"')
    run("build")
    assert "<del>2</del>" in page("changes/recent.html")
    assert "Gone" in page("changes/recent.html")


def mkdocs(*arguments, cwd=None):
    return subprocess.run(
        [sys.executable, "-m", "mkdocs", "build", "--strict", *arguments], cwd=cwd, capture_output=True, text=True
    )


@pytest.mark.slow
def test_plain_mkdocs_builds_the_root_site(here, run):
    assert mkdocs("-d", here / "_site", cwd=ROOT).returncode == 0
    assert "class=rk-header" in page("about.html")
    assert "Ember Ward" in page("1e/ember-ward.html")
    run("build", "-p", "example")


@pytest.mark.slow
def test_the_plugin_joins_an_existing_site(project):
    project(e="Glide: Fall.\n")
    Path("docs").mkdir()
    Path("docs/index.md").write_text("# Our club\n\nSee [Glide](rules/e/glide.html).")
    Path("mkdocs.yml").write_text("site_name: Club\nsite_dir: _site\nplugins:\n  - rulekb")
    assert 'Set the plugin\'s "folder"' in mkdocs().stderr
    Path("mkdocs.yml").write_text("site_name: Club\nsite_dir: _site\nplugins:\n  - rulekb:\n      folder: rules")
    assert mkdocs().returncode == 0
    assert "Our club" in page("index.html")
    assert "Fall." in page("rules/e/glide.html")


def test_output_is_never_read_as_a_source_or_written_over_one(run):
    Path("rules.html").write_text("<h2>Glide</h2><p>Fall.")
    Path("rulekb.toml").write_text('[[edition]]\nid = "e"\nsources = ["**/*.html"]')
    assert run("build").stdout == run("build").stdout
    run("export", "-o", "rules.html", code=2)
    Path("_site/e/brace.html").write_text("mine")
    Path("more.html").write_text("<h2>Brace</h2><p>Dig.")
    assert "will not replace" in run("build", code=2).stderr

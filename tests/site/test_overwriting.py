"""Nothing of the user's is overwritten."""

import subprocess
import sys
import threading
from pathlib import Path

import pytest

from rulekb_site.hosting.output import write_folder

RULES = "Glide: It falls.\n\nBrace: It holds.\n"


@pytest.mark.parametrize(
    "command",
    [
        "check -o guide.md",
        "export -o last.json",
        "diff --since other.json -o other.json",
        "diff e e -o corrections.toml",
        "read e.txt -o e.txt",
        "read e.txt -o guide.md",
        "diff e.txt guide.md -o guide.md",
    ],
)
def test_no_command_writes_over_a_file_that_is_read(project, run, command):
    project(e=RULES)
    run("export", "-o", "last.json")
    run("export", "-o", "other.json")
    Path("guide.md").write_text("# Guide\n\nRead this.\n")
    project(e=RULES, settings='pages = ["guide.md"]\nprevious = "last.json"\n')
    target = Path(command.split()[-1])
    before = target.read_bytes()
    assert "own files" in run(*command.split(), code=2).stderr
    assert target.read_bytes() == before


def test_a_second_markdown_export_keeps_an_edited_mkdocs_yml(project, run):
    project(e=RULES)
    run("export", "--format", "markdown", "-o", "out")
    Path("out/mkdocs.yml").write_text("site_name: Mine\n")
    project(e=RULES + "\nDash: It runs.\n")
    run("export", "--format", "markdown", "-o", "out")
    assert Path("out/mkdocs.yml").read_text() == "site_name: Mine\n"
    assert Path("out/docs/e/dash.md").exists()


def test_an_exported_file_that_became_a_source_is_not_replaced(project, run):
    project(e=RULES)
    run("export", "--format", "markdown", "-o", "out")
    Path("rulekb.toml").write_text('[[edition]]\nid = "e"\nsources = ["out/docs/e/glide.md"]\n')
    Path("out/docs/e/glide.md").write_text("## Glide\n\nIt falls far.\n")
    assert "the project reads this file" in run("export", "--format", "markdown", "-o", "out", code=2).stderr


def test_two_builds_into_one_folder_take_turns(here):
    first_has_begun, second_has_begun = threading.Event(), threading.Event()

    def files(name, begun):
        yield f"{name}-1", b""
        begun.set()
        second_has_begun.wait(0.3)  # which only a second build that does not wait its turn can set
        yield f"{name}-2", b""

    first = threading.Thread(target=write_folder, args=(here / "out", files("a", first_has_begun)))
    first.start()
    first_has_begun.wait()
    write_folder(here / "out", files("b", second_has_begun))
    first.join()
    assert sorted(path.name for path in (here / "out").iterdir()) == [".rulekb-files", "b-1", "b-2"]


@pytest.mark.slow
def test_the_plugin_replaces_no_page_and_its_host_may_link_to_any_of_ours(project):
    project(a=RULES, b=RULES.replace("falls", "falls 2 paces"))
    Path("docs/rules").mkdir(parents=True)
    Path("docs/index.md").write_text("[A](rules/changes/a/b/index.html) [B](rules/changes/a/b/glide--glide.html)")
    Path("mkdocs.yml").write_text("site_name: Club\nsite_dir: _site\nplugins:\n  - rulekb:\n      folder: rules")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict"]
    assert subprocess.run(command, capture_output=True).returncode == 0
    Path("docs/rules/index.md").write_text("# Mine")
    assert "your rules/index.md would be replaced" in subprocess.run(command, capture_output=True, text=True).stderr

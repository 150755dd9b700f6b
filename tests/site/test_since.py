"""`--since` with a git ref of the project's own repository."""

import subprocess
from pathlib import Path

import pytest

from books import FLYING, MOVING, SHOOTING, book
from support import markdown

pytestmark = pytest.mark.slow
RULES = {"Brace": "It has the Lost special rule.", "Stout": "Gain 1 Wound."}


def git(*arguments):
    command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.invalid", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def commit():
    git("init", "-q", "-b", "trunk")
    git("add", "-A")
    git("commit", "-qm", "new")


def test_only_what_is_new_is_reported_and_nothing_is_touched(project, run):
    project(e=markdown(RULES))
    commit()
    project(e=markdown({"Anchor": "It holds.", **RULES, "Stout": "Gain 2 Wounds."}))
    before = git("status", "--porcelain"), Path("e.txt").read_bytes()
    assert "1 → 2" in run("diff", "--since", "trunk").stdout
    assert "1 accepted" in run("check", "--since", "HEAD").stdout
    assert (git("status", "--porcelain"), Path("e.txt").read_bytes()) == before
    project(e=markdown({**RULES, "Stout": "It has the Lost special rule too."}))
    assert "1 error" in run("check", "--since", "HEAD", code=1).stdout


def test_a_pull_request_that_leaves_a_citation_behind_fails(project, run):
    moving = [*MOVING, "See rule 2.2."]
    project(e=book(Moving=moving, Shooting=SHOOTING))
    commit()
    project(e=book(Moving=moving, Flying=FLYING, Shooting=SHOOTING))
    assert "shifted-reference" in run("check", "--since", "HEAD", code=1).stdout


def test_each_trouble_says_what_to_do(project, run, here):
    project(e=markdown(RULES))
    assert "Commit the sources" in run("check", "--since", "HEAD", code=2).stderr
    commit()
    assert "git fetch`" in run("diff", "--since", "trnk", code=2).stderr
    assert 'cannot start with "-"' in run("diff", "--since=--output=x", code=2).stderr
    git("commit", "-qm", "more", "--allow-empty")
    git("clone", "-q", "--depth=1", here.as_uri(), "shallow")
    assert "fetch-depth: 0" in run("check", "-p", "shallow", "--since", "HEAD~1", code=2).stderr


def test_a_revision_may_be_a_ref_of_the_projects_own_repository(project, run):
    project(e=markdown(RULES))
    commit()
    project(e=markdown({**RULES, "Stout": "Gain 2 Wounds."}))
    with Path("rulekb.toml").open("a") as settings:
        settings.write('[[edition.revision]]\nid = "first"\nref = "trunk"\n')
    assert "1 → 2" in run("history", "Stout").stdout

import json
from pathlib import Path

import yaml

from support import ROOT, markdown

BROKEN = markdown({f"Rule {letter * 3}": f"It has the Lost {letter}x special rule. <b>" for letter in "ABCDEFGHIJKLM"})


def test_sarif_leaves_out_accepted_findings_and_describes_each_rule(project, run):
    project(e=markdown({"Brace": "It has the Lost special rule."}))
    run("check", "--accept")
    Path("e.txt").write_text(Path("e.txt").read_text() + markdown({"Dash": "It has the Gone special rule."}))
    (found,) = json.loads(run("check", "--format", "sarif", code=1).stdout)["runs"]
    assert ["Gone" in result["message"]["text"] for result in found["results"]] == [True]
    assert all(rule["fullDescription"]["text"] and rule["help"]["text"] for rule in found["tool"]["driver"]["rules"])


def test_more_errors_than_github_shows_are_counted_and_all_are_in_the_summary(project, run, monkeypatch):
    project(e=BROKEN)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    Path("summary.md").write_text("Earlier.\n")
    assert "3 more errors" in run("check", "--format", "github", code=1).stdout.splitlines()[0]
    summary = Path("summary.md").read_text()
    assert summary.startswith("Earlier.\n")
    assert summary.count("**error**") == 13


def test_a_report_too_long_for_a_comment_says_so(project, run):
    long = {f"Rule {number}x": f"It moves {number} paces" + ", and then on" * 60 + "." for number in range(120)}
    project(a=markdown(long), b=markdown({name: text.replace(" paces", "5 paces") for name, text in long.items()}))
    assert "a GitHub comment holds 65,536" in run("diff", "a", "b", "--format", "markdown").stderr
    assert not run("diff", "a", "b", "Rule 1x", "--format", "markdown").stderr


def test_the_hook_runs_before_a_commit_and_not_at_every_stage():
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert "pre-commit" in hook["stages"]
    assert "commit-msg" not in hook["stages"]

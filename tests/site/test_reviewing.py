import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import rulekb
from rulekb_site.cli import main
from support import markdown

OLD = {
    "Overheat": "The barrel glows and scalds the firer, who drops the weapon and vents steam.",
    "Sink": "Mud swallows heavy boots, so wading troops drown slowly beneath the marsh.",
    "Shout": "Friends hear it.",
}
NEW = {
    "Misfire": "On a miss, steam vents from a barrel that glows. Whoever is the firer drops it, as it scalds.",
    "Mire": "Beneath each marsh lies mud. Troops in boots that are wading there drown, for it swallows them.",
    "Whisper": "No friends know.",
}


@pytest.fixture
def review(project):
    project(a=markdown(OLD), b=markdown(NEW), corrections="# mine\n")

    def answer(keys, *options):
        result = CliRunner().invoke(main, ["review", "a", "b", *options], input=keys, catch_exceptions=False)
        assert Path("corrections.toml").read_text().startswith("# mine\n")
        return result.stdout, {(link.old, link.new, link.note) for link in rulekb.load().lineage}

    return answer


def test_only_strong_suggestions_are_printed_and_the_json_has_all(review, run):
    assert run("suggest", "a", "b").stdout.count("[[lineage]]") == 2
    assert run("suggest", "a", "b", "--all").stdout.count("[[lineage]]") == 3
    assert run("suggest", "a", "b", "--rule", "Shout").stdout.count("[[lineage]]") == 1
    found = json.loads(run("suggest", "a", "b", "--format", "json").stdout)["successors"]
    assert sorted(row["strengths"][0] for row in found) == ["fair", "strong", "strong"]


def test_yes_with_a_note_is_saved_and_both_texts_are_shown(review):
    shown, lineage = review('what\nt\nIt "still" burns.\n', "--rule", "Overheat")
    assert "The barrel glows" in shown
    assert "On a miss" in shown
    assert lineage == {("a/overheat", "b/misfire", 'It "still" burns.')}


def test_no_is_remembered_and_skip_is_not(review, run):
    assert review("n\n", "--rule", "Overheat")[1] == review("s\n")[1] == set()
    found = json.loads(run("suggest", "a", "b", "--format", "json").stdout)["successors"]
    offered = {(row["old"], new) for row in found for new in row["candidates"]}
    assert ("a/sink", "b/mire") in offered
    assert ("a/overheat", "b/misfire") not in offered


def test_an_answer_is_kept_when_the_input_ends(review):
    shown, lineage = review("y\n")
    assert ("Saved 1 of 2" in shown, len(lineage)) == (True, 1)


def test_a_bundled_game_is_not_written_to(run):
    assert "init --from example" in run("review", "2e", "3e", "-p", "example", code=2).stderr

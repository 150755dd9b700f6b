import json
from xml.etree import ElementTree

import pytest

import rulekb
from books import FLYING, MOVING, SHOOTING, book, write_revisions
from catalogues import catalogue, weapon

HARDER = [SHOOTING[0], SHOOTING[1].replace("4+", "5+")]


@pytest.fixture
def revised(here):
    first, second = book(Moving=MOVING, Shooting=SHOOTING), book(Moving=MOVING, Shooting=HARDER)
    write_revisions(here, first, second, book(Moving=MOVING, Flying=FLYING, Shooting=HARDER))


def test_a_clause_has_its_history_under_its_present_number(revised, run):
    found = json.loads(run("history", "3.2", "--format", "json").stdout)
    assert [(row["revision"], row["status"], row["number"]) for row in found["history"]] == [
        ("r1", "added", "2.2"),
        ("r2", "edited", "2.2"),
    ]
    assert [(value["old"], value["new"]) for value in found["history"][1]["values"]] == [("4+", "5+")]
    assert found["renumbered"] == [{"edition": "e", "revision": "current", "old": "2.2", "new": "3.2"}]
    assert [(event.revision, event.status) for event in rulekb.load().history("Flying")] == [("current", "added")]


def test_any_two_revisions_are_compared(revised, run):
    assert "4+ → 5+" in run("diff", "e@r1", "e").stdout
    assert "4+ → 5+" not in run("diff", "e@r2", "e@current").stdout
    assert 'has no revision "r3"' in run("diff", "e@r3", "e", code=2).stderr


def test_show_goes_straight_to_a_number(revised, run):
    shown = run("show", "3.2").stdout
    assert "roll of 5+" in shown
    assert "clear view" not in shown


def test_only_the_current_revision_has_rule_pages_and_each_has_a_changelog(revised, run, here):
    run("build")
    assert {path.name for path in (here / "_site/e").iterdir()} == {
        f"{n}.html" for n in "index moving flying shooting".split()
    }
    assert "5+" in (here / "_site/changes/e/revision.r2.html").read_text("utf-8")
    entries = ElementTree.parse(here / "_site/changes/e/revisions.xml").findall("{*}entry")
    assert [entry.find("{*}title").text for entry in entries] == ["Current", "r2"]


def test_a_weapon_has_a_history(here):
    write_revisions(here, *(catalogue(weapon("Sling", strength=strength)) for strength in "344"))
    events = rulekb.load().history("Sling")
    assert [(event.revision, [(value.old, value.new) for value in event.values]) for event in events] == [
        ("r1", []),
        ("r2", [("3", "4")]),
    ]


def test_a_citation_left_behind_is_found_revisions_later(here):
    moving = [*MOVING, "See rule 2.2."]
    later = book(Moving=moving, Flying=FLYING, Shooting=SHOOTING)
    write_revisions(here, book(Moving=moving, Shooting=SHOOTING), later, later)
    (finding,) = rulekb.load().check()
    assert (finding.code, finding.name, finding.suggestion) == ("shifted-reference", "2.2", "3.2")


def test_a_broken_number_says_where_its_clause_went(here):
    citing = [*SHOOTING, "See rule 1.3."]
    write_revisions(here, book(Moving=MOVING, Shooting=citing), book(Moving=MOVING[1:], Shooting=citing))
    (finding,) = rulekb.load().check()
    assert (finding.code, finding.suggestion) == ("broken-reference", "1.2")


def test_a_book_does_not_differ_from_itself(revised):
    assert {change.status for change in rulekb.load().diff("e", "e").changes} == {"unchanged"}


def test_a_history_is_asked_for_by_a_rule_too(revised):
    kb = rulekb.load()
    (rule,) = kb.find("Shooting")
    assert [event.status for event in kb.history(rule)] == ["added", "edited"]
    assert kb.history(rule) == kb.history(rule.id) == kb.history("Shooting")

"""Real faults of army-list data are reported, and nothing else is."""

from pathlib import Path

import pytest

import rulekb
from catalogues import catalogue, element, entry, link, option, profile, rule, weapon

KEEN = rule("Keen", "This model has +1 Skill.")


def alarms(kb):
    return [(found.code, found.name, found.suggestion) for found in kb.check() if found.severity != "note"]


def test_a_slip_in_a_weapons_list_is_reported_with_the_likely_name(project):
    kb = project(e=catalogue(rule("Barbed (X)", "It wounds twice."), weapon("Sling", "Barbd (5+)")))
    assert alarms(kb) == [("broken-reference", "Barbd", "Barbed")]


def test_dangling_links_to_profiles_and_entries_are_errors(project):
    kb = project(e=catalogue(KEEN, entry("unit", "Troll", link("Club", sort="profile"), option("Net"))))
    assert alarms(kb) == [("broken-reference", "Club", None), ("broken-reference", "Net", None)]


def test_a_missing_game_system_is_one_finding(project):
    units = [entry("unit", name, link("Fleet")) for name in ("Troll", "Imp")]
    assert alarms(project(e=catalogue(KEEN, *units))) == [("missing-file", "the game system file", None)]


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ("It gains the Officer Unit Sub-type and Keen special rule.", []),
        ("It gains one:\n\nBeaks – A model with the Beaks special rule has +1 Attack.", []),
        ("It doubles the Beaks special rule.", [rule("Owls", "Choose one:\n\nBeaks – This model has +1 Attack.")]),
        ("It may use the Clan Oaths special rule.", [element("selectionEntryGroup", id="g", name="Clan Oaths")]),
        ("It has the Anti-Beast special rule.", [rule("Anti-X (+1)", "It wounds those more easily.")]),
        ("It has the 'Get 'Em' ability.", [profile("Ability", "Get 'Em", Effect="It charges at once.")]),
        ("It has the Iron Heart ability.", [profile("Ability", "The Iron Heart", Effect="It never flees.")]),
    ],
)
def test_what_the_data_does_hold_is_no_alarm(project, text, others):
    assert alarms(project(e=catalogue(KEEN, rule("Captain", text), *others))) == []


def test_a_sort_of_rule_after_its_name_is_no_part_of_it(project):
    names = ["Slow March", "Long Watch", "High Road"]
    rules = [rule(name, "Gain 1 Armour.") for name in names]
    citing = rule("Chief", " ".join(f"It has the {name} Warband rule." for name in names))
    kb = project(e=catalogue(citing, *rules))
    assert [reference.target for reference in kb.references] == ["e/slow-march", "e/long-watch", "e/high-road"]


def test_note_that_is_no_link(project):
    assert not project(
        e=catalogue(rule("* Note", "Roll twice."), rule("Stout", "Gain 1. Note that it is once."))
    ).references


def test_an_older_edition_makes_no_errors_in_a_newer_one(project):
    old = catalogue(rule("River Guard", "It swims."), rule("Ferry", "It carries the River Guard special rule."))
    new = catalogue(rule("Ferry", "It carries any River Guard with the River Guard Trait."), system="two")
    assert alarms(project(old=old, new=new)) == []


def test_a_term_that_many_name_and_none_links_is_one_note(project):
    kb = project(e=catalogue(KEEN, *(weapon(f"Gun {letter}", "Heavy 2, Keen") for letter in "ABCDE")))
    assert [(found.code, found.severity, found.name) for found in kb.check()] == [("undefined-term", "note", "Heavy")]


def test_a_renamed_rule_that_many_still_name_is_an_error_in_each(project):
    guns = [weapon(f"Gun {letter}", "Heavy 2") for letter in "ABCDE"]
    stale_link = entry("upgrade", "Gun", link("Heavy"))
    kb = project(e=catalogue(rule("Cumbersome", "It fires last.", id="Heavy"), stale_link, *guns))
    assert alarms(kb) == [("broken-reference", "Heavy", None)] * 5


def test_core_terms_are_listed_once_and_their_slips_are_found(project):
    project(e=catalogue(KEEN, weapon("Gun", "Assault 2"), weapon("Pike", "Assult 1")))
    Path("rulekb.toml").write_text(Path("rulekb.toml").read_text() + 'core_terms = ["Assault"]')
    assert alarms(rulekb.load()) == [("broken-reference", "Assult", "Assault")]


def test_a_correction_holds_when_a_second_source_has_the_name(project):
    text = "A model with this special rule may hop over any low wall, and ignores {}mud when it does so."
    others = (
        "\n\nA model with this special rule gains +1 Wound in a river.\n\nA model with this special rule never flees."
    )
    project(e=text.format("") + others, corrections='[[name]]\nquote = "hop over any"\nname = "Hop"')
    Path("b.cat").write_text(catalogue(rule("Hop", text.format("deep "))))
    Path("rulekb.toml").write_text('[[edition]]\nid = "e"\nsources = ["e.txt", "b.cat"]')
    kb = rulekb.load()
    assert len(kb.rule("e/hop").conflicts) == 1
    assert "stale-correction" not in [found.code for found in kb.check()]


def test_a_known_name_with_more_words_after_it_is_only_a_note(project):
    kb = project(e=catalogue(rule("Slow March", "Gain 1 Armour."), rule("Chief", "It has the Slow March Clan rule.")))
    assert [(found.severity, found.name) for found in kb.check()] == [("note", "Slow March Clan")]

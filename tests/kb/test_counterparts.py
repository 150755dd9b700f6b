"""Counterparts that no id or name settles."""

import pytest

import rulekb
from editions import two_editions
from support import markdown

KEPT = {"Glide": "It falls slowly from any height.", "Wade": "It crosses water at full speed."}
BRACE = "A model that did not move this turn may re-roll each failed save against shots from its front"
UNRELATED = """
[[lineage]]
old = "a/unit.ember-ram"
new = ["b/unit.heavy-ember-ram-engine", "b/unit.light-ember-ram-engine"]
relation = "unrelated"
"""


@pytest.fixture
def changes(here):
    two_editions(here)
    return rulekb.load().diff("a", "b").changes


def later(changes, old):
    return sorted(change.new.id for change in changes if change.new and change.old and change.old.id == old)


def only(changes, id):
    (change,) = (change for change in changes if id in (change.old and change.old.id, change.new and change.new.id))
    return change


def test_a_renamed_unit_is_paired_and_the_pair_says_why(changes):
    change = only(changes, "a/unit.scree-cart-squadron")
    assert change.new.id == "b/unit.scree-cart"
    assert "the same faction" in change.lineage.why


def test_a_model_is_paired_within_its_unit_and_not_with_a_namesake(changes):
    assert later(changes, "a/model.clan-guard-captain") == ["b/model.captain"]
    assert later(changes, "a/model.captain") == ["b/model.levy-captain"]
    wounds = [
        (value.old, value.new) for value in only(changes, "a/unit.kiln-guard").values if value.field.endswith(", W")
    ]
    assert wounds == [("2", "3")]


def test_a_weapon_that_gained_modes_is_compared_with_each(changes):
    assert later(changes, "a/weapon.arbalest") == [
        "b/weapon.arbalest",
        "b/weapon.arbalest-aimed",
        "b/weapon.arbalest-volley",
    ]
    assert [(value.field, value.old, value.new) for value in only(changes, "b/weapon.arbalest-volley").values] == [
        ("S", "4", "3")
    ]
    assert {value.field for value in only(changes, "b/weapon.arbalest").values} == {"Modes"}


def test_a_rule_does_not_become_a_bare_name_of_another_kind(changes):
    assert later(changes, "a/outrider") == []


def test_removed_is_said_only_if_nothing_comes_near(changes):
    assert (only(changes, "a/unit.moth-swarm").status, only(changes, "a/unit.moth-swarm").nearest) == ("removed", ())
    unsure = only(changes, "a/unit.ember-ram")
    assert unsure.status == "only-old"
    assert {rule.name for rule in unsure.nearest} == {"Heavy Ember Ram Engine", "Light Ember Ram Engine"}
    assert only(changes, "b/unit.light-ember-ram-engine").status == "only-new"


def test_a_correction_settles_what_was_unsure(here):
    two_editions(here, UNRELATED)
    assert only(rulekb.load().diff("a", "b").changes, "a/unit.ember-ram").status == "removed"


def test_suggest_offers_the_unsure_and_a_faction_is_one_army_under_both_names(here, run):
    two_editions(here)
    assert "heavy-ember-ram-engine" in run("suggest", "a", "b", "--format", "json").stdout
    assert "Heavy Ember Ram Engine" in run("diff", "a", "b", "--faction", "Clans").stdout
    assert "nearest: " in run("diff", "a", "b", "--format", "markdown").stdout


@pytest.mark.parametrize(
    ("text", "is_one"),
    [
        (f"{BRACE} or flank, unless it is pinned.", True),
        ("Roll a die for each gate, and open it on a six or more.", False),
    ],
)
def test_a_rule_that_was_renamed_and_edited_in_its_place_is_one_rule(project, text, is_one):
    def book(name, words):
        return markdown({"Glide": KEPT["Glide"], name: words, "Wade": KEPT["Wade"]})

    kb = project(a=book("Brace", f"{BRACE}."), b=book("Dig In", text))
    assert (("a/brace", "b/dig-in") in {(link.old, link.new) for link in kb.lineage}) is is_one


def test_two_rules_that_are_cut_from_one_template_are_not_one(project):
    def book(element):
        text = f"This model ignores the first wound that {element} deals to it in each turn."
        return markdown({"Glide": KEPT["Glide"], f"{element.title()} Ward": text, "Wade": KEPT["Wade"]})

    assert {link.old for link in project(a=book("fire"), b=book("frost")).lineage} == {"a/glide", "a/wade"}


@pytest.mark.parametrize(("word", "reaches"), [("carriege", False), ("vehicle", True)])
def test_a_mended_typo_changes_no_rule_indirectly(project, word, reaches):
    def book(word):
        return markdown({"Bulky": f"It fills a whole {word}.", "Giant": "It has the Bulky special rule."})

    changes = project(a=book(word), b=book("carriage")).diff("a", "b").changes
    assert only(changes, "a/bulky").status == "edited"
    assert bool(only(changes, "a/giant").indirect) is reaches


@pytest.mark.parametrize(
    "inside", ["### Retreat\n\nRun.", "A model may flee from any fight, as long as it has some safe place to go to."]
)
def test_a_rule_that_lives_on_inside_another_is_neither_removed_nor_added(project, inside):
    flee = "A model may flee from any fight, as long as it has some safe place to go to."
    others = "".join(f"## {name}\n\nIt {name.lower()}s.\n\n" for name in ("Brace", "Glide", "Climb"))
    kb = project(
        a=f"{others}## Combat\n\nStrike.\n\n## Retreat\n\n{flee}\n\n## Parley\n\nTalk.",
        b=f"{others}## Combat\n\nStrike.\n\n{inside}",
    )
    for pair, unsure, sure in (("ab", "only-old", "removed"), ("ba", "only-new", "added")):
        lone = (own for own in kb.diff(*pair).changes if not (own.old and own.new))
        found = {own.rule.name: (own.status, [near.name for near in own.nearest[:1]]) for own in lone}
        assert found == {"Retreat": (unsure, ["Combat"]), "Parley": (sure, [])}

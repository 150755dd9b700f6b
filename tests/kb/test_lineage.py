import pytest

from rulekb.suggestions.names import suggest_names
from rulekb.suggestions.successors import suggest_successors
from support import markdown

LONG = "When it hits a unit, that unit must pass a {} check in the next phase or {} all the salvage that it carries."


def pairs(kb, old="a", new="b"):
    return [(c.old.name, c.new.name, c.renamed, c.lineage.basis) for c in kb.diff(old, new).changes if c.old and c.new]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Warden’s Oath", "Warden's Oath", (False, "name")),
        ("Imp (Devil)", "Imp", (False, "name")),
        ("Iron Nerve", "Steadfast (formerly Iron Nerve)", (True, "formerly")),
        ("Glide", "Soar/Glide", (True, "alias")),
        ("Ward (4+)", "Ward (5+)", (False, "name")),
        ("Frost Bolt", "Frost Bite", None),
        ("Aim (Bows)", "Aim (Guns)", None),
    ],
)
def test_pairing_by_name_in_both_directions(project, old, new, expected):
    kb = project(a=markdown({old: "Roll a die."}), b=markdown({new: "Draw two cards."}))
    for direction in ("ab", "ba"):
        assert [pair[2:] for pair in pairs(kb, *direction)] == [expected] * bool(expected)


def test_an_old_name_finds_the_new_rule(project):
    kb = project(
        a=markdown({"Iron Nerve": "A."}),
        b=markdown({"Steadfast (formerly Iron Nerve)": "A."}),
        c=markdown({"Steadfast": "A."}),
    )
    assert [rule.id for rule in kb.find("iron-nerve")] == ["a/iron-nerve", "b/steadfast"]
    assert pairs(kb, "a", "c") == [("Iron Nerve", "Steadfast", True, "chain")]


def test_text_pairs_only_what_is_unmistakable(project):
    rattle = LONG.format("Nerve", "drop")
    assert pairs(project(a=markdown({"Rattle": rattle}), b=markdown({"Shake": rattle}))) == [
        ("Rattle", "Shake", True, "text")
    ]
    assert not pairs(project(a=markdown({"Rattle": rattle}), b=markdown({"Shake": rattle, "Jolt": rattle})))
    assert not pairs(project(a=markdown({"Rattle": rattle}), b=markdown({"Shake": LONG.format("Wits", "drop")})))


def test_corrections_merge_rules_and_deny_a_pair(project):
    kb = project(
        a=markdown({"Dazzle": "Blind it.", "Flare": "Light it.", "Fury": "Hit."}),
        b=markdown({"Glare": "Shine.", "Fury": "A demon."}),
        corrections='[[lineage]]\nold = ["a/Dazzle", "a/Flare"]\nnew = "b/Glare"\n'
        '[[lineage]]\nold = "b/Fury"\nnew = "a/Fury"\nrelation = "unrelated"',
    )
    assert [pair[:2] for pair in pairs(kb)] == [("Dazzle", "Glare"), ("Flare", "Glare")]
    assert sorted(c.status for c in kb.diff("a", "b").changes if c.rule.name == "Fury") == ["added", "removed"]


def test_absence_is_removal_only_in_a_complete_edition(project):
    kb = project(a=markdown({"Old": "A."}), b=markdown({"New": "B."}), complete=False)
    assert [change.status for change in kb.diff("a", "b").changes] == ["only-new", "only-old"]


def test_suggestions_are_ranked_and_never_published(compendium):
    kb = compendium(
        a=markdown({"Overheat": "On a 1 the steam boiler scalds its bearer.", "Glide": "Fall slowly from a height."}),
        b=markdown(
            {
                "Misfire": "A low roll bursts the boiler, and steam hurts the bearer.",
                "Kite": "It may fall from any height.",
            }
        ),
    )
    assert {rule.name: guesses[0].value for rule, guesses in suggest_successors(kb, "a", "b")} == {
        "Overheat": "b/misfire",
        "Glide": "b/kite",
    }
    assert not kb.lineage


def test_a_name_is_suggested_from_its_slot_and_a_broken_reference(compendium):
    entries = [f"A model with the {name} special rule is good." for name in ("Agile", "Brace", "Fury")]
    entries.insert(2, "It burrows through the ground.")
    entries[0] += " It ignores the Dig special rule and the Zeal special rule."
    ((_, guesses),) = suggest_names(compendium(e="\n".join(entries)), ["e"])
    assert [guess.value for guess in guesses] == ["Dig"]
    assert "between Brace and Fury" in guesses[0].evidence[-1]


def test_a_name_pairs_in_either_spelling(project):
    kb = project(a=markdown({"Heavy Armour": "Slow."}), b=markdown({"Heavy Armor": "Tough."}))
    assert [link.basis for link in kb.lineage] == ["name"]


@pytest.mark.parametrize(("modifier", "paired"), [("+2", True), ("-1", False)])
def test_a_curse_is_not_a_renamed_blessing(project, modifier, paired):
    text = "Choose a unit near the caster. Until the end of the turn that unit has {} to hit with all of its weapons."
    kb = project(a=markdown({"Blessing": text.format("+1")}), b=markdown({"Hex": text.format(modifier)}))
    assert bool(kb.lineage) == paired

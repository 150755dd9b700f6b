"""Folders with a note for each rule."""

import json
from pathlib import Path

import pytest

import rulekb

NOTES = {
    "stances/Brace.md": "---\naliases: [Dig In]\ntags:\n  - stance\ncost: 2\ncreated: 2025-01-01\n---\nIt holds.\n",
    "stances/keen-eye.md": "It ignores cover.\n",
    "deeds/x1.md": "---\ntitle: Volley\n---\nIt fires twice.\n\n## Example\n\nA bow fires 2 shots.\n",
    "deeds/Trip.md": "# Trip\n\n> **Range:** 5 feet  \n> **Cost:** 1\n\nIt falls [prone](../Conditions.md#Prone).\n",
    "deeds/Shove.md": "# Shove\n\nA prone foe slides 1 pace.\n\n## Limits\n\nOnce a round.\n",
    "deeds/index.md": "# Deeds\n\n- [Trip](Trip.md)\n- [Shove](Shove.md)\n",
    "Conditions.md": "# Conditions\n\n## Prone\n\nIt lies flat.\n\n## Rattled\n\nIt shakes.\n",
    "README.md": "# My vault\n\nOpen it in an editor.\n",
}


@pytest.fixture
def vault(run):
    def write(**more):
        for name, text in (NOTES | {f"{stem}.md": text for stem, text in more.items()}).items():
            Path("vault", name).parent.mkdir(parents=True, exist_ok=True)
            Path("vault", name).write_text(text, encoding="utf-8")
        return run("init", "vault").stdout

    return write


def test_a_folder_is_one_edition_with_a_rule_for_each_note(vault):
    said = vault()
    assert 'The edition "vault" is this folder, with all its sub-folders.' in said
    assert "Left out: vault/README.md" in said
    kb = rulekb.load()
    rules = {rule.name: rule for rule in kb.rules}
    assert set(rules) == {"Brace", "Keen Eye", "Volley", "Trip", "Shove", "Prone", "Rattled"}
    assert (rules["Brace"].aliases, rules["Brace"].tags, rules["Brace"].fields) == (
        ("Dig In",),
        ("stance",),
        (("cost", "2"),),
    )
    assert rules["Trip"].fields == (("Range", "5 feet"), ("Cost", "1"))
    assert rules["Shove"].sections == (("Limits", "Once a round."),)
    assert kb.check() == ()


def test_a_term_that_is_linked_in_lower_case_is_linked_elsewhere_too(vault):
    vault()
    assert {reference.source for reference in rulekb.load().references_to("vault/prone")} == {
        "vault/trip",
        "vault/shove",
    }


def test_links_are_references_and_a_dangling_one_is_a_finding(vault):
    vault(
        Guard="It may [[Brace|dig in]], [[keen-eye]], [[Conditions#Rattled]], "
        "[shoot](deeds/x1.md), [[Lost]] or [go](gone.md).\n"
    )
    kb = rulekb.load()
    assert [reference.target for reference in kb.references_from("vault/guard") if reference.target] == [
        *("vault/brace", "vault/keen-eye", "vault/rattled", "vault/volley")
    ]
    assert [(finding.code, finding.name) for finding in kb.check()] == [
        ("broken-reference", n) for n in ("Lost", "gone")
    ]


def test_one_note_is_read_as_in_its_folder(vault, run):
    vault()
    assert [
        rule["name"] for rule in json.loads(run("read", "vault/deeds/Shove.md", "--format", "json").stdout)["rules"]
    ] == ["Shove"]


def test_a_folder_of_chapters_is_not_taken_for_notes(run):
    Path("book").mkdir()
    for chapter, names in {"Moving": ("Dash", "Climb"), "Shooting": ("Volley", "Aim")}.items():
        rules = "".join(f"## {name}\n\nA model may {name.lower()} twice.\n\n" for name in names)
        Path(f"book/{chapter}.md").write_text(f"# {chapter}\n\nRead this first.\n\n{rules}")
    run("init", "book")
    assert {rule.name for rule in rulekb.load().rules} == {"Dash", "Climb", "Volley", "Aim"}


def test_front_matter_values_are_fields_and_a_note_named_by_its_file_keeps_its_parts(vault):
    vault(
        Rope='---\nweight: 1\nneeds: "[[Brace]]"\n---\n',
        Dwarf="## Dwarf\n\n### Bonus\n\nIt is tough. ^a1b\n\n### Gift\n\nIt digs.\n",
    )
    kb = rulekb.load()
    assert kb.rule("vault/rope").fields == (("weight", "1"), ("needs", "Brace"))
    assert [reference.target for reference in kb.references_from("vault/rope")] == ["vault/brace"]
    assert kb.rule("vault/dwarf").sections == (("Bonus", "It is tough."), ("Gift", "It digs."))


def test_front_matter_that_is_no_yaml_is_reported(vault):
    vault(Kill="---\ntitle: Word: Kill\n---\nIt kills.\n")
    assert [finding.code for finding in rulekb.load().check()] == ["unread-text"]


def test_an_alias_that_spells_the_file_name_is_the_title(vault):
    vault(**{"Ash-Monk": "---\naliases: [Ash Monk]\n---\n## Gear\n\nA stick.\n\n## Tricks\n\nIt rolls twice.\n"})
    (monk,) = rulekb.load().find("Ash Monk")
    assert (monk.name, monk.aliases) == ("Ash Monk", ())
    assert [name for name, _ in monk.sections] == ["Gear", "Tricks"]


def test_namesakes_in_two_chapters_are_two_rules(vault):
    def chapter(name):
        tricks = "".join(
            f"## {name} {trick}\n\nIt rolls again.\n\n" for trick in "Feint Leap Dash Roll Hide Ward Cry".split()
        )
        return f"{tricks}## Gear\n\nA {name} has a stick.\n"

    vault(Monk=chapter("Monk"), Bard=chapter("Bard"), **{f"Stance {letter}": "It stands.\n" for letter in "ABCDEF"})
    kb = rulekb.load()
    assert {"vault/gear-monk", "vault/gear-bard"} <= {rule.id for rule in kb.rules}
    assert "conflicting-duplicate" not in {finding.code for finding in kb.check()}


def test_notes_that_share_an_alias_are_paired_by_their_names_alone(run):
    for folder in ("a", "b"):
        Path(folder).mkdir()
        for name, armour in (("Red Drake", 4), ("Gold Drake", 9)):
            Path(folder, f"{name}.md").write_text(f"---\naliases: [Drake]\n---\nIt has {armour} armour.\n")
    changes = json.loads(run("diff", "a", "b", "--format", "json").stdout)["changes"]
    assert [change["status"] for change in changes] == ["unchanged", "unchanged"]


def test_versions_of_one_book_are_no_notes(run):
    for version in "123":
        rules = "".join(f"## {name}\n\nIt gains +{version}.\n\n" for name in ("Brace", "Dash", "Hide"))
        Path(f"v{version}.md").write_text(f"# Rules\n\n{rules}")
    assert "3 rules" in run("read", "v1.md").stdout
    run("init", "v1.md", "v2.md", "v3.md")
    assert [edition.id for edition in rulekb.load().editions] == ["v1", "v2", "v3"]


def test_files_on_one_form_are_notes_though_each_asks_a_question_of_its_own(run):
    Path("trades").mkdir()
    names = "Baker Cooper Dyer Fletcher Glazier Hatter Mason Potter".split()
    for name in names:
        table = f"| | |\n|-|-|\n| 1 | You were born to the trade of a {name}, and have known no other since. |"
        form = f"# {name}\n\n## Names\n\nAnn.\n\n## Gear\n\nA hat.\n\n## Why are you a {name}?\n\n{table}\n"
        Path(f"trades/{name.lower()}.md").write_text(f"---\nlayout: default\n---\n\n{form}")
    run("init", "trades")
    assert [rule.name for rule in rulekb.load().rules] == names

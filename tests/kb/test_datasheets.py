"""A datasheet says what the data comes to: prices at each size, defaults, and what each option changes."""

import json
import re
import zipfile
from pathlib import Path

import pytest

from catalogues import (
    catalogue,
    element,
    entry,
    for_each,
    group,
    link,
    modifier,
    option,
    profile,
    rule,
    shared,
    weapon,
    when,
)

ARMOURY = shared(
    *(entry("upgrade", name, weapon(name)) for name in ("Sling", "Pike", "Bow")),
    entry("upgrade", "Wings"),
    entry("upgrade", "Sling-pike", weapon("Thrown"), weapon("Held")),
)


def kite(*modifiers, move="6"):
    line = profile("Model", "Kite", M=move, Skill="3", Wounds="2").replace(
        "<characteristics>", "".join(modifiers) + "<characteristics>", 1
    )
    return entry("model", "Kite", line, points=10, least=5, most=10)


def patrol(*children, bow=25, most_wings=1, **line):
    arms = group(
        "Arms",
        option("Sling", modifiers=[modifier("increment", "pts", 2, for_each("model"))]),
        option("Bow", modifiers=[modifier("increment", "pts", bow, for_each("model"))]),
        default="Sling",
    )
    flying = modifier("set", "M", "12", when("Wings"))
    in_ash = modifier("increment", "Skill", 1, when("Ash Oath", "force"))
    unit = entry("unit", "Patrol", kite(flying, in_ash, **line), arms, option("Wings", 20, most=most_wings), *children)
    return catalogue(ARMOURY, entry("upgrade", "Ash Oath"), unit)


def sheet(kb):
    (row,) = (row for row in kb.export()["rules"] if row["kind"] == "unit")
    says = {own["name"]: own["says"] for own in row["datasheet"]["facts"]}
    return (
        {own["name"]: own["value"] for own in row["fields"]},
        {o["name"]: o["points"] for o in row["options"]},
        says,
        row,
    )


def page(run):
    run("build")
    return " ".join(re.sub("<[^>]*>", " ", Path("_site/e/unit.patrol.html").read_text("utf-8")).split())


def test_prices_by_the_model_and_by_size(project):
    fields, prices, _, row = sheet(project(e=patrol()))
    assert (fields["Points"], fields["Equipment"]) == ("60", "Sling")
    assert prices == {"Kite": "10", "Sling": "2 a model", "Bow": "25 a model", "Wings": "20"}
    sizes = [tuple(own.values()) for own in row["datasheet"]["sizes"]]
    assert sizes == [("5 models", "60"), ("Each further model", "12"), ("10 models", "120")]


def test_a_price_that_is_set_by_size(project):
    larger = modifier("set", "pts", 140, when("model", "self", value=6))
    unit = entry("unit", "Patrol", entry("model", "Kite", least=5, most=10), larger, points=70)
    sizes = sheet(project(e=catalogue(unit)))[3]["datasheet"]["sizes"]
    assert [tuple(own.values()) for own in sizes] == [("5 models", "70"), ("6–10 models", "140")]


def test_an_option_says_what_it_changes_and_only_the_army_marks_a_figure(project, run):
    assert sheet(project(e=patrol()))[2]["Wings"] == {"gives": "M 12"}
    shown = page(run)
    assert "Kite 6 3 † 2" in shown
    assert "Skill 4 with Ash Oath" in shown


def test_a_modifier_that_is_not_worked_out_marks_its_figure(project, run):
    odd = modifier("triangular", "pts", 5, for_each("model")), modifier("cumulative-add", "Wounds", 1)
    project(e=catalogue(entry("unit", "Patrol", kite(odd[1]), odd[0])))
    shown = page(run)
    assert ("50 points †" in shown, "Kite 6 3 2 †" in shown) == (True, True)
    assert "Wounds ? with a modifier that rulekb cannot work out" in shown
    Path("list.json").write_text(json.dumps(saved_list()))
    assert "a modifier of Patrol that rulekb cannot work out" in run("army", "list.json").stdout


def test_a_category_of_the_unit_makes_an_option_free(project):
    free = modifier("set", "pts", 0, when("Drilled", "ancestor", "instanceOf"))
    pikes = shared(element("selectionEntryGroup", option("Pike", 10, modifiers=[free]), id="Pikes", name="Pikes"))
    offer = element("entryLink", id="to Pikes", targetId="Pikes", type="selectionEntryGroup")
    units = entry("unit", "Guard", offer, element("categoryLink", targetId="Drilled")), entry("unit", "Mob", offer)
    rows = project(
        e=catalogue(ARMOURY, element("categoryEntry", id="Drilled", name="Drilled"), pikes, *units)
    ).export()["rules"]
    assert {row["name"]: row["options"][0]["points"] for row in rows if row["kind"] == "unit"} == {
        "Guard": "0",
        "Mob": "10",
    }


@pytest.mark.parametrize("default", [None, "Pike"])
def test_a_choice_without_a_fair_default_is_said_to_be_open(project, run, default):
    unit = entry("unit", "Patrol", group("Arms", option("Pike", 7), option("Bow", 3), default=default), points=50)
    fields, *_ = sheet(project(e=catalogue(ARMOURY, unit)))
    assert fields == {"Points": "53"}
    assert "it has no default, and the cheapest is in the price" in page(run)


def test_a_default_may_call_for_another(project):
    guns = group(
        "Built in", option("Sling"), modifier("increment", "min", 1, for_each("Pike")), most=2, default="Sling"
    )
    guns = guns.replace('type="min" value="1"', 'type="min" value="0"')
    unit = entry("unit", "Patrol", guns, group("Arms", option("Pike"), option("Bow"), default="Pike"))
    assert sheet(project(e=catalogue(ARMOURY, unit)))[0]["Equipment"] == "Sling, Pike"


def test_a_model_that_is_typed_as_an_upgrade_keeps_its_rules(project):
    hull = entry("upgrade", "Hull", profile("Unit", "Hull", M="8", Front="12", HP="4"), link("Hardy"), least=1, most=1)
    assert (
        sheet(project(e=catalogue(rule("Hardy", "It endures."), entry("unit", "Wain", hull))))[0]["Special Rules"]
        == "Hardy"
    )


def test_a_modifier_reaches_the_selections_that_it_affects(project):
    banner = modifier("increment", "Wounds", 1, scope="unit", affects="entries.recursive.profiles.Model")
    assert sheet(project(e=patrol(entry("upgrade", "Banner", banner, most=1))))[2]["Banner"] == {"gives": "Wounds 3"}


def test_a_weapon_is_one_thing_with_all_its_modes(project, run):
    kb = project(e=patrol(option("Sling-pike", least=1)))
    assert kb.rule("e/weapon.sling-pike").fields == (("Modes", "Thrown, Held"),)
    assert "Sling-pike: Thrown" in page(run)


def test_scaffolding_is_on_no_page(project, run):
    slot = element("categoryLink", modifier("increment", "most", 1, when("More Carts", "force")), targetId="Carts")
    force = element("forceEntries", element("forceEntry", slot, id="f", name="Host"))
    text = patrol(entry("upgrade", "More Carts", most=1), entry("upgrade", "Placeholder Pts", points=1), force)
    assert set(sheet(project(e=text))[1]) == {"Kite", "Sling", "Bow", "Wings"}


def test_one_units_rule_does_not_capture_common_words(project):
    king = entry("unit", "King", rule("Long Weapon", "The King has two."), rule("Boast", "He lifts a Long Weapon."))
    kb = project(e=catalogue(king, rule("Reach", "A model with a Long Weapon strikes first.")))
    assert [own.source for own in kb.references_to("e/long-weapon") if own.source != "e/unit.king"] == ["e/boast"]


def values(project, old, new):
    (change,) = (own for own in project(a=old, b=new).diff("a", "b").changes if own.rule.kind == "unit")
    return change.status, [(value.field, value.old, value.new) for value in change.values]


@pytest.mark.parametrize(
    ("changed", "value"),
    [
        ({"bow": 40}, ("Bow, points", "25 a model", "40 a model")),
        ({"move": "7"}, ("Kite, M", "6", "7")),
        ({"most_wings": 2}, ("Wings, limit", None, "up to 2")),
    ],
)
def test_what_a_datasheet_says_is_a_value_on_its_unit(project, changed, value):
    assert values(project, patrol(), patrol(**changed)) == ("edited", [value])


def test_a_change_that_the_datasheet_does_not_show_is_still_an_edit(project, run):
    warning = modifier("add", "error", "Not with wings.", when("Wings"))
    assert values(project, patrol(), patrol(warning)) == ("edited", [])
    assert "does not show" in run("diff", "a", "b").stdout


def test_a_rearrangement_is_no_change(project):
    loose = option("Pike", 5), option("Sling-pike", 7)
    grouped = group("Extras", *loose[::-1], least=0, most=None)
    assert values(project, patrol(*loose), patrol(grouped)) == ("unchanged", [])


def test_a_datasheet_is_compared_with_an_export(project, run):
    project(e=patrol())
    run("export", "-o", "before.json")
    assert project(e=patrol()).diff_since("before.json")[0].changes == ()
    (change,) = project(e=patrol(bow=40)).diff_since("before.json")[0].changes
    assert [value.new for value in change.values] == ["40 a model"]


def test_an_export_without_datasheets_gives_no_price_that_was_only_worked_out_since(project):
    def data(cart):
        return patrol().replace("</catalogue>", entry("unit", "Cart", points=cart) + "</catalogue>")

    then = project(e=data(30)).export()
    then["rules"] = [{key: row[key] for key in row if key != "datasheet"} for row in then["rules"] if not row["modes"]]
    Path("older.json").write_text(json.dumps(then).replace('"value": "60"', '"value": "50"').replace("25 a model", "0"))
    (diff,) = project(e=data(35)).diff_since("older.json")
    assert [(own.rule.name, own.values[0].new) for own in diff.changes] == [("Cart", "35")]


def saved_list(*parts, system="sky"):
    def selection(name, number=1, *inner):
        return {"id": name, "name": name, "entryId": f"to {name}::{name}", "number": number, "selections": list(inner)}

    unit = selection("Patrol", 1, selection("Kite", 8), *map(selection, parts))
    return {
        "roster": {
            "gameSystemId": system,
            "forces": [{"catalogueId": "Clans", "selections": [selection("Ash Oath"), unit]}],
        }
    }


def test_a_saved_list_is_worked_out_against_the_edition_that_is_named(project, run):
    project(a=patrol(), b=patrol(bow=30))
    with zipfile.ZipFile("list.rosz", "w") as archive:
        archive.writestr("list.json", json.dumps(saved_list("Bow", "Wings", "Lucky Hat")))
    assert "Pass --edition with one of: a, b" in run("army", "list.rosz", code=2).stderr
    found = json.loads(run("army", "list.rosz", "--edition", "b", "--format", "json").stdout)
    unit = found["units"][1]
    assert (found["points"], unit["id"], unit["unknown"]) == (340, "Patrol", ["Lucky Hat"])
    assert [own["value"] for own in unit["profiles"][0]["fields"]] == ["12", "4", "2"]
    assert run("army", "list.rosz", "--edition", "a").stdout.endswith("300 points in a, without 1 thing unknown\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Patrol, 60 points", "no army list"),
        ('{"roster": {}}', "no army list"),
        ("<roster><forces>", "cut off or damaged"),
    ],
)
def test_a_file_that_is_no_saved_list_is_refused(project, run, text, cause):
    project(e=patrol())
    Path("list.ros").write_text(text)
    assert re.search(f"list.ros.*{cause}", run("army", "list.ros", code=2).stderr)


def test_a_factions_page_has_its_rules_and_the_units_that_it_shares(here, run):
    gained = link(
        "Ashborn", modifier("set", "hidden", "false", when("Ash", "primary-catalogue", "instanceOf")), hidden="true"
    )
    rites = entry("upgrade", "Rite", group("Rites", entry("upgrade", "Long March", rule("Long March", "It marches."))))
    library = catalogue(rule("Ashborn", "It breathes ash."), entry("unit", "Patrol", gained), rites, name="Clans")
    Path("clans.cat").write_text(library.replace("<catalogue ", '<catalogue library="true" '))
    imports = element("catalogueLinks", element("catalogueLink", targetId="Clans", importRootEntries="true"))
    for name in ("Ash", "Bog"):
        Path(f"{name}.cat").write_text(catalogue(imports, entry("unit", f"{name} King"), name=name))
    Path("rulekb.toml").write_text('[[edition]]\nid = "e"\nsources = ["*.cat"]')
    run("build")
    ash, bog = (Path(f"_site/e/index.faction.{name}.html").read_text("utf-8") for name in ("ash", "bog"))
    assert ["Ashborn" in ash, "Long March" in ash, "Patrol" in ash, "Ashborn" in bog] == [True, True, True, False]

"""The handout of the example game: lists and files in, sheets out."""

import json
import zipfile

import pytest
from playwright.sync_api import expect

LISTS = {
    "battlescribe": """++ Warband (Kiln Guild) [1,200Pts] ++

+ Core: +

Kiln Guard [83Pts]
. Categories: Core, Brace
. Kiln Captain [25Pts]: Slag Pick, Soot Mask [5Pts]
. 4x Kiln Guardsman [64Pts]: 4x Arbalest [16Pts]

++ Total: [83Pts] ++

Created with BattleScribe (https://example.org)""",
    "new recruit": """Ashfall - Kiln Guild - My list - [83 Point(s)]\r
\r
# ++ Warband ++ [83 Point(s)]\r
## Core [83 Point(s)]\r
Kiln Guard [83 Point(s)]:\r
• 1x Kiln Captain [25 Point(s)]: Soot Mask\r
• 4x\u00a0Kiln Guardsman: 4 with Arbalest\r
\r
Created with newrecruit.eu v1.0""",
    "typed": "kiln guard - 83 points\nsoot mask\narbalest x4",
}
CAPTAIN = {"Move": '5"', "Skill": "3+", "Armour": "2+", "Wounds": "2", "Nerve": "8"}
ROS = f"""\ufeff<?xml version="1.0"?><roster xmlns="urn:example" gameSystemId="ashfall-2"><forces><force name="Warband">
<selections><selection name="Kiln Guard" type="unit" number="1"><selections>
<selection name="Kiln Captain" type="model" number="1"><costs><cost name="Points" value="25.0"/></costs>
<profiles><profile name="Kiln Captain" typeName="Model"><characteristics>
{"".join(f'<characteristic name="{name}">{value}</characteristic>' for name, value in CAPTAIN.items())}
</characteristics></profile></profiles></selection></selections></selection></selections></force></forces></roster>"""


def roster_json():
    cells = [{"name": name, "$text": value} for name, value in CAPTAIN.items()]
    profile = {"name": "Kiln Captain", "typeName": "Model", "characteristics": cells}
    costs = [{"name": "Points", "value": 25}]
    captain = {"name": "Kiln Captain", "type": "model", "number": 1, "costs": costs, "profiles": [profile]}
    unit = {"name": "Kiln Guard", "type": "unit", "number": 1, "selections": [captain]}
    return json.dumps({"roster": {"gameSystemId": "ashfall-2", "forces": [{"name": "Warband", "selections": [unit]}]}})


def sheet_of(visit, site, text, edition="2e", width=375):
    page = visit(f"{site}handout.html#edition={edition}", width)
    page.fill("[name=list]", text)
    page.wait_for_selector("#_sheet h2")
    return page


@pytest.mark.parametrize("app", LISTS)
def test_a_list_gives_its_stats_weapons_and_rules(visit, site, app):
    page = sheet_of(visit, site, LISTS[app])
    expect(page.locator(".rk-sheet__unit h3")).to_have_text(["Kiln Guard 83 points"])
    lines = page.locator(".rk-stats tbody th").all_inner_texts()
    assert sorted(lines) == ["Arbalest", "Kiln Captain", "Kiln Guardsman", "Slag Pick"]
    rules = page.locator(".rk-sheet__rule > h3 a").all_inner_texts()
    assert {"Old Score (Kiln Guard)", "Soot Mask", "Recoil"} <= set(rules)
    expect(page.locator(".rk-left")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.mark.parametrize("name", ["list.ros", "list.rosz", "list.json"])
def test_a_file_brings_its_edition_and_the_apps_own_figures(visit, site, tmp_path, name):
    (tmp_path / "list.ros").write_text(ROS, encoding="utf-8")
    (tmp_path / "list.json").write_text(roster_json())
    with zipfile.ZipFile(tmp_path / "list.rosz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("list.ros", ROS)
    page = visit(site + "handout.html")
    page.set_input_files("[name=file]", tmp_path / name)
    expect(page.locator(".rk-sheet__unit h3")).to_have_text("Kiln Guard 25 points")
    expect(page.locator("[name=edition]")).to_have_value("2e")
    shared = visit(page.evaluate("location.href"))
    expect(shared.locator(".rk-stats tr", has_text="Kiln Captain").locator("td")).to_have_text(list(CAPTAIN.values()))


def test_a_bad_file_is_named_and_the_list_is_kept(visit, site):
    page = sheet_of(visit, site, "Brace")
    cases = {
        b"PK\3\4 cut": "zip is damaged",
        ROS.encode()[:90]: "XML is damaged",
        b'{"a": 1}': "no army list",
        b"\0\1": "not a .ros",
    }
    for content, cause in cases.items():
        page.set_input_files("[name=file]", {"name": "mine.ros", "mimeType": "text/plain", "buffer": content})
        expect(page.get_by_role("alert")).to_contain_text(cause)
        expect(page.get_by_role("alert")).to_contain_text("mine.ros")
    expect(page.locator("[name=list]")).to_have_value("Brace")


def test_only_whole_names_count(visit, own_site, project, run):
    names = [
        "Heavy Weapons",
        "Support Squad",
        "Large Blast",
        "Infantry Type",
        "Sergeant Sub-type",
        "Heavy Sub-type",
        "Oath: Iron",
    ]
    project(e="".join(f"## {name}\n\nIt does a thing.\n\n" for name in names))
    run("build")
    page = sheet_of(
        visit, own_site, 'Heavy Support Squad\nLarge Blast (5"), Oath: Iron\nInfantry (Sergeant, Heavy)', "e"
    )
    expect(page.locator(".rk-sheet__rule > h3 a")).to_have_text(sorted(names[2:]))
    expect(page.locator(".rk-left li")).to_contain_text(["Heavy Support Squad"])
    page.emulate_media(media="print")
    expect(page.locator(".rk-left li")).to_be_visible()


def test_an_unknown_units_wargear_is_not_given_to_the_unit_above(visit, site):
    page = sheet_of(visit, site, "Kiln Guard [58pts]\nMagma Riders [90pts]\n. Soot Mask")
    expect(page.locator(".rk-sheet__unit")).not_to_contain_text("Soot Mask")
    expect(page.locator(".rk-left li")).to_contain_text(["Magma Riders"])


def test_what_changes_has_the_armys_points_stats_and_values(visit, site):
    page = sheet_of(visit, site, "Furnace Strider [110pts]\n\nEmber Ward (5+)")
    page.select_option("[name=to]", "3e")
    expect(page.locator(".rk-sheet__rule .rk-values").first).to_contain_text("Points110→")
    expect(page.locator(".rk-sheet__rule", has_text="Strider").nth(1)).to_contain_text("Wounds")
    expect(page.locator("#_sheet")).to_contain_text("(5+)")


def test_the_list_survives_the_skip_link_and_a_visit_to_a_rule(visit, site):
    page = sheet_of(visit, site, "Brace", width=1280)
    page.focus(".rk-skip")
    page.keyboard.press("Enter")
    assert "list=Brace" in page.evaluate("location.hash")
    page.click(".rk-sheet__rule > h3 a")
    page.click("[data-menu=handout]")
    expect(page.locator("[name=list]")).to_have_value("Brace")
    expect(page.locator(".rk-sheet__rule > h3 a").first).to_have_text("Brace")


def test_a_handout_from_rule_names(visit, site):
    page = visit(site + "handout.html")
    page.select_option("[name=edition]", "2e")
    page.fill(
        "[name=list]",
        "++ Warband ++\n2x Fury Captain [40 pts]\n• Rules: Cold Fury, Ember Ward (5+)\n"
        'Mortar 24" 5 2 Lobbed 2, Iron Nerve; Glyde',
    )
    page.wait_for_selector("#_sheet h2")
    shared = visit(page.evaluate("location.href"), 375)
    for sheet in (page, shared):
        expect(sheet.locator(".rk-sheet__rule > h3 a")).to_have_text(
            ["Cold Fury", "Ember Ward (X)", "Lobbed Weapons", "Steadfast", "Fury", "Nerve Tests", "Smoulder"]
        )
        expect(sheet.locator(".rk-left li")).to_contain_text(
            ["Fury Captain", "Mortar", "Glyde Perhaps Glide/Kite Harness"]
        )
    page.emulate_media(media="print")
    expect(page.locator("form")).to_be_hidden()
    assert page.pdf().count(b"/Type /Page\n") == 1


def test_what_changed_for_my_army_in_either_direction(visit, site):
    page = visit(site + "handout.html#edition=1e&to=2e&list=Iron+Nerve,Mirror+Shot")
    expect(page.locator(".rk-values li > span").first).to_have_text('9"→12"')
    expect(page.locator("#_sheet .rk-banner")).to_have_text("Not in Second edition: Mirror Shot")
    page.goto(site + "handout.html#edition=2e&to=1e&list=Steadfast")
    expect(page.locator(".rk-values li > span").first).to_have_text('12"→9"')


def test_a_handout_never_passes_off_an_older_rule_as_a_newer_one(visit, site):
    page = visit(
        site + "handout.html#edition=1e&cited=no&list=Misfire(2)%0A.+Rules:+Cold+Fury+Glide.+Brace%0AScouts+[1,500Pts]"
    )
    expect(page.locator(".rk-sheet__rule > h3 a")).to_have_text(["Brace", "Cold Fury", "Glide"])
    expect(page.locator(".rk-left li")).to_contain_text(["Misfire(2) Perhaps Misfire (X) (only in 3rd)", "Scouts"])


def test_a_shared_link_leaves_the_readers_own_list(visit, site):
    page = sheet_of(visit, site, "Brace")
    page.goto(site + "handout.html#edition=2e&list=Recoil")
    expect(page.locator(".rk-sheet__rule > h3 a").first).to_have_text("Recoil")
    page.select_option("[name=cited]", "no")
    page.wait_for_url("**cited=no**")
    page.goto(site + "index.html")
    page.goto(site + "handout.html")
    expect(page.locator("[name=list]")).to_have_value("Brace")

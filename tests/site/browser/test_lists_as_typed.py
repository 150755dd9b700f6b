"""What the handout makes of a list as players type it, on small invented games."""

import pytest
from playwright.sync_api import expect

from catalogues import (
    IN_SOME_ARMIES,
    catalogue,
    element,
    entry,
    group,
    link,
    modifier,
    option,
    profile,
    rule,
    weapon,
    when,
)


def sheet_of(visit, site, text, edition="2e", width=375):
    page = visit(f"{site}handout.html#edition={edition}", width)
    page.fill("[name=list]", text)
    page.wait_for_selector("#_sheet h2")
    return page


def stat_line(name, kind="Model"):
    return profile(kind, name, Move="6", Skill="3", Wounds="2")


def model(name, *children, kind="Model"):
    return entry("model", name, stat_line(name, kind), *children, least=1)


def choice(name, *options, count=1, default):
    least = element("constraint", type="min", value=count, field="selections", scope="parent")
    return element("selectionEntryGroup", least, *options, id=name, name=name, defaultSelectionEntryId=f"to {default}")


def armoury(*names):
    entries = (entry("upgrade", name, weapon(name)) for name in names)
    return "".join(entries).replace("selectionEntries>", "sharedSelectionEntries>")


def clans():
    """A game with the habits of real army-list data."""
    oaths = [f"Oath ({clan} Clan)" for clan in ("Ash", "Bog", "Crag")]
    if_chosen = modifier("set", "hidden", "false", IN_SOME_ARMIES)
    sworn = entry("upgrade", "Sworn", *(link(oath, if_chosen, hidden="true") for oath in oaths), least=1)
    second_default = option("Dirk", least=1, modifiers=[modifier("set", "min", "0")])
    arms = choice(
        "Arms", option("Sling"), second_default, option("Pike"), option("Hook and Line"), count=2, default="Sling"
    )
    turret = choice("Turret", option("Sling"), option("Pike"), default="Sling")
    hull = entry("upgrade", "Wain", stat_line("Wain", "Vehicle"), turret, sworn, least=1, id="hull")
    ride = element("selectionEntryGroup", option("Cart"), id="ride", name="Hired Ride")
    smoke = profile("Trait", "Smoke", Text="It may hide."), profile("Reaction", "Smoke", Text="It hides at once.")
    return catalogue(
        *(rule(oath, f"It keeps the {oath}.") for oath in oaths),
        armoury("Sling", "Dirk", "Pike", "Hook and Line"),
        entry("upgrade", "I: Ash Clan"),
        entry("upgrade", "II: Bog Clan"),
        entry("unit", "Thane", model("Clan Thane", arms)),
        entry("unit", "Patrol", model("Leader", option("Pike")), model("Kite", weapon("Beak")), ride),
        entry("unit", "Sled Train", model("Sled", option("Pike"), kind="Vehicle")),
        entry("unit", "Cart", stat_line("Clan Cart", "Vehicle"), option("Dirk"), *smoke),
        entry("unit", "Wain", hull),
    )


@pytest.fixture(scope="module")
def clans_site(built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clans")
    (folder / "clans.cat").write_text(clans(), encoding="utf-8")
    (folder / "rulekb.toml").write_text('[[edition]]\nid = "e"\nsources = ["clans.cat"]')
    return built("clans", folder).as_uri() + "/"


def units_on(page):
    """Each unit's heading, with the names of its weapons."""
    return [
        (
            unit.locator("h3").text_content().strip(),
            sorted(unit.locator("a.rk-weapon").all_inner_texts()),
        )
        for unit in page.locator(".rk-sheet__unit").all()
    ]


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("Thane", [("Thane", ["Dirk", "Sling"])]),
        ("Thane with Pike and Dirk - 160", [("Thane 160 points", ["Dirk", "Pike"])]),
        ("Thane w/ Hook and Line & Pike", [("Thane", ["Hook and Line", "Pike"])]),
        ("Thane (Pike, Dirk)", [("Thane", ["Dirk", "Pike"])]),
        ("Patrol\nLeader with Pike - 15", [("Patrol", ["Beak", "Pike"])]),
        ("Patrol\nSled with Pike\nSled", [("Patrol", ["Beak"]), ("Sled Train", ["Pike"]), ("Sled Train", [])]),
        ("Patrol\nClan Thane: 2x Pike", [("Patrol", ["Beak"]), ("Thane", ["Pike"])]),
        ("Sled Train\nSled: Pike", [("Sled Train", ["Pike"])]),
        ("Red Wings - Patrol [50pts]\n. Old Tam - Leader: Pike", [("Patrol 50 points", ["Beak", "Pike"])]),
        ("Red Wings (Patrol)", [("Patrol", ["Beak"])]),
        ("Wain\n. Wain\n. Wain: Pike", [("Wain", ["Pike"])]),
        ("Wain\n. 1x Wain (2x Pike)", [("Wain", ["Pike"])]),
        ("Cart\n. Cart: Dirk", [("Cart", ["Dirk"])]),
        ("Patrol\n. Ride: Cart\n. . Cart: Dirk", [("Patrol", ["Beak"]), ("Cart", ["Dirk"])]),
    ],
)
def test_a_list_as_players_type_it(visit, clans_site, text, units):
    page = sheet_of(visit, clans_site, text, "e")
    assert units_on(page) == units
    expect(page.locator(".rk-left")).to_have_count(0)


@pytest.mark.parametrize("unknown", ["Bog Riders\nPike", "Bog Riders: Pike", "Bog Riders with Pike"])
def test_an_unknown_line_ends_the_unit_above(visit, clans_site, unknown):
    page = sheet_of(visit, clans_site, f"Patrol\n{unknown}", "e")
    assert units_on(page) == [("Patrol", ["Beak"])]
    expect(page.locator(".rk-left li")).to_contain_text(["Bog Riders"])


def test_a_unit_under_an_unknown_line_keeps_its_own_parts(visit, clans_site):
    page = sheet_of(visit, clans_site, "Bog Riders\n. Wain\n. . Wain: Pike", "e")
    assert units_on(page) == [("Wain", ["Pike"])]
    expect(page.locator(".rk-sheet__units > table tbody th")).to_have_text(["Pike"])


def test_a_unit_says_when_part_of_it_was_not_recognised(visit, clans_site):
    page = sheet_of(visit, clans_site, "Thane with Pyke", "e")
    page.emulate_media(media="print")
    expect(page.locator(".rk-sheet__unit .rk-banner")).to_contain_text("Not understood: Pyke")


def test_a_stat_lines_kind_says_whether_it_is_a_models(visit, clans_site):
    page = sheet_of(visit, clans_site, "Wain\n\nPatrol\n. Beak", "e")
    expect(page.locator(".rk-sheet__unit tbody th")).to_have_text(["Wain", "Leader", "Kite"])
    expect(page.locator(".rk-sheet__units > table tbody th")).to_have_text(["Sling", "Beak"])


@pytest.mark.parametrize(
    ("choices", "said", "printed"),
    [
        ("", "some options: Oath (one of 3)", []),
        ("I: Ash Clan", "Rules Oath (Ash Clan)", ["Oath (Ash Clan)"]),
        (
            "I: Ash Clan\nII: Bog Clan",
            "options: Oath (Ash Clan), Oath (Bog Clan)",
            ["Oath (Ash Clan)", "Oath (Bog Clan)"],
        ),
    ],
)
def test_a_choice_for_the_army_picks_the_rule_of_its_name(visit, clans_site, choices, said, printed):
    page = sheet_of(visit, clans_site, f"{choices}\n\nWain", "e")
    expect(page.locator(".rk-sheet__unit")).to_contain_text(said)
    expect(page.locator("#_sheet")).not_to_contain_text("Crag")
    expect(page.locator(".rk-sheet__rule > h3 a")).to_have_text(printed)


def test_entries_of_one_name_share_a_card(visit, clans_site):
    page = sheet_of(visit, clans_site, "Cart", "e")
    expect(page.locator(".rk-sheet__rule > h3 a")).to_have_text(["Smoke"])
    for words in ("As trait:", "It may hide.", "As reaction:", "It hides at once."):
        expect(page.locator(".rk-sheet__rule")).to_contain_text(words)


def test_what_changes_calls_only_that_gone_which_is(visit, own_site, project, run):
    common = armoury("Sling", "Pike", "Dirk"), rule("Rally", "Friends stop running."), rule("Hardy", "It ignores cold.")
    equipment = [option(name, least=1) for name in ("Sling", "Pike", "Dirk")]
    rally_as_equipment = entry("upgrade", "Rally", link("Rally"), least=1, id="kit")
    old_thane = entry(
        "unit", "Thane", model("Thane", *equipment, rally_as_equipment), rule("Gloat", "It laughs."), link("Hardy")
    )
    new_thane = entry(
        "unit", "Thane", model("Thane", option("Sling"), option("Dirk", least=1)), link("Rally"), link("Hardy")
    )
    project(
        old=catalogue(*common, old_thane, entry("unit", "Hay Cart", model("Clan Hay Cart"))),
        new=catalogue(*common, new_thane, entry("unit", "Wagon", model("Wagon")), system="storm"),
    )
    run("build")
    page = visit(own_site + "handout.html#edition=old&to=new&list=Thane%0AHay+Cart")
    page.wait_for_selector("#_sheet h2")
    rows = page.locator(".rk-values li").all_text_contents()
    assert {"EquipmentSlingnow optional", "EquipmentPikegone"} <= set(rows)
    assert [row for row in rows if "Rally" in row] == ["RallyEquipment→Special Rules"]
    gone, unmatched = page.locator("#_sheet > .rk-banner:not(.rk-total)").all_text_contents()
    assert gone == "Not in new: Gloat"
    assert unmatched.startswith("No match found") and unmatched.endswith("Clan Hay Cart; Hay Cart")


def carriers(page):
    return [line.strip() for line in page.locator(".rk-carries").all_text_contents()]


@pytest.fixture(scope="module")
def patrols_site(built, tmp_path_factory):
    flying = stat_line("Kite").replace(
        "<characteristics>", modifier("set", "Move", "12", when("Wings")) + "<characteristics>", 1
    )
    kite = entry(
        "model", "Kite", flying, group("Arms", option("Sling"), option("Pike", 2), default="Sling"), least=4, most=9
    )
    leader = entry("model", "Kite Sergeant", stat_line("Kite Sergeant"), option("Dirk"), least=1, most=1)
    units = (
        entry("unit", "Sky Patrol", kite, leader, entry("upgrade", "Wings", most=1)),
        entry("unit", "Levy", model("Sergeant")),
    )
    folder = tmp_path_factory.mktemp("patrols")
    (folder / "a.cat").write_text(catalogue(armoury("Sling", "Pike", "Dirk"), *units), encoding="utf-8")
    (folder / "rulekb.toml").write_text('[[edition]]\nid = "e"\nsources = ["a.cat"]')
    return built("patrols", folder).as_uri() + "/"


@pytest.mark.parametrize(
    "text",
    [
        "Sky Patrol (2 pikes, sergeant with dirk, 95pts), 10 man",
        "10 man Patrol - 95\nsergeant: dirk\n2x pike",
        "[b]Sky Patrol[/b] x10 [95pts]\n[list][*]Sergeant w/ Dirk[*]2 Pikes[/list]",
    ],
)
def test_a_card_gives_its_models_and_who_carries_what(visit, patrols_site, text):
    page = sheet_of(visit, patrols_site, text, "e")
    assert sorted(carriers(page)) == ["1 × Kite Sergeant Dirk", "9 × Kite 2 × Pike, 7 × Sling"]
    expect(page.locator(".rk-sheet__unit h3")).to_contain_text("Sky Patrol 95 points")
    expect(page.locator("#_sheet .rk-banner")).to_have_count(0)


def test_a_choice_changes_the_stat_line(visit, patrols_site):
    page = sheet_of(visit, patrols_site, "Sky Patrol with wings", "e")
    expect(page.locator(".rk-stats tr", has_text="Kite").first.locator("td")).to_have_text(["12", "3", "2"])


@pytest.mark.parametrize(
    ("text", "said"),
    [("Sky Patrol (3 lucky hats)", "lucky hats"), ("Old Bob - Sky Patrol", "Old Bob"), ("Sky Patrol, 40 man", "40")],
)
def test_no_word_of_a_list_is_dropped_silently(visit, patrols_site, text, said):
    expect(sheet_of(visit, patrols_site, text, "e").locator(".rk-sheet__unit .rk-unread")).to_contain_text(said)

"""Two army lists that the apps saved, each with the app's own answer inside, on the whole of Heresy 2.0."""

import pytest
from playwright.sync_api import expect

import rosters
from rulekb.language.names import fold


@pytest.fixture
def handout(built, shared, tmp_path, visit):
    (tmp_path / "rulekb.toml").write_text('[[edition]]\nid = "hh2"\nsources = ["hh2-whole/*"]')
    return visit((built("hh2", tmp_path, shared / "corpus/battlescribe") / "handout.html").as_uri())


@pytest.fixture
def militia(shared):
    return rosters.roster(shared / "corpus/battlescribe/rosters/militia.rosz")


@pytest.mark.parametrize("app", ["battlescribe", "new recruit"])
def test_pasted_without_its_rules_it_gets_what_the_app_gave(handout, militia, app):
    handout.fill("[name=list]", rosters.as_text(militia, app))
    handout.wait_for_selector("#_sheet h2")
    shown = set(map(fold, handout.locator("#_sheet :is(h3, th, td, .rk-sheet__list) a").all_text_contents()))
    wanted = set(map(fold, rosters.rules_and_weapons(militia)))
    assert len(wanted & shown) >= 0.95 * len(wanted), wanted - shown
    units = handout.locator(".rk-sheet__unit h3 a").all_text_contents()
    assert set(units) == {unit.get("name") for unit in rosters.units(militia)}
    weapons = handout.locator(".rk-sheet__units > table tbody th a").all_text_contents()
    assert set(map(fold, weapons)) <= wanted
    expect(handout.locator(".rk-left")).to_have_count(0)


def test_seven_units_print_on_two_sides(handout, militia):
    selections = militia.find(".//{*}force/{*}selections")
    for unit in [selection for selection in selections if rosters.is_or_holds_a_unit(selection)][7:]:
        selections.remove(unit)
    handout.fill("[name=list]", rosters.as_text(militia))
    handout.wait_for_selector("#_sheet h2")
    assert handout.pdf(format="A4").count(b"/Type /Page\n") == 2


@pytest.mark.parametrize(
    ("file", "unit"), [("militia.rosz", "IM - Leman Russ"), ("thousand-sons.ros", "Rhino Transport")]
)
def test_the_apps_files_open(handout, shared, file, unit):
    handout.set_input_files("[name=file]", shared / "corpus/battlescribe/rosters" / file)
    expect(handout.locator(".rk-sheet__unit h3 a", has_text=unit)).to_have_count(1)

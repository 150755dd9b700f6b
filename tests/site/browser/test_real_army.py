"""Army lists that the apps saved, each with the app's own answer inside, on the whole of Heresy."""

import json

import pytest
from playwright.sync_api import expect

import rosters
from rulekb.language.names import fold

POINTS_A_PIXEL = 0.75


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


def test_print_is_never_under_eight_points(handout, militia):
    handout.fill("[name=list]", rosters.as_text(militia))
    handout.wait_for_selector("#_sheet h2")
    handout.emulate_media(media="print")
    sizes = (
        "(all) => all.filter((own) => own.checkVisibility()).map((own) => parseFloat(getComputedStyle(own).fontSize))"
    )
    assert min(handout.locator("#_sheet *").evaluate_all(sizes)) * POINTS_A_PIXEL >= 7.99


@pytest.fixture
def third_edition(built, shared, tmp_path, visit):
    (tmp_path / "rulekb.toml").write_text('[[edition]]\nid = "hh3"\nsources = ["hh3-xml/*"]')
    return visit((built("hh3", tmp_path, shared / "corpus/battlescribe") / "handout.html").as_uri())


LINES = """(rows) => rows.map((row) => [...row.querySelectorAll("td")].map((cell, position) =>
  [row.closest("table").querySelectorAll("thead th")[position + 1].textContent, cell.textContent]))"""


def figures(cells):
    return frozenset((name, value) for name, value in cells if any(map(str.isdigit, value)) and len(value) < 5)


@pytest.mark.parametrize("file", ["daemons-3.rosz", "dark-angels-3.rosz"])
def test_a_pasted_list_has_the_stat_lines_of_the_army_command(third_edition, shared, tmp_path, run, file):
    data = shared / "corpus/battlescribe"
    found = run("army", data / "rosters" / file, "-p", tmp_path, "--sources", data, "--format", "json").stdout
    lines = (line["fields"] for unit in json.loads(found)["units"] for line in unit["profiles"])
    wanted = {figures(own.values() for own in line) for line in lines if any(own["name"] == "M" for own in line)}
    third_edition.fill("[name=list]", rosters.as_text(rosters.roster(data / "rosters" / file), "new recruit"))
    third_edition.wait_for_selector("#_sheet h2")
    assert set(map(figures, third_edition.locator(".rk-sheet__unit .rk-stats tbody tr").evaluate_all(LINES))) == wanted
    expect(third_edition.locator(".rk-left, .rk-unread")).to_have_count(0)


@pytest.mark.parametrize(
    ("file", "unit"), [("militia.rosz", "IM - Leman Russ"), ("thousand-sons.ros", "Rhino Transport")]
)
def test_the_apps_files_open(handout, shared, file, unit):
    handout.set_input_files("[name=file]", shared / "corpus/battlescribe/rosters" / file)
    expect(handout.locator(".rk-sheet__unit h3 a", has_text=unit)).to_have_count(1)


def test_stat_lines_stay_apart_on_the_narrowest_phone(handout, militia):
    handout.set_viewport_size({"width": 320, "height": 700})
    crowded = """() => [...document.querySelectorAll('.rk-stats tr')].flatMap(row => {
        const inks = [...row.querySelectorAll(':scope > :not(:first-child, .rk-wide, [data-label])')].map(cell => {
            const range = document.createRange();
            range.selectNodeContents(cell);
            return range.getBoundingClientRect();
        }).filter(ink => ink.width);
        return inks.length ? [[row.innerText, inks.some((ink, at) => at && ink.left - inks[at - 1].right < 2)]] : [];
    })"""
    handout.fill("[name=list]", rosters.as_text(militia))
    handout.wait_for_selector("#_sheet h2")
    rows = handout.evaluate(crowded)
    for unit in ("tactical-squad", "rhino-transport"):
        handout.goto(f"{handout.url.partition('handout.html')[0].partition('hh2/unit')[0]}hh2/unit.{unit}.html")
        rows += handout.evaluate(crowded)
    assert (len(rows) > 20, [words for words, touches in rows if touches]) == (True, [])

from playwright.sync_api import expect

from support import assert_folds_names_as_the_cases_say

FIRST_RESULTS = {
    "my%20site": {
        "backdraft": "Back-draft",
        "back draft": "Back-draft",
        "wardens oath": "Warden’s Oath",
        "ember ward (4+)": "Ember Ward (X)",
        "ember ward 4+": "Ember Ward (X)",
        "glyde": "Glide",
        "smou": "Smoulder",
        "cf": "Cold Fury",
        "kite harness": "Glide",
        "failing wards": "Failing Wards",
        "ember wrad": "Ember Ward (X)",
        "harnes": "Glide/Kite Harness",
        "furnce": "Furnace Strider",
        '"cold fury"': "Cold Fury",
        "lava crust": "Ash Walker",
    },
    "odd": {
        "all for us": "All for Us",
        "it will not": "It Will Not Fade",
        "hit and hide": "Hit & Hide",
        "resistance": "Résistance",
        "ward -1": "Ward -1",
        "不屈": "不屈",
    },
}


def test_the_right_rule_comes_first(visit, top):
    for game, start in (("my%20site", "1e/index.html"), ("odd", "index.html")):
        page = visit(f"{top}/{game}/{start}", 375)
        for query, name in FIRST_RESULTS[game].items():
            page.fill("#_search", "qqqq")
            expect(page.locator(".rk-results")).to_contain_text("No rule matches")
            page.fill("#_search", query)
            expect(page.locator(".rk-result strong").first).to_have_text(name)


def test_the_keyboard_and_the_readers_own_edition(visit, site):
    page = visit(site + "index.html")
    page.keyboard.press("/")
    page.click(".rk-results button[value='3e']")
    page.goto(site + "1e/glide.html")
    page.keyboard.press("/")
    page.keyboard.type("overheat")
    expect(page.locator(".rk-result").first).to_contain_text("Misfire")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(site + "2e/overheat.html")


def test_names_are_folded_as_in_the_build(visit, sites):
    page = visit((sites / "odd/index.html").as_uri())
    assert_folds_names_as_the_cases_say(lambda names: page.evaluate("names => names.map(rulekb.names.fold)", names))


FORGIVEN = {
    "reroll failed": "Grudge",
    "wounds at AP2": "Cleave",
    "re roll": "Grudge",
    "oportunity": "Attack of Opportunity",
    "machine spirt": "Wrath of the Machine Spirit",
    "d6": "Scatter",
    "4+": "Cleave",
    "“failed hit rolls”": "Grudge",
    '"hit failed"': "Misery",
    "aetos": "Ætos Banner",
    "twohanded": "Cleave",
    '12"': "Scatter",
    "foe's": "Misery",
}


def test_search_forgives(visit, own_site, project, run):
    project(
        e="Grudge: Re-roll failed Hit rolls.\n\nCleave: On a 4+, a two-handed axe wounds at AP 2.\n\n"
        "Attack of Opportunity: A foe stands, so strike.\n\n"
        'Wrath of the Machine Spirit: Fire.\n\nScatter: Move D6, or 12".\n\n'
        "Ætos Banner: Roll a D66, and rally on 14+.\n\nMisery: If the hit failed, the foe's rolls end.\n"
    )
    run("build")
    page = visit(own_site + "index.html", 375)
    for query, name in FORGIVEN.items():
        page.fill("#_search", query)
        expect(page.locator("#_results:not([aria-busy]) strong")).to_have_text([name])
    page.fill("#_search", "reroll failed")
    expect(page.locator(".rk-result mark")).to_have_text("Re-roll failed")


def test_back_from_a_result_keeps_the_query(visit, site):
    page = visit(site + "index.html", 375)
    page.fill("#_search", "ward")
    page.tap(".rk-result >> nth=1")
    page.wait_for_selector(".rk-rule")
    page.go_back()
    expect(page.locator("#_search")).to_have_value("ward")
    expect(page.locator(".rk-result").first).to_be_visible()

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


def test_a_handout_from_an_army_list(visit, site):
    page = visit(site + "handout.html")
    page.select_option("[name=edition]", "2e")
    page.fill(
        "[name=list]",
        "++ Warband ++\n2x Fury Captain [40 pts]\n• Rules: Cold Fury, Ember Ward (5+)\n"
        'Mortar 24" 5 2 Lobbed 2, Iron Nerve; Glyde',
    )
    shared = visit(page.evaluate("location.href"), 375)
    for sheet in (page, shared):
        expect(sheet.locator(".rk-sheet__rule > h3 a")).to_have_text(
            ["Cold Fury", "Ember Ward (X)", "Lobbed Weapons", "Steadfast", "Fury", "Nerve Tests", "Smoulder"]
        )
        expect(sheet.locator("#_sheet .rk-banner")).to_have_text(
            "Not recognised: Warband; Fury Captain; Mortar; Glyde (Glide/Kite Harness?)"
        )
    page.emulate_media(media="print")
    expect(page.locator("form")).to_be_hidden()
    assert page.pdf().count(b"/Type /Page\n") == 1


def test_what_changed_for_my_army_in_either_direction(visit, site):
    page = visit(site + "handout.html#edition=1e&to=2e&list=Iron+Nerve,Mirror+Shot")
    expect(page.locator(".rk-value").first).to_have_text('9"→12"')
    expect(page.locator("#_sheet .rk-banner")).to_have_text("Not in Second edition: Mirror Shot")
    page.goto(site + "handout.html#edition=2e&to=1e&list=Steadfast")
    expect(page.locator(".rk-value").first).to_have_text('12"→9"')


def test_a_handout_never_passes_off_an_older_rule_as_a_newer_one(visit, site):
    page = visit(
        site + "handout.html#edition=1e&cited=no&list=Misfire(2)%0A.+Rules:+Cold+Fury+Glide.+Brace%0AScouts+[1,500Pts]"
    )
    expect(page.locator(".rk-sheet__rule > h3 a")).to_have_text(["Brace", "Cold Fury", "Glide"])
    expect(page.locator("#_sheet .rk-banner")).to_have_text("Not recognised: Misfire(2) (only in 3rd); Scouts")


def test_names_are_folded_as_in_the_build(visit, sites):
    page = visit((sites / "odd/index.html").as_uri())
    assert_folds_names_as_the_cases_say(lambda names: page.evaluate("names => names.map(rulekb.names.fold)", names))

"""What a page leaves to its scripts: long folded lists, and the two columns of a comparison."""

from playwright.sync_api import expect

from catalogues import catalogue, entry, game_system, link, rule
from support import markdown


def write_army(here, run, units):
    squads = [entry("unit", f"Squad {number}", link("Stubborn"), points=10) for number in range(units)]
    (here / "sky.gst").write_text(game_system(f"<sharedRules>{rule('Stubborn', 'It never flees.')}</sharedRules>"))
    (here / "clans.cat").write_text(catalogue(f"<selectionEntries>{''.join(squads)}</selectionEntries>"))
    (here / "rulekb.toml").write_text('[[edition]]\nid = "a"\nsources = ["*.gst", "*.cat"]')
    assert run("build").exit_code == 0


def test_a_long_list_comes_when_it_is_opened(here, run, own_site, visit):
    write_army(here, run, 400)
    assert "Squad 7" not in (here / "_site/a/stubborn.html").read_text()
    page = visit(own_site + "a/stubborn.html")
    page.click("summary:text('All 400')")
    expect(page.locator(".rk-users a")).to_have_count(400)
    page.hover(".rk-users a:text-is('Squad 7')")
    expect(page.locator(".rk-preview")).to_contain_text("Stubborn")


def test_a_list_that_cannot_be_fetched_says_so(here, run, own_site, visit):
    write_army(here, run, 20)
    for file in here.glob("_site/assets/data/lists-*"):
        file.write_text("")
    page = visit(own_site + "a/stubborn.html", service_workers="block")
    page.click("summary:text('All 20')")
    expect(page.locator("[data-list]")).to_contain_text("no connection")


def test_a_wide_screen_has_each_side_of_a_comparison_whole(here, project, run, own_site, visit):
    old, new = "A model may move 6 inches, and then it may shoot.", "A Model may move 8 inches, and then it may shoot."
    project(a=markdown({"Dash": old}), b=markdown({"Dash": new}), settings='notice = "A & B"')
    run("build")
    page = visit(own_site + "changes/a/b/dash--dash.html")
    expect(page.locator(".rk-footer")).to_contain_text("A & B")
    assert [page.inner_text(f".rk-row__{side}") for side in ("old", "new")] == [old, new]

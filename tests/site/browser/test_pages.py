import pytest
from playwright.sync_api import expect

from catalogues import catalogue, weapon
from support import ROOT, need

AXE = ROOT / ".venv/node/node_modules/axe-core/axe.min.js"
EVERY_KIND = [
    "index.html",
    "3e/index.html",
    "1e/recoil.html",
    "2e/recoil.html",
    "2e/smoke-veil.html",
    "2e/scavenger.html",
    "3e/fury.html",
    "3e/sunder-plate.html",
    "3e/unit.kiln-guard.html",
    "3e/weapon.ash-mortar-shot.html",
    "3e/index.kind.weapon.html",
    "3e/index.faction.kiln-guild.html",
    "changes/2e/3e/index.html",
    "changes/2e/3e/index~faction.kiln-guild.html",
    "changes/index.html",
    "changes/1e/2e/index.html",
    "changes/1e/2e/ember-ward--ember-ward.html",
    "changes/2e/3e/fury--fury.html",
    "handout.html#edition=1e&to=2e&list=Fury,Lobbed,Nonsense",
    "handout.html#edition=2e&list=Recoil,Smoke+Veil",
    "health.html",
    "pages/first-game.html",
]


@pytest.mark.parametrize("width", [320, 375, 800, 1280])
def test_no_page_scrolls_sideways(visit, sites, width):
    site = (sites / "my site").as_uri() + "/"
    page = visit(site + "index.html", width)
    for address in EVERY_KIND:
        page.goto(site + address)
        page.wait_for_selector("#_sheet h2" if "#" in address else "h1")
        assert page.evaluate("document.documentElement.scrollWidth") <= width, address


@pytest.mark.parametrize(("width", "scheme"), [(375, "dark"), (375, "light"), (1280, "light"), (1280, "dark")])
def test_no_serious_accessibility_finding(visit, sites, width, scheme):
    need(AXE.exists(), "axe-core: npm install --prefix .venv/node axe-core")
    site = (sites / "my site").as_uri() + "/"
    page = visit(site + "index.html", width, color_scheme=scheme)
    found = []

    def audit():
        page.evaluate(AXE.read_text(encoding="utf-8"))
        violations = page.evaluate("axe.run({ preload: false })")["violations"]
        found.extend(
            (page.url, v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")
        )

    for address in EVERY_KIND:
        page.goto(site + address)
        page.wait_for_selector("#_sheet h2" if "#" in address else "h1")
        page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
        audit()
    page.hover(".rk-text a.rk-ref >> nth=-2")
    page.wait_for_selector(".rk-preview")
    audit()
    page.fill("#_search", "ward")
    page.wait_for_selector(".rk-result mark")
    audit()
    assert found == []


def test_pages_and_links_work_without_scripts(visit, site):
    page = visit(site + "index.html", 375, java_script_enabled=False)
    for link in ("a:has-text('Second edition')", "a:has-text('Cold Fury')", ".rk-text a", ".rk-counterparts a"):
        page.locator(link).first.tap()
    expect(page).to_have_url(site + "1e/fury.html")


def test_filters(visit, site):
    page = visit(site + "3e/glide.html")
    page.click("a.rk-tag")
    page.select_option("[data-filter=tag]", "sky clans")
    expect(page.locator(".rk-index li:visible strong")).to_have_text(["Glide (X)", "Smoke Veil", "Thermal Rider"])
    page.goto(site + "changes/1e/2e/index.html")
    page.click("button[name=removed]")
    expect(page.locator("section:visible a")).to_have_text(["Blunders", "Lantern", "Mirror Shot", "Night Fighting"])


def test_the_filter_does_without_hyphens_and_spaces(visit, own_site, project, run):
    project(e=catalogue(*map(weapon, ("Rock-fall", "Long Arm", "Pike +1"))))
    run("build")
    page = visit(own_site + "e/index.kind.weapon.html")
    for typed, found in {"rockfall": ["Rock-fall"], "longarm": ["Long Arm"], "garm": [], "+1": ["Pike +1"]}.items():
        page.fill("[data-filter=words]", typed)
        expect(page.locator("[data-keys]:visible th a")).to_have_text(found)


def test_a_comparison_is_side_by_side_only_where_there_is_room(visit, site):
    for width, columns in ((1280, 2), (375, 1)):
        page = visit(site + "changes/1e/2e/glide--glide-kite-harness.html", width)
        expect(page.locator(".rk-row >> nth=0").locator("p:visible")).to_have_count(columns)


def test_the_chosen_theme_is_remembered(visit, site):
    page = visit(site + "index.html", color_scheme="light")
    page.click(".rk-theme")
    page.goto(site + "health.html")
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 24, 31)")


def test_every_awkward_name_has_a_page_and_is_shown_as_typed(visit, top):
    page = visit(f"{top}/odd/e/index.html")
    listed = page.eval_on_selector_all(".rk-index a", "links => links.map(a => [a.href, a.firstChild.textContent])")
    assert len(listed) == 12
    assert "<script>alert(1)</script> {{ x }} [a](javascript:b) *b* _c_ | <svg onload=go()>" in dict(listed).values()
    for address, name in listed:
        page.goto(address)
        assert (page.inner_text("h1"), page.title()) == (name, f"{name} · e · <b>Odd</b>")
    page.fill("#_search", "script alert")
    expect(page.locator(".rk-result strong").first).to_contain_text("<script>alert(1)</script>")


def test_i_play_holds_everywhere_until_it_is_cleared(visit, site):
    page = visit(site + "index.html", 375)
    editions, rules_tab = page.locator(".rk-card--edition strong"), page.locator("[data-menu=rules]")
    page.tap(".rk-hero button[value='2e']")
    expect(editions.first).to_have_text("Second edition")
    page.goto(site + "1e/fury.html")
    expect(rules_tab).to_have_attribute("href", site + "2e/index.html")
    expect(page.locator(".rk-own-version a")).to_have_attribute("href", site + "2e/fury.html")
    page.goto(site + "changes/index.html")
    is_mine = ["2nd" in card for card in page.locator(".rk-card__pair:has-text(' to ')").all_inner_texts()]
    assert is_mine == [True] * 3 + [False] * 3
    page.goto(site + "changes/2e/3e/index.html")
    assert "/2e/" in page.locator(".rk-costs a").first.get_attribute("href")
    page.goto(site + "handout.html")
    expect(page.locator("[name=edition]")).to_have_value("2e")
    page.goto(site + "index.html")
    page.tap(".rk-hero button:text('Any')")
    page.reload()
    expect(editions.first).to_have_text("First edition")
    expect(rules_tab).to_have_attribute("href", site + "3e/index.html")


def test_an_index_with_many_tags_under_a_thumb(visit, own_site, project, run):
    project(
        e="".join(
            f"## {letter}x Rule {n} [Tag {n}]\n\nIt does a thing.\n\n"
            for letter in "ABCDEFGHIJKLMNOPQ"
            for n in range(37)
        )
    )
    run("build")
    page = visit(own_site + "e/index.html", 375)
    page.select_option("[data-filter=tag]", "Tag 9")
    expect(page.locator(".rk-index li:visible").first).to_be_in_viewport()
    page.tap(".rk-letters a:text('H')")
    expect(page.locator("#_H")).to_be_in_viewport()
    expect(page.locator(".rk-letters")).to_be_in_viewport()
    page.reload()
    expect(page.locator(".rk-index li:visible")).to_have_count(17)


def test_a_bookmark_to_a_like_named_section_stays(visit, own_site, project, run):
    def publish(*examples):
        sections = "".join(f"### Example\n\n{text}\n\n" for text in examples)
        project(e=f"## Brace\n\nHold fast.\n\n{sections}## Dash\n\nRun.\n\n## Glide\n\nFall.\n\n## Hide\n\nDuck.\n")
        run("build")

    publish("A wall falls.", "A horse charges.")
    page = visit(own_site + "e/brace.html", service_workers="block")
    bookmark = page.locator("section h2 a").last.evaluate("link => link.href")
    expect(page.locator("#example-2")).to_contain_text("A horse charges.")
    publish("A gale blows.", "A wall falls.", "A horse charges.")
    expect(visit(bookmark).locator("section:has(> :target)")).to_contain_text("A horse charges.")


def test_the_health_page_says_how_to_mend_each_finding(visit, site):
    page = visit(site + "health.html")
    remedies = page.locator("details[id] > .rk-note")
    expect(remedies.first).to_contain_text("To mend it.")
    expect(remedies).to_have_count(page.locator("details[id]:not([id^='_'])").count())


def test_the_404_page_offers_search_at_any_depth(visit, sites, host):
    def as_a_host_would(request):
        if "/gone/" in request.path and request.path.endswith(".html"):
            request.path = "/my%20site/404.html"

    with host(sites, as_a_host_would) as address:
        page = visit(f"{address}/my%20site/gone/long/ago/ember-ward.html", 375, failing_requests=True)
        expect(page.get_by_role("link", name="Ashfall")).to_be_visible()
        page.get_by_role("button", name="Search").click()
        expect(page.get_by_role("option").first).to_contain_text("Ember Ward")

import pytest
from playwright.sync_api import expect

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


def test_a_tap_opens_a_rule_in_place(visit, site):
    page = visit(site + "2e/hearthkeeper.html", 375)
    page.evaluate("scrollTo(0, 40)")
    page.tap(".rk-text a:has-text('Ember Ward (6+)')")
    expect(page.locator(".rk-preview")).to_contain_text("X is 6+")
    page.tap(".rk-preview .rk-given")
    expect(page.locator(".rk-preview")).to_have_count(0)
    assert (page.url, page.evaluate("scrollY")) == (site + "2e/hearthkeeper.html", 40)
    page.tap(".rk-text a:has-text('Failing Wards')")
    expect(page.locator(".rk-preview")).not_to_contain_text("Wards and Cover")
    page.tap("text=Open this rule")
    expect(page).to_have_url(site + "2e/ember-ward.html#failing-wards")


def test_hover_and_focus_preview_and_a_click_follows(visit, site):
    page = visit(site + "2e/smoke-veil.html")
    link = page.locator(".rk-rule__main a.rk-foreign")
    link.hover()
    expect(page.locator(".rk-preview")).to_contain_text("This is the text of First edition")
    page.keyboard.press("Escape")
    expect(page.locator(".rk-preview")).to_have_count(0)
    link.focus()
    expect(page.locator(".rk-preview")).to_be_visible()
    link.click()
    expect(page).to_have_url(site + "1e/mirror-shot.html")


def test_pages_and_links_work_without_scripts(visit, site):
    page = visit(site + "index.html", 375, java_script_enabled=False)
    for link in ("a:has-text('Second edition')", "a:has-text('Cold Fury')", ".rk-text a", ".rk-counterparts a"):
        page.locator(link).first.tap()
    expect(page).to_have_url(site + "1e/fury.html")


def test_filters(visit, site):
    page = visit(site + "3e/glide.html")
    page.click("a.rk-tag")
    page.click("button[name='sky clans']")
    expect(page.locator(".rk-index li:visible strong")).to_have_text(["Glide (X)", "Smoke Veil", "Thermal Rider"])
    page.goto(site + "changes/1e/2e/index.html")
    page.click("button[name=removed]")
    expect(page.locator("section:visible a")).to_have_text(["Mirror Shot"])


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

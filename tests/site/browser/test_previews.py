import pytest
from playwright.sync_api import expect

CHAIN = (
    "## Anchor\n\nIt has the Brace (1), Brace (2) and Brace (3) special rules, and the Cleave special rule.\n\n"
    "## Brace (X)\n\nIt has the Cleave special rule.\n\n## Cleave\n\nIt cuts.\n\n## Cleave\n\nIt only bruises a foe.\n"
)


@pytest.fixture
def anchor(own_site, project, run):
    project(e=CHAIN)
    run("build")
    return own_site + "e/anchor.html"


def test_a_tap_opens_a_rule_in_place(visit, site):
    page = visit(site + "2e/hearthkeeper.html", 375)
    page.evaluate("scrollTo(0, 40)")
    page.tap(".rk-text a:has-text('Ember Ward (6+)')")
    expect(page.locator(".rk-preview")).to_contain_text("X is 6+")
    page.tap(".rk-preview .rk-given")
    expect(page.locator(".rk-preview")).to_be_visible()
    page.get_by_label("Close").tap()
    expect(page.locator(".rk-preview")).to_have_count(0)
    assert (page.url, page.evaluate("scrollY")) == (site + "2e/hearthkeeper.html", 40)
    page.tap(".rk-text a:has-text('Failing Wards')")
    expect(page.locator(".rk-preview")).not_to_contain_text("Wards and Cover")
    page.tap("text=Open this rule")
    expect(page).to_have_url(site + "2e/ember-ward.html#failing-wards")
    page.go_back()
    expect(page).to_have_url(site + "2e/hearthkeeper.html")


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


def test_a_nested_preview_has_a_way_back_and_back_stays_on_the_page(visit, anchor):
    page = visit(anchor, 375)
    title = page.locator(".rk-preview__head strong")
    page.tap(".rk-text a >> nth=0")
    for step_back in (page.get_by_label("Back").tap, lambda: page.evaluate("history.back()")):
        page.tap(".rk-preview a.rk-ref")
        expect(title).to_have_text("Cleave")
        expect(page.locator(".rk-preview .rk-text > :first-child")).to_contain_text("The sources disagree")
        step_back()
        expect(title).to_have_text("Brace (X)")
    page.evaluate("history.back()")
    expect(title).to_have_count(0)
    expect(page.locator("h1")).to_have_text("Anchor")


def test_the_keyboard_enters_a_preview_and_leaves_it(visit, anchor):
    page = visit(anchor)
    link = page.locator(".rk-rule__main .rk-text a").first
    link.focus()
    page.wait_for_selector(".rk-preview a.rk-ref")
    for key in ("ArrowDown", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".rk-preview__head strong")).to_have_text("Cleave")
    page.keyboard.press("Escape")
    expect(link).to_be_focused()
    expect(page.locator(".rk-preview")).to_have_count(0)


def test_tab_leads_past_a_preview_to_the_next_link(visit, anchor):
    page = visit(anchor)
    links = page.locator(".rk-rule__main .rk-text a")
    links.first.focus()
    expect(page.locator(".rk-preview")).to_contain_text("↓")
    page.keyboard.press("Tab")
    expect(links.nth(1)).to_be_focused()


def test_a_rule_cited_with_three_values_shows_them_all(visit, anchor):
    page = visit(anchor)
    expect(page.locator("#_cites + ul li").first).to_have_text("Brace (1, 2, 3)")
    page.hover("#_cites + ul a")
    expect(page.locator(".rk-given")).to_have_text("X is 1, 2, 3")


def test_a_stalled_request_shows_and_the_link_still_leads_on(visit, anchor):
    page = visit(anchor, 375, service_workers="block")
    page.evaluate("document.head.append = () => {}")  # the request is never answered
    page.tap(".rk-text a >> nth=0")
    expect(page.locator(".rk-preview")).to_contain_text("Loading")
    page.tap(".rk-preview__open")
    expect(page.locator("h1")).to_have_text("Brace (X)")

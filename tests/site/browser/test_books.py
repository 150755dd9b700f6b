from playwright.sync_api import expect


def test_a_number_in_the_search_box_goes_to_its_clause(visit, site):
    page = visit(site + "index.html", 375)
    page.fill("#_search", "4.1")
    expect(page.get_by_role("option").first).to_contain_text("4.1")
    page.press("#_search", "Enter")
    expect(page.locator(".rk-clause:target")).to_contain_text("for each vent")
    expect(page.locator(".rk-clause:target")).to_contain_text("Cited by 2.2")


def test_a_cited_number_previews_its_clause(visit, site):
    page = visit(site + "2e/the-round.html", 375)
    page.tap(".rk-text a.rk-ref:text-is('4.2')")
    expect(page.locator(".rk-preview").get_by_text("no models left")).to_be_in_viewport()


def test_a_book_is_read_in_order_and_a_clause_tells_its_history(visit, site):
    page = visit(site + "2e/index.html")
    page.click(".rk-contents a:has-text('Ashfall')")
    page.click("a[rel=next]")
    page.click("[id='4.1'] summary")
    expect(page.locator("[id='4.1'] .rk-timeline ins")).to_contain_text("2")
    page.click("[id='4.1'] .rk-timeline a >> nth=0")
    expect(page.locator("main")).to_contain_text("3 became 4")

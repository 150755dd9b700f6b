from playwright.sync_api import expect


def test_a_reports_filters_combine_and_survive_back(visit, site):
    page = visit(site + "changes/2e/3e/index.html", 375)
    cards = page.locator(".rk-change:visible h3 a")
    page.click("button[name=edited]")
    only_edited = cards.count()
    page.click("button[name=rewritten]")
    assert cards.count() > only_edited
    page.click("button:has-text('Figures and permissions')")
    page.click("button[name=F]")
    page.select_option("select[data-filter=kind]", "unit")
    expect(cards).to_have_text(["Furnace Strider"])
    cards.click()
    expect(page.locator(".rk-values")).to_contain_text("110")
    page.go_back()
    expect(cards).to_have_text(["Furnace Strider"])


def test_a_rewritten_rule_can_still_be_read_whole(visit, site):
    page = visit(site + "changes/2e/3e/fury--fury.html")
    expect(page.locator(".rk-points-of")).to_be_visible()
    page.click("summary:text('Both texts, whole')")
    expect(page.locator(".rk-whole .rk-text:visible")).to_have_count(2)


def test_the_families_page_draws_a_merge_and_marks_false_friends(visit, site):
    page = visit(site + "changes/index.html")
    merge = page.locator(".rk-trees svg", has_text="Dazzle")
    assert merge.locator("a title").all_text_contents() == ["Dazzle", "Flare", "Glare", "Glare"]
    expect(merge.locator("path")).to_have_count(3)
    expect(merge.locator("path").first).to_have_css("fill", "none")
    expect(page.locator(".rk-families a", has_text="false friend").first).to_contain_text("Fury")


def test_a_factions_units_are_counted_again_though_their_stats_are_still_to_come(visit, site):
    page = visit(site + "changes/2e/3e/index~faction.kiln-guild.html")
    page.evaluate("document.querySelector('.rk-army details').innerHTML += '<p data-list=a-b></p>'")
    page.fill("[data-filter=words]", "zzzz")
    expect(page.locator("details:has(> .rk-army)")).to_be_hidden()

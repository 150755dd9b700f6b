from playwright.sync_api import expect


def shown_names(page):
    return page.locator(".rk-stats tbody tr:visible th").all_inner_texts()


def test_a_unit_reads_like_a_datasheet_on_a_phone(visit, site):
    page = visit(site + "3e/unit.kiln-guard.html", 375)
    expect(page.locator("h1")).to_have_text("Kiln Guard 86 points")
    assert page.locator(".rk-stats tr", has_text="Kiln Captain").locator("td").all_inner_texts() == [
        '5"',
        "3+",
        "4+",
        "2",
        "8",
    ]
    expect(page.locator(".rk-own")).to_contain_text("+1 Skill against")
    expect(page.locator(".rk-options li:not([class])", has_text="Arbalest")).to_contain_text("+6")
    page.tap(".rk-stats a:text('Smoulder (5+)')")
    expect(page.locator(".rk-preview")).to_contain_text("Smoulder")


def test_a_weapon_has_its_modes_and_who_carries_it(visit, site):
    page = visit(site + "3e/weapon.ash-mortar-shot.html")
    assert shown_names(page) == ["Ash Mortar - Shot", "Ash Mortar - Soot"]
    page.click(".rk-rule__aside a:text('Furnace Strider')")
    expect(page.locator("h1")).to_contain_text("Furnace Strider")


def test_a_kinds_table_is_sorted_and_filtered(visit, site):
    page = visit(site + "3e/index.kind.unit.html", 375)
    page.click("thead button:text('Points')")
    assert shown_names(page)[2:] == ["Kiln Guard", "Furnace Strider"]
    page.select_option(".rk-controls select", label="Scree Runners")
    assert sorted(shown_names(page)) == ["Pathfinder", "Scree Pack"]
    page.fill(".rk-controls input", "leader")
    page.reload()
    expect(page.locator(".rk-stats tbody tr:visible th")).to_have_text(["Pathfinder"])


def test_search_says_which_is_which(visit, site):
    page = visit(site + "index.html")
    page.fill("#_search", "kiln")
    page.wait_for_selector(".rk-result")
    assert {"faction", "unit", "model"} <= set(page.locator(".rk-result .rk-kind").all_inner_texts())

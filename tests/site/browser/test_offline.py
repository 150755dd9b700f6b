from pathlib import Path

from playwright.sync_api import expect

from rulekb_site.pages import offline

SAVED = "Saved on this device"


def test_after_one_visit_everything_works_with_the_server_gone(visit, host, sites):
    with host(sites) as address:
        page = visit(f"{address}/my%20site/", 375)
        expect(page.locator("#_offline")).to_contain_text(SAVED, timeout=30_000)
        errors = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {error["errorId"] for error in errors} <= {"in-incognito"}
    page.context.set_offline(True)
    page.fill("#_search", "cold fury")
    page.keyboard.press("Enter")
    page.tap(".rk-text a.rk-ref")
    expect(page.locator(".rk-preview")).to_contain_text("Fury")
    page.goto(f"{address}/my%20site/changes/1e/2e/fury--fury.html")
    expect(page.locator(".rk-value").first).to_have_text("1→D3")
    page.goto(f"{address}/my%20site/")
    expect(page.locator("h1")).to_have_text("Ashfall")


def test_a_new_build_replaces_the_old_by_itself(visit, host, project, run):
    project(e="Стойкость: Fall slowly.\n")
    run("build")
    with host(Path("_site").resolve()) as address:
        page = visit(f"{address}/e/стойкость.html")
        expect(page.locator("#_offline")).to_contain_text(SAVED, timeout=30_000)
        project(e="Стойкость: Fall fast.\n")
        run("build")
        page.reload()
        expect(page.locator(".rk-text")).to_have_text("Fall fast.", timeout=30_000)
        assert len(page.evaluate("caches.keys()")) == 1


def test_a_large_site_asks_first(visit, host, project, run, monkeypatch):
    monkeypatch.setattr(offline, "_LARGE_FILES", 5)
    project(e="Glide: Fall slowly.\n")
    run("build")
    with host(Path("_site").resolve()) as address:
        page = visit(f"{address}/index.html")
        expect(page.locator(".rk-ask")).to_be_visible(timeout=30_000)
        assert page.evaluate("caches.match('e/glide.html').then(Boolean)") is False
        page.click(".rk-ask >> text=Save all >> nth=-1")
        expect(page.locator("#_offline")).to_contain_text(SAVED)
        assert page.evaluate("caches.match('e/glide.html').then(Boolean)") is True

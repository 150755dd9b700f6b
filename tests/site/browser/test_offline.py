import re
from pathlib import Path

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config
from PIL import Image
from playwright.sync_api import expect

from rulekb_site.pages import offline

# If a page loads just as a new worker is installed, Chromium may leave that worker waiting for longer than a test does.
pytestmark = pytest.mark.flaky(reruns=1)

SAVED = "Saved on this device"
RULES = "Brace: Hold fast. See the Glide rule.\n\nGlide: Fall slowly.\n\nSteadfast: Never run.\n"


def wait_for_footer(page, words):
    expect(page.locator("#_offline")).to_contain_text(words, timeout=30_000)


@pytest.fixture
def large(monkeypatch):
    """Every page is a pack of its own, and the reader is asked."""
    monkeypatch.setattr(offline, "_LARGE_BYTES", 1)
    monkeypatch.setattr(offline, "_FILES_OF_A_PACK", 1)


@pytest.fixture
def publish(project, run):
    def build_site(rules=RULES):
        project(e=rules)
        run("build")
        return Path("_site").resolve()

    return build_site


def test_after_one_visit_everything_works_with_the_server_gone(visit, host, sites):
    with host(sites) as address:
        page = visit(f"{address}/my%20site/", 375, failing_requests=True)
        expect(page.locator("#_offline")).to_contain_text(SAVED, timeout=30_000)
        errors = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {error["errorId"] for error in errors} <= {"in-incognito"}
    page.context.set_offline(True)
    page.fill("#_search", "cold fury")
    page.keyboard.press("Enter")
    page.tap(".rk-text a.rk-ref")
    expect(page.locator(".rk-preview")).to_contain_text("Fury")
    page.goto(f"{address}/my%20site/changes/1e/2e/fury--fury.html")
    expect(page.locator(".rk-values li > span").first).to_have_text("1→D3")
    page.goto(f"{address}/my%20site/")
    expect(page.locator("h1")).to_have_text("Ashfall")


def test_a_picture_shows_offline_on_its_page_and_in_a_preview(visit, host, publish):
    Image.new("RGB", (900, 300), "green").save("arc.png")
    rules = "## Arc\n\nIt sees ahead.\n\n![The arc](arc.png)\n\n## Brace\n\nIt has the Arc special rule.\n"
    with host(publish(rules)) as address:
        page = visit(f"{address}/e/brace.html", 375, failing_requests=True)
        wait_for_footer(page, SAVED)
    page.context.set_offline(True)
    page.tap(".rk-text a.rk-ref")
    expect(page.locator(".rk-preview img")).to_have_js_property("naturalWidth", 900)
    page.goto(f"{address}/e/arc.html")
    expect(page.get_by_alt_text("The arc")).to_have_js_property("naturalWidth", 900)
    assert page.get_by_alt_text("The arc").bounding_box()["width"] < 375


def test_a_new_build_replaces_the_old_by_itself(visit, host, publish):
    with host(publish("Стойкость: Fall slowly.\n")) as address:
        page = visit(f"{address}/e/стойкость.html")
        wait_for_footer(page, SAVED)
        publish("Стойкость: Fall fast.\n")
        page.reload()
        expect(page.locator(".rk-text")).to_have_text("Fall fast.", timeout=30_000)
        kept = page.evaluate("async () => (await (await caches.open((await caches.keys())[0])).keys()).map(k => k.url)")
        assert {Path(url).name for url in kept if url.endswith(".bin")} == {
            path.name for path in Path("_site/assets/packs").iterdir()
        }


@pytest.mark.parametrize("then", ["handout", "search", "preview"])
def test_a_page_never_uses_another_builds_data(visit, own_site, publish, then):
    publish()
    page = visit(own_site + ("handout.html" if then == "handout" else "e/brace.html"), service_workers="block")
    page.evaluate("rulekb.names.index().then(() => {})")
    publish("Aardvark: Dig.\n\n" + RULES)
    if then == "handout":
        page.fill("[name=list]", "Steadfast, Brace")
    elif then == "search":
        page.fill("#_search", "hold fast")
    else:
        page.hover(".rk-text a.rk-ref")
    shown = page.locator({"handout": "#_sheet", "search": ".rk-results", "preview": ".rk-preview"}[then])
    expect(shown).to_contain_text("another version")
    expect(shown).not_to_contain_text("Hold fast")
    page.click(".rk-notice--newer >> text=Reload")
    if then == "handout":
        expect(page.locator(".rk-sheet__rule").first).to_contain_text("Brace Hold fast.")


def test_a_reader_who_is_typing_is_told_of_an_update(visit, host, publish):
    with host(publish()) as address:
        page = visit(f"{address}/handout.html")
        wait_for_footer(page, SAVED)
        page.fill("[name=list]", "Brace")
        expect(page.locator(".rk-sheet__rule").first).to_contain_text("Hold fast.")
        publish("Aardvark: Dig.\n\n" + RULES)
        page.evaluate("navigator.serviceWorker.ready.then(worker => worker.update()).then(() => {})")
        expect(page.locator(".rk-notice--newer")).to_be_in_viewport()
        page.fill("[name=list]", "Steadfast, Brace")
        expect(page.locator(".rk-sheet__rule .rk-text")).to_contain_text(["Hold fast.", "Never run."])


def test_a_large_site_is_saved_with_one_tap(visit, host, publish, large):
    with host(publish()) as address:
        page = visit(f"{address}/index.html", 375, failing_requests=True)
        page.tap(".rk-notice >> text=Save all")
        expect(page.locator(".rk-notice")).to_contain_text(SAVED)
    page.goto(f"{address}/e/glide.html")
    expect(page.locator(".rk-text")).to_have_text("Fall slowly.")


def test_opened_pages_work_offline_and_outlast_a_rebuild(visit, host, publish, large):
    with host(publish()) as address:
        page = visit(f"{address}/e/glide.html", 375, failing_requests=True)
        page.tap(".rk-notice >> text=Not now")
        wait_for_footer(page, "This page and the others")
        page.goto(f"{address}/index.html")
        wait_for_footer(page, "This page and the others")
        page.evaluate("navigator.serviceWorker.ready.then(worker => worker.update()).then(() => {})")
        publish(RULES.replace("slowly", "fast"))
        page.reload()
        build_id = re.search(r'"build":"(\w+)', Path("_site/service-worker.js").read_text())[1]
        page.wait_for_selector(f"meta[content='{build_id}']", state="attached")
    page.goto(f"{address}/e/glide.html")
    expect(page.locator(".rk-text")).to_have_text("Fall fast.")
    page.goto(f"{address}/e/steadfast.html")
    expect(page.locator("body")).to_contain_text("not on your device")


@pytest.mark.parametrize(("refusal", "cause"), [((302, {"Location": "/login.txt"}), "login page"), ((503, {}), "503")])
def test_a_failed_save_says_why_and_keeps_nothing_wrong(visit, host, publish, large, refusal, cause):
    folder, refusing = publish(), []
    (folder / "login.txt").write_text("Please log in.")
    with host(folder, lambda request: refusing and request.path != "/login.txt" and refusal) as address:
        page = visit(f"{address}/index.html", 375, failing_requests=True)
        wait_for_footer(page, "This page and the others")
        refusing.append(True)
        page.tap(".rk-notice >> text=Save all")
        expect(page.locator(".rk-notice")).to_contain_text(cause)
        page.evaluate("fetch('e/glide.html').then(() => {})")
        refusing.clear()
        page.tap(".rk-notice >> text=Try again")
        wait_for_footer(page, SAVED)
    page.goto(f"{address}/e/glide.html")
    expect(page.locator(".rk-text")).to_have_text("Fall slowly.")


def test_a_hosts_own_files_neither_stop_the_save_nor_leak_through_it(visit, host, project):
    project(e=RULES)
    Path("docs").mkdir()
    Path("docs/_headers").write_text("/*\n  Basic-Auth: club:secret\n")
    Path("mkdocs.yml").write_text("site_name: Club\nplugins: [rulekb]\n")
    build(load_config("mkdocs.yml"))
    assert Path("site/_headers").exists()
    assert "_headers" not in Path("site/service-worker.js").read_text()
    with host(Path("site").resolve(), lambda request: "/_" in request.path and (404, {})) as address:
        wait_for_footer(visit(f"{address}/index.html"), SAVED)


def test_the_manifest_loads_behind_a_password(visit, host, publish):
    def answer(request):
        if request.path == "/login":
            return 302, {"Set-Cookie": "member=yes", "Location": "/index.html"}
        return "member=yes" not in request.headers.get("Cookie", "") and (403, {})

    with host(publish(), answer) as address:
        page = visit(f"{address}/login")
        wait_for_footer(page, SAVED)
        session = page.context.new_cdp_session(page)
        assert "start_url" in session.send("Page.getAppManifest")["data"]
        expect(page.locator("[rel=manifest]")).to_have_attribute("crossorigin", "use-credentials")


def test_a_page_that_missed_the_new_builds_arrival_gives_way_to_it(visit, host, publish):
    with host(publish()) as address:
        outdated = Path("_site/e/glide.html").read_text() + '<meta name="rulekb-build" content="earlier">'
        publish(RULES.replace("slowly", "fast"))
        page = visit(f"{address}/e/glide.html")
        wait_for_footer(page, SAVED)
        page.evaluate("html => { document.open(); document.write(html); document.close(); }", outdated)
        expect(page.locator(".rk-text")).to_have_text("Fall fast.")


def test_after_a_small_update_only_what_changed_is_downloaded(visit, host, publish):
    rules = "".join(f"Drill {number} East: It marches {number} paces.\n\n" for number in range(400))
    asked = []
    with host(publish(rules), lambda request: asked.append(request.path)) as address:
        page = visit(f"{address}/e/drill-7-east.html")
        wait_for_footer(page, SAVED)
        before = {path.name for path in Path("_site/assets/packs").iterdir()}
        publish(rules.replace(" 7 paces", " 8 paces"))
        asked.clear()
        page.reload()
        expect(page.locator(".rk-text")).to_have_text("It marches 8 paces.", timeout=30_000)
    after = {path.name for path in Path("_site/assets/packs").iterdir()}
    assert {Path(path).name for path in asked if path.endswith(".bin")} == after - before
    assert len(after - before) <= 4 < len(after & before)


def test_a_shared_handout_works_offline_after_not_now(visit, host, publish, large):
    with host(publish()) as address:
        page = visit(f"{address}/handout.html#list=Steadfast", 375, failing_requests=True)
        expect(page.locator("#_sheet")).to_contain_text("Never run.")
        page.tap(".rk-notice >> text=Not now")
        wait_for_footer(page, "This page and the others")
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.reload()
    expect(page.locator("#_sheet")).to_contain_text("Never run.")


def test_an_unknown_address_offline_gets_our_page_which_leads_to_the_search(visit, host, publish):
    with host(publish()) as address:
        page = visit(f"{address}/index.html", failing_requests=True)
        wait_for_footer(page, SAVED)
    page.goto(f"{address}/old/steadfast.html")
    expect(page.locator("h1")).to_have_text("No such page")
    page.click("button")
    expect(page.locator(".rk-result").first).to_contain_text("Steadfast")


def test_lasting_storage_is_asked_for_and_an_iphone_is_told_of_the_home_screen(visit, host, publish):
    with host(publish()) as address:
        page = visit("data:,", 375)
        page.add_init_script("navigator.standalone = false; navigator.storage.persist = () => { window.asked = true; }")
        page.goto(f"{address}/index.html")
        expect(page.locator(".rk-notice")).to_contain_text("Add to Home Screen", timeout=30_000)
        assert page.evaluate("window.asked")
        page.tap(".rk-notice >> text=OK")
        page.reload()
        wait_for_footer(page, "Add to Home Screen")
        expect(page.locator(".rk-notice")).to_have_count(0)

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect


def write_rules(folder, speed):
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "rules.md").write_text(f"## Glide\n\nFall {speed}.\n\n" + "Then land.\n\n" * 80 + "## Dash\n\nRun.\n")


@pytest.fixture
def page(here, free_port, visit):
    write_rules("sources", "slowly")
    Path("rulekb.toml").write_text('[[edition]]\nid = "e"\nsources = ["sources/*.md"]')
    command = [sys.executable, "-m", "rulekb_site", "serve", "--port", str(free_port)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert "Serving" in server.stderr.readline()
            yield visit(f"http://127.0.0.1:{free_port}/e/glide.html", failing_requests=True)
        finally:
            server.terminate()


def test_a_broken_edit_shows_and_a_good_one_keeps_the_place(page):
    page.evaluate("scrollTo(0, 900)")
    Path("corrections.toml").write_text("[[broken")
    expect(page.locator(".rk-notice--broken")).to_contain_text("corrections.toml: this is not valid TOML")
    expect(page.locator(".rk-text")).to_contain_text("Fall slowly")
    write_rules("sources", "fast")
    Path("corrections.toml").unlink()
    expect(page.locator(".rk-text")).to_contain_text("Fall fast")
    expect(page.locator(".rk-notice--broken")).to_have_count(0)
    page.wait_for_function("scrollY === 900")


def test_a_replaced_folder_is_followed(page):
    shutil.rmtree("sources")
    expect(page.locator(".rk-notice--broken")).to_contain_text("no file matches")
    for speed in ("fast", "faster still"):
        write_rules("sources", speed)
        expect(page.locator(".rk-text")).to_contain_text(f"Fall {speed}.")

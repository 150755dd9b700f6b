"""The main flows in WebKit, the engine of every browser on an iPhone."""

import os
import shutil
import subprocess
import zipfile

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.support.wait import WebDriverWait
from selenium.webdriver.webkitgtk.service import Service

from support import need

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def display():
    need(shutil.which("Xvfb"), "Xvfb")
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@pytest.fixture
def webkit(display):
    need(shutil.which("WebKitWebDriver"), "webkit2gtk-driver")
    service = Service(shutil.which("WebKitWebDriver"), env={**os.environ, "DISPLAY": display})
    with webdriver.WebKitGTK(service=service, options=webdriver.WebKitGTKOptions()) as driver:
        yield driver


def shown(driver, selector, words=""):
    def first(_):
        found = driver.find_elements("css selector", selector)
        return next((node for node in found if node.is_displayed() and words in node.text), None)

    return WebDriverWait(driver, 20, 0.05, [StaleElementReferenceException]).until(first, f"{selector}: {words}")


def test_search_preview_handout_and_a_report(webkit, site, tmp_path):
    webkit.get(site + "2e/index.html")
    shown(webkit, "#_search").send_keys("hearthkeper")
    shown(webkit, ".rk-result", "Hearthkeeper").click()
    webdriver.ActionChains(webkit).move_to_element(shown(webkit, ".rk-text a.rk-ref", "Ember Ward (6+)")).perform()
    assert shown(webkit, ".rk-given").text == "X is 6+"

    webkit.get(site + "handout.html#edition=2e&list=Kiln+Guard")
    assert "Kiln Captain" in shown(webkit, ".rk-sheet__unit").text
    with zipfile.ZipFile(tmp_path / "list.rosz", "w", zipfile.ZIP_DEFLATED) as archive:
        unit = '<selections><selection name="Furnace Strider"/></selections>'
        archive.writestr("list.ros", f"<roster><forces><force>{unit}</force></forces></roster>")
    shown(webkit, "[name=file]").send_keys(str(tmp_path / "list.rosz"))
    shown(webkit, ".rk-sheet__unit", "Furnace Strider")

    webkit.get(site + "changes/1e/2e/index.html")
    shown(webkit, "button[name=removed]").click()
    assert shown(webkit, "section a").text == "Blunders"

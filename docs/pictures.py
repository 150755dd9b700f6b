"""Remakes the manual's pictures from the example game: python docs/pictures.py

It needs the `test` extra, and Chromium on the PATH.
"""

import shutil
import subprocess
import sys
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

FOLDER = Path(__file__).parent / "pictures"
WINDOW = {"width": 480, "height": 640}
# A page is flat colour and text, so a palette makes its file much smaller with no visible loss.
COLOURS = 128
PAGES = {
    "rule": "2e/ember-ward.html",
    "datasheet": "3e/unit.kiln-guard.html",
    "changes": "changes/1e/2e/ember-ward--ember-ward.html",
    "errata": "2e/ash-walker.html",
    "army": "handout.html#edition=2e&to=3e&list=Kiln Guard%0AKiln Captain with Soot Mask%0A4 Arbalests%0AScree Pack",
    "history": "2e/winning.html",
}


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as site, sync_playwright() as playwright:
        subprocess.run([sys.executable, "-m", "rulekb_site", "build", "-p", "example", "-o", site], check=True)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(viewport=WINDOW)
        for name, address in PAGES.items():
            page.goto(f"{Path(site).as_uri()}/{address}", wait_until="networkidle")
            if name == "errata":
                page.click(".rk-mark")
            picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
            picture.quantize(COLOURS, Image.Quantize.FASTOCTREE).save(FOLDER / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()

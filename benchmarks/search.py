"""Time from typing a rule's name to its first result, on a cold page, beside Material's own search."""

import shutil
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

OURS = ("#_search", ".rk-result")
MATERIAL = (".md-search__input", ".md-search-result__item")
# Timed in the page, from focusing the box to the frame that shows a result, so that the driver's own time is left out.
_START_CLOCK = """selector => {
  window.searchTime = new Promise(resolve => addEventListener("focusin", ({ timeStamp }) => {
    const look = () =>
      document.querySelector(selector) ? resolve(performance.now() - timeStamp) : requestAnimationFrame(look);
    look();
  }, { once: true }));
}"""


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def first_result(site: Path, query: str, selectors: tuple[str, str]) -> tuple[float, float] | None:
    """Seconds to load the page, and then to search: the median of three fresh profiles. None without Chromium."""
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        return None
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        return None
    times = []
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=site)) as server, sync_playwright() as driver:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = driver.chromium.launch(executable_path=chromium)
        for _ in range(3):
            with browser.new_context(service_workers="block") as context:
                page = context.new_page()
                start = time.perf_counter()
                page.goto(f"http://127.0.0.1:{server.server_port}/index.html", wait_until="domcontentloaded")
                loaded = time.perf_counter()
                page.evaluate(_START_CLOCK, selectors[1])
                page.focus(selectors[0])
                page.keyboard.insert_text(query)
                page.keyboard.press("End")  # Material listens for key-up
                times.append((loaded - start, page.evaluate("searchTime") / 1000))
        server.shutdown()
    return sorted(times, key=sum)[1]

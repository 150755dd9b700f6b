"""The CPU time from an edit to its page, as `rulekb serve` does it: python serving.py PROJECT PAGE (FILE OLD NEW)...

Each edit must put one more "Zebra" on the page.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

from rulekb.cache import Cache
from rulekb.pipeline import assemble
from rulekb.project.opening import open_project
from rulekb_site.cli import main
from rulekb_site.hosting.live_site import LiveSite
from rulekb_site.pages.site import Site


def seconds_after_edit(live: LiveSite, page: str, file: Path, old: str, new: str) -> float:
    before = (live.file(page) or b"").count(b"Zebra")
    file.write_text(file.read_text("utf-8").replace(old, new, 1), "utf-8")
    start = time.process_time()
    live.build()
    shown = live.file(page) or b""
    seconds = time.process_time() - start
    if shown.count(b"Zebra") <= before:
        sys.exit(f"The edit is not on {page}.")
    return seconds


if __name__ == "__main__":
    project, page, *edits = sys.argv[1:]
    main.callback()  # the command line's own settings
    live = LiveSite(lambda: replace(open_project(project), cache=Cache(stays_open=True)))
    live.build()
    for file, old, new in zip(*[iter(edits)] * 3, strict=True):
        print(seconds_after_edit(live, page, Path(project, file), old, new))
    while live.work_ahead(1):
        pass
    cold = Site(assemble(open_project(project)), is_preview=True).files()
    if any(live.file(path) != content for path, content in cold):
        sys.exit("The served site differs from a cold build.")

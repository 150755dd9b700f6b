"""A site that follows its project's files. A page is made when it is asked for, from all that an edit left standing."""

import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from rulekb.pipeline import assemble
from rulekb.project.opening import Project
from rulekb_ingest.files.paths import file_state
from rulekb_ingest.model.errors import InputError
from rulekb_site.pages.site import Site


class LiveSite:
    def __init__(self, open_project: Callable[[], Project]) -> None:
        self._open_project, self._project = open_project, open_project()
        self._cache = self._project.cache
        self._lock = threading.Lock()  # requests come on threads of their own
        self._site: Site | None = None
        self._is_draft = False  # its editions are still to be compared
        self._made: dict[str, bytes] = {}
        self._to_make: Iterator[tuple[str, bytes]] = iter(())
        self._seen = self._snapshot()
        self.built = ""  # differs for each good build, and again when a draft is completed
        self.error: str | None = None

    def is_stale(self) -> bool:
        return self._snapshot() != self._seen

    def folders(self) -> dict[Path, bool]:
        try:
            return self._project.folders()
        except InputError:
            return {self._project.folder: False}

    def build(self) -> None:
        with self._lock:
            try:
                self._project = replace(self._open_project(), cache=self._cache)
            finally:
                # Even a broken edit has been seen. One that is made during the build has not.
                self._seen = self._snapshot()
            self._cache.begin_a_build()
            kb = assemble(self._project)
            for history in kb.histories_with_revisions:
                history.steps  # noqa: B018 - a broken revision must fail here, and not in a request
            site = Site(kb, is_preview=True)
            is_draft = site.is_large and len(kb.editions) > 1
            if not is_draft:
                site.compare()
            self._site, self._is_draft, self._to_make = site, is_draft, self._files(site)
            self._made = dict(site.layout.assets.files())
            self.built, self.error = str(time.time_ns()), None

    def _files(self, site: Site) -> Iterator[tuple[str, bytes]]:
        site.compare()
        self._cache.forget_unused()
        if self._is_draft:
            self._is_draft, self.built = False, str(time.time_ns())
        yield from site.files()

    def file(self, path: str) -> bytes | None:
        with self._lock:
            if self._site and path not in self._made and (page := self._site.rule_page(path, self._is_draft)):
                return page
            while path not in self._made and self._make_next():
                pass
            return self._made.get(path)

    def work_ahead(self, seconds: float) -> bool:
        """Makes some more files, which also checks their links. False when all are made."""
        until = time.monotonic() + seconds
        while time.monotonic() < until:
            with self._lock:
                if not self._make_next():
                    return False
        return True

    def _make_next(self) -> bool:
        try:
            path, content = next(self._to_make, ("", b""))
        except InputError as error:
            self.error = str(error)
            return False
        if path:
            self._made[path] = content
        return bool(path)

    def _snapshot(self) -> dict[Path, object]:
        try:
            paths = list(self._project.files())
        except InputError:
            # A project that it borrows from cannot be opened. The build says so, and mending either one shows here.
            paths = [self._project.settings_path]
        return {path: file_state(path) for path in paths}

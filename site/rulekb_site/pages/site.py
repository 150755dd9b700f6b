"""Every file of the site."""

from collections.abc import Iterable, Iterator
from itertools import chain, combinations

from jinja2 import Environment

from rulekb.compendium import Compendium
from rulekb.model.codes import CODES
from rulekb.model.diff import Diff
from rulekb_ingest.model.document import DATA, MARKUP
from rulekb_ingest.model.errors import InputError
from rulekb_site.writers import addresses
from rulekb_site.writers.html import RuleText

from .assets import asset_files
from .change_pages import change_pages
from .data import data_files
from .index_pages import IndexPages
from .link_check import LinkCheck
from .offline import OfflineList, manifest
from .rule_pages import RulePages
from .stat_tables import StatTables
from .templating import Layout, Page, environment


class Site:
    """`extra_links` are (address, title) pairs for pages that MkDocs itself renders."""

    def __init__(self, kb: Compendium, offline: bool = True, extra_links: Iterable[tuple[str, str]] = ()) -> None:
        self._kb, self._offline = kb, offline
        self._env = environment(kb.editions)
        self._extra_links = list(extra_links)
        written = [(f"{page.id}.html", page.title) for page in kb.pages]
        self.layout = Layout(kb, self._env, offline, written + self._extra_links)

    def files(self, others: Iterable[tuple[str, bytes]] = ()) -> Iterator[tuple[str, bytes]]:
        """One at a time, so that a large site need not fit in memory. `others` were built elsewhere."""
        links, saved = LinkCheck(), OfflineList()
        for path, content in chain(self._content(), others):
            data = content if isinstance(content, bytes) else content.encode()
            links.add(path, data.decode() if path.endswith(".html") else "")
            saved.add(path, data)
            yield path, data
        if dead := links.dead_links():
            raise InputError("\n  ".join(["The site was not published, because these links lead nowhere:", *dead[:20]]))
        if self._offline:
            yield "service-worker.js", saved.service_worker().encode()

    def _content(self) -> Iterator[tuple[str, str | bytes]]:
        kb, env, text = self._kb, self._env, RuleText(self._kb, "../")
        diffs = [kb.diff(old.id, new.id) for old, new in combinations(kb.editions, 2)]
        # The pair of editions with most in common is the report that most readers want.
        diffs.sort(key=lambda diff: -sum(bool(change.old and change.new) for change in diff.changes))
        changes = [change for diff in diffs for change in diff.changes]
        tables = StatTables(kb, env, text)
        entries = chain(IndexPages(kb, env, text, tables), RulePages(kb, env, text, tables, changes))
        for page in chain(_top_pages(kb, env, diffs), entries, change_pages(kb, env, diffs)):
            yield page.path, self.layout.wrap(page)
        for rule in kb.rules:
            for old_id in rule.old_ids:
                yield f"{old_id}.html", env.get_template("redirect.jinja").render(rule=rule)
        yield from data_files(kb, text, diffs)
        yield from asset_files()
        yield "manifest.webmanifest", manifest(kb.title)


def _top_pages(kb: Compendium, env: Environment, diffs: list[Diff]) -> Iterator[Page]:
    project = kb.project
    home = env.get_template("home.jinja").render(kb=kb, project=project, diffs=diffs)
    yield Page(addresses.HOME, kb.title, home, "home", description=project.settings.about or "")
    yield Page(addresses.HANDOUT, "Handout", env.get_template("handout.jinja").render(kb=kb), "handout")
    groups = {code: [finding for finding in kb.findings if finding.code == code] for code in CODES}
    health = env.get_template("health.jinja").render(
        kb=kb, provenance=kb.provenance, groups=groups, codes=CODES, not_prose=(MARKUP, DATA)
    )
    yield Page(addresses.HEALTH, "Source health", health, "health")

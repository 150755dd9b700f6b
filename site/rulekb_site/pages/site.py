"""Every file of the site."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import chain

from rulekb.compendium import Compendium
from rulekb_ingest.model.picture import picture_path
from rulekb_site.writers import addresses
from rulekb_site.writers.html import RuleText
from rulekb_site.writers.labels import has_comparison
from rulekb_site.writers.pictures import site_images

from .amendment_pages import amendment_pages
from .batches import File, batched, finished
from .books import Books
from .change_pages import Comparisons, report_pages
from .data import ScriptData
from .history_pages import history_pages
from .index_pages import IndexPages
from .long_lists import list_files
from .reports.report import Reports
from .rule_pages import Elsewhere, RulePages
from .stat_tables import StatTables
from .templating import Layout, Page, environment
from .top_pages import small_files, top_pages

_LARGE = 1000  # rules, from which pages are worth starting workers, and comparing the editions is a wait
_STILL_COMPARING = '<p class="rk-banner" role="status">Comparing the editions…</p>'


class Site:
    """`extra_links` are (address, title) pairs for pages that MkDocs itself renders.

    A preview is served to the maintainer alone. It shows what was left out of the sources, and has no service worker,
    which would go on showing the build before.
    """

    def __init__(
        self,
        kb: Compendium,
        is_preview: bool = False,
        extra_links: Iterable[tuple[str, str]] = (),
        with_404: bool = True,
    ) -> None:
        self._kb, self._is_preview, self._with_404 = kb, is_preview, with_404
        self._env = environment(kb.editions)
        self._text = RuleText(kb, "../")
        self._reports = Reports(kb)
        self._env.globals |= {"reports": self._reports, "kinds_of": cache(partial(_kinds_by_edition, kb))}
        tables, books = StatTables(kb, self._env, self._text), Books(kb)
        self._data = ScriptData(kb, self._env, self._text, tables)
        self._index_pages = IndexPages(kb, self._env, self._text, tables, books)
        self._rule_pages = RulePages(kb, self._env, self._text, tables, books)
        self.is_large = len(kb.rules) > _LARGE
        self._made: list[list[File]] = []
        written = [(f"{page.id}.html", page.title) for page in kb.pages]
        self.layout = Layout(kb, self._env, not is_preview, [*written, *extra_links])

    def files(self, others: Iterable[tuple[str, bytes]] = ()) -> Iterator[tuple[str, bytes]]:
        """`others` were built elsewhere."""
        share = self.is_large and not self._is_preview and not self._made
        if share:
            self._work_out_what_batches_share()
        return finished([*(self._made or self._batches()), others], share, with_packs=not self._is_preview)

    def paths(self) -> list[str]:
        """For a host that must know them beforehand. The files are then kept until they are written."""
        self._made = self._made or list(map(list, self._batches()))
        return [path for batch in self._made for path, _ in batch]

    def rule_page(self, path: str, is_draft: bool = False) -> bytes | None:
        """As `files` gives it, without making any other. A draft does not wait for the other editions, and says so."""
        rule = self._kb.by_id.get(path.removesuffix(".html")) if path.endswith(".html") else None
        if not rule:
            return None
        page = self._rule_pages.page(Elsewhere(self._kb, []) if is_draft else self._elsewhere, rule)
        return "".join(self.layout.wrap(replace(page, body=_STILL_COMPARING * is_draft + page.body))).encode()

    def compare(self) -> None:
        """Afterwards, a rule's page is as quickly made as its draft."""
        self._elsewhere  # noqa: B018

    @cached_property
    def _elsewhere(self) -> Elsewhere:
        return Elsewhere(self._kb, self._reports.diffs)

    @cached_property
    def _lists_of_rules(self) -> list[File]:
        return list(list_files(self._rule_pages.long_lists()))

    def _work_out_what_batches_share(self) -> None:
        """Once, and not in each worker. There, the files that a revision looks at would also go unnoticed."""
        with self._kb.pairing_meanwhile():
            self._data.of_each_edition, self._lists_of_rules, self._kb.findings  # noqa: B018
        for report in self._reports:
            report.armies  # noqa: B018

    def _batches(self) -> Iterator[Iterable[File]]:
        """Each is made when it is iterated. What every page needs comes first, and then the longest."""
        kb, env, reports = self._kb, self._env, self._reports
        comparisons = Comparisons(kb, env, self._text, reports.diffs)

        def framed(*pages: Iterable[Page]) -> Iterator[File]:
            return ((page.path, self.layout.wrap(page)) for page in chain(*pages))

        yield self.layout.assets.files()
        yield self._data.files(reports.diffs)
        yield self._lists_of_rules
        yield list_files(chain(self._index_pages.long_lists(), *(report.long_lists(env) for report in reports)))
        yield list_files(comparisons.long_lists())
        yield ((picture_path(image), image.webp) for image in site_images(kb).values())
        yield chain(small_files(kb, env, self._with_404), framed(top_pages(kb, env, reports.diffs, self._is_preview)))
        yield framed(self._index_pages, amendment_pages(kb, env, self._text), report_pages(kb, env, reports))
        yield framed(history_pages(kb, env, reports), self._rule_pages.written())
        for rules in batched(kb.rules, lambda rule: rule.url):
            yield framed(map(partial(self._rule_pages.page, self._elsewhere), rules))
        for diff in reports.diffs:
            for changes in batched(filter(has_comparison, diff.changes), addresses.comparison):
                yield framed(map(partial(comparisons.page, diff), changes))


def _kinds_by_edition(kb: Compendium) -> dict[tuple[str, str, str], str]:
    """For an edition, a kind and another edition: the kind that most of those entries have there."""
    pairs = Counter(
        (rule.edition, rule.kind, other.edition, other.kind) for rule in kb.rules for other, _ in kb.counterparts(rule)
    )
    found = {key[:3]: key[3] for key, _ in reversed(pairs.most_common())}
    kinds = {(edition, rule.kind) for edition, rules in kb.by_edition.items() for rule in rules}
    return found | {(own.id, kind, edition): kind for own in kb.editions for edition, kind in kinds}

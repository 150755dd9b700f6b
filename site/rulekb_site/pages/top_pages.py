"""What a site has once: its home page, the handout, the health page, the page for no address, and redirects."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from jinja2 import Environment

from rulekb.compendium import Compendium
from rulekb.model.codes import CODES
from rulekb.model.diff import Diff
from rulekb_ingest.model.document import CONTENT, NOT_PROSE, Dropped
from rulekb_ingest.model.reading import Reading
from rulekb_site.writers import addresses

from .assets import ASSETS, stylesheet
from .batches import File
from .history_pages import feeds
from .offline import manifest
from .templating import Page


def small_files(kb: Compendium, env: Environment, with_404: bool) -> Iterator[File]:
    yield "manifest.webmanifest", manifest(kb.title)
    if with_404:
        yield addresses.NOT_FOUND, _not_found_page(kb, env)
    for rule in kb.rules:
        for old_id in rule.old_ids:
            yield f"{old_id}.html", env.get_template("redirect.jinja").render(rule=rule)
    yield from feeds(kb, env)


def _not_found_page(kb: Compendium, env: Environment) -> str:
    """A host shows it at any address, so it links to nothing until its script has found the site's top."""
    top = urlsplit(kb.project.settings.url).path.rstrip("/") + "/" if kb.project.settings.url else ""
    code = (ASSETS / "site/not-found.js").read_text("utf-8")
    return env.get_template("not_found.jinja").render(
        title=kb.title, top=top, css=stylesheet(["not-found"]), script=code
    )


def _prose_left_out(reading: Reading) -> list[Dropped]:
    return [piece for piece in reading.dropped if piece.reason not in (*NOT_PROSE, *CONTENT)]


def top_pages(kb: Compendium, env: Environment, diffs: list[Diff], is_preview: bool) -> Iterator[Page]:
    project = kb.project
    home = env.get_template("home.jinja").render(kb=kb, project=project, diffs=diffs)
    yield Page(addresses.HOME, kb.title, home, "home", description=project.settings.about or "")
    yield Page(addresses.HANDOUT, "Handout", env.get_template("handout.jinja").render(kb=kb), "handout")
    groups = {code: [finding for finding in kb.findings if finding.code == code] for code in CODES}
    health = env.get_template("health.jinja").render(
        kb=kb,
        provenance=kb.provenance,
        groups=groups,
        codes=CODES,
        prose_left_out=_prose_left_out,
        is_preview=is_preview,
    )
    yield Page(addresses.HEALTH, "Source health", health, "health")

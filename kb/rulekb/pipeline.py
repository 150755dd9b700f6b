"""From a project to a knowledge base: the stages, in order."""

from collections.abc import Callable
from pathlib import Path

from rulekb_ingest import Reading, read
from rulekb_ingest.files import open_source

from .catalogues import Catalogues
from .corrections.entries import Corrected, correct_entries
from .corrections.keeping import keep_dropped
from .corrections.lineage import stated_lineage
from .corrections.links import correct_links
from .corrections.schema import Correction, read_corrections
from .draft import Draft
from .knowledge import KnowledgeBase, Provenance
from .lineage import find_lineage
from .linking.references import Linker
from .merge import merge_repeats
from .model import Rule
from .naming import infer_names
from .project import DEFAULT_CITES, Project, open_project
from .rules import publish
from .sources import read_sources
from .twins import name_by_near_twins
from .written_pages import read_pages


def load(project: str | Path = ".", *, sources: str | Path | None = None) -> KnowledgeBase:
    """Read a project: a folder with a rulekb.toml, or the name of a bundled game.

    `sources` is where its source paths start. Raises `InputError` for anything unusable.
    """
    return assemble(open_project(project, sources))


def read_file(path: Path, level: int | None = None) -> tuple[Reading, tuple[Rule, ...]]:
    """One file by itself, with no project and no corrections."""
    reading = read(open_source(path, str(path)), level=level)
    return reading, tuple(publish("file", _settle([reading], DEFAULT_CITES, []).drafts, Catalogues([reading])))


def assemble(project: Project, progress: Callable[[str], None] = lambda step: None) -> KnowledgeBase:
    corrections = read_corrections(project)
    readings = read_sources(project, progress)
    pages = read_pages(project)

    progress("naming and merging")
    settled, stale = {}, []
    for edition, found in readings.items():
        own = [correction for correction in corrections if correction.edition == edition]
        readings[edition], not_kept = keep_dropped(found, own)
        settled[edition] = _settle(readings[edition], project.cites, own)
        stale += not_kept + settled[edition].stale
    rules = {
        edition: publish(edition, result.drafts, Catalogues(readings[edition])) for edition, result in settled.items()
    }

    progress("linking")
    linker = Linker(rules, project.cites)
    owners = [(r.id, r.edition, (r._entry, *r._conflicts)) for members in rules.values() for r in members]
    owners += [(page.id, page.edition, (page.entry,)) for page in pages]
    references = [reference for owner in owners for reference in linker.references(*owner)]
    references, stale_links = correct_links(references, rules, corrections, linker)

    progress("pairing editions")
    stated, unrelated, stale_lineage = stated_lineage(rules, corrections)
    lineage = find_lineage(rules, references, stated, unrelated)

    dropped = [piece for result in settled.values() for piece in result.dropped]
    stale += stale_links + stale_lineage
    return KnowledgeBase(Provenance(project, readings, corrections, dropped, stale), rules, references, lineage, pages)


def _settle(readings: list[Reading], cites: tuple[str, ...], corrections: list[Correction]) -> Corrected:
    """One edition's entries: merged, named, corrected, and merged again where a correction made two alike."""
    drafts = merge_repeats([Draft.of(entry) for reading in readings for entry in reading.entries])
    name_by_near_twins(drafts)
    infer_names(drafts, cites)
    result = correct_entries(drafts, corrections)
    if any(correction.kind in ("name", "split", "wording", "table") for correction in corrections):
        result.drafts = merge_repeats(result.drafts)
    return result

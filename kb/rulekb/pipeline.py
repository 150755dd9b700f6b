"""From a project to all that is known of it: the stages, in order."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from rulekb_ingest.evidence.vocabulary import DEFAULT_VOCABULARY
from rulekb_ingest.model.options import Options
from rulekb_ingest.model.progress import Progress, silent
from rulekb_ingest.model.reading import Reading
from rulekb_ingest.outline.vault import survey
from rulekb_ingest.pipeline import read_path

from .amending.in_force import in_force
from .cache import Job, key_of
from .checks.provenance import Provenance
from .compendium import Compendium
from .corrections.file import read_corrections
from .graph.rules import RuleGraph
from .lineage.layers import with_layers
from .lineage.pairing import find_counterparts
from .lineage.stated import Stated, stated_lineage
from .linking.references import link_rules
from .model.lineage import Counterparts
from .model.reference import Reference
from .model.rule import Rule
from .project.opening import Project
from .project.past import at_commit
from .project.sources import EditionSources, read_sources
from .project.written_pages import read_pages
from .settling.edition import Settled, evaluate_lists, settle


def assemble(project: Project, progress: Progress = silent, for_comparing: bool = False) -> Compendium:
    """With `for_comparing`, the result serves for diffs and histories only, and is quicker to make."""
    corrections = read_corrections(project)
    readings = read_sources(project, progress)
    pages = read_pages(project)

    progress("naming and merging")
    lists = evaluate_lists(readings, project)
    bases = {edition.id: edition.base for edition in project.editions}

    @cache
    def played(edition: str) -> Settled:
        base = bases[edition]
        return in_force(
            edition, readings[edition], played(base) if base else None, corrections, project, lists.get(edition)
        )

    settled = {edition: played(edition) for edition in readings}

    progress("linking")
    references, stale_links = link_rules(settled, project, pages, corrections, for_comparing)

    graph = RuleGraph(project, {edition: result.rules for edition, result in settled.items()}, [])
    originals = {edition: list(map(graph.original, rules)) for edition, rules in graph.by_edition.items()}
    stated = stated_lineage(originals, corrections)
    files = {edition: sources.keys for edition, sources in readings.items()}
    counterparts = partial(_counterparts, project, originals, references, stated, (corrections, files), progress)
    provenance = Provenance(settled, pages, corrections, stale_links + stated.stale, stated.unrelated)
    return Compendium(project, provenance, references, counterparts, progress)


def _counterparts(
    project: Project,
    originals: dict[str, list[Rule]],
    references: list[Reference],
    stated: Stated,
    made_of: object,
    progress: Progress,
) -> Counterparts:
    progress("pairing editions")
    own = {edition: [rule for rule in rules if rule.edition == edition] for edition, rules in originals.items()}
    trunk = {edition: rules for edition, rules in own.items() if not project.bases_of(edition)}
    cited = [(one.source, one.target, one.name, one.broken, one.section) for one in references]
    key = key_of("counterparts", project.settings, made_of, cited)
    found = project.cache.recall(Job(key, lambda: find_counterparts(trunk, references, stated, project.vocabulary)))
    return with_layers(found, own, stated, project)


def assemble_at(project: Project, ref: str, progress: Progress) -> Compendium:
    """The project at a commit of its own repository. Its files are gone afterwards, so it has no revisions."""
    with at_commit(project, ref) as then:
        editions = tuple(replace(table, revision=()) for table in then.settings.edition)
        return assemble(replace(then, settings=replace(then.settings, edition=editions)), progress)


def read_files(paths: list[Path], options: Options, progress: Progress = silent) -> tuple[list[Reading], list[Rule]]:
    """Some files by themselves, with no project and no corrections. One note is known by those beside it."""
    vault = survey(paths if len(paths) > 1 or not paths[0].is_file() else sorted(paths[0].parent.iterdir()))
    readings = [read_path(path, str(path), replace(options, vault=vault), progress=progress) for path in paths]
    return readings, settle("file", EditionSources(readings), [], DEFAULT_VOCABULARY).rules

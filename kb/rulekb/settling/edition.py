"""One edition's entries become its rules: the steps, in order."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field

from rulekb.army_lists.joining import ArmyLists, Evaluated
from rulekb.cache import Job, Same, key_of
from rulekb.corrections.kinds import Correction, EntryCorrection, InEdition, KeepCorrection, of_edition, of_kind
from rulekb.model.amendment import Amendment
from rulekb.model.finding import Finding
from rulekb.model.rule import Rule
from rulekb.project.opening import Project
from rulekb.project.sources import WORTH_SHARING, EditionSources
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.entry import UNIT, Entry
from rulekb_ingest.model.reading import Reading
from rulekb_ingest.model.text import Text

from .chapter_files import qualify_by_chapter
from .correcting import Corrected, correct_entries
from .draft import Draft
from .ids import rules_with_ids
from .kept import keep_dropped
from .merging import merge_repeats
from .naming import infer_names
from .supplements import split_by_gaps
from .twins import name_by_near_twins


@dataclass(frozen=True)
class Settled:
    rules: list[Rule]
    readings: list[Reading]  # with the text that corrections brought back
    army_lists: ArmyLists
    dropped: list[tuple[Entry, str]]  # what corrections left out, and why
    stale: list[Finding]
    repeats: list[Entry]  # that are in no rule as they stand: excerpts, and what a supplement says again
    introductions: list[Entry]
    amendments: list[Amendment] = field(default_factory=list)
    amending: list[Reading] = field(default_factory=list)  # the documents that those are from

    def furniture(self) -> Iterator[tuple[str, Text]]:
        """All that a reader of the sources sees and that is neither a rule nor an introduction, with the reason."""
        for reading in self.readings:
            yield from reading.furniture()
            chapters = (group for entry in reading.entries if not reading.catalogue for group in entry.groups)
            yield from (("chapter heading", heading) for heading in dict.fromkeys(chapters))
        for reading in self.amending:
            yield from reading.furniture()
        for entry in self.repeats:
            yield from (("repeat of a rule", text) for text in entry.all_passages() if text not in entry.groups)


def evaluate_lists(sources: Mapping[str, EditionSources], project: Project) -> dict[str, Evaluated]:
    """For each edition that has army-list data and no base, side by side. An edit to a rule's words changes none."""

    def job(readings: list[Reading]) -> Job[Evaluated]:
        logic = [(own.source.name, own.catalogue.digest) for own in readings if own.catalogue]
        key = key_of("army lists", logic, project.settings.vocabulary, project.settings.cites)
        return Job(key, lambda: ArmyLists(readings, project.vocabulary).evaluated())

    readings = {id_: own.main + own.supplements for id_, own in sources.items() if not project.bases_of(id_)}
    jobs = {id_: job(own) for id_, own in readings.items() if any(reading.catalogue for reading in own)}
    share = sum(len(own.source.text) for id_ in jobs for own in readings[id_]) > WORTH_SHARING
    return dict(zip(jobs, project.cache.recall_all(list(jobs.values()), share), strict=True))


def settle_edition(
    edition: str,
    sources: EditionSources,
    corrections: list[Correction],
    project: Project,
    base: Settled | None,
    evaluated: Evaluated | None,
) -> Settled:
    """As `settle`, unless the cache holds the result."""

    def key() -> Hashable:
        main, supplements = tuple(map(Same, sources.main)), tuple(map(Same, sources.supplements))
        return "settled", edition, main, supplements, Same(beneath or evaluated), repr(of_edition(edition, corrections))

    has_data = any(reading.catalogue for reading in sources.main)
    beneath = base.army_lists if base and has_data else None
    return project.cache.hold(
        key, lambda: settle(edition, sources, corrections, project.vocabulary, beneath, evaluated)
    )


def settle(
    edition: str,
    sources: EditionSources,
    corrections: list[Correction],
    vocabulary: Vocabulary,
    beneath: ArmyLists | None = None,
    evaluated: Evaluated | None = None,
) -> Settled:
    """`beneath` is the army-list data of its base, which its own links may lead into."""
    own = of_edition(edition, corrections)
    borrowed = [correction for correction in own if correction.is_borrowed]
    ids = {reading.catalogue.id for reading in sources.main if reading.catalogue}
    of_its_base = beneath.readings if beneath else ()
    inherited = [one for one in of_its_base if one.catalogue and one.catalogue.id not in ids]
    army_lists = ArmyLists([*sources.main, *sources.supplements, *inherited], vocabulary, beneath, evaluated)
    # Borrowed corrections quote another project's texts, and might fit the wrong one of these thousands.
    for_main = [c for c in own if not c.is_borrowed] if army_lists.index.catalogues else own
    readings, main = _corrected_drafts(sources.main, army_lists, for_main, vocabulary)
    supplements, extra = _corrected_drafts(sources.supplements, army_lists, borrowed, vocabulary)
    lacking, covered = split_by_gaps(extra.drafts, main.drafts)
    rules = rules_with_ids(edition, main.drafts + lacking, army_lists)
    dropped = main.dropped + extra.dropped + [(draft.entry, "another source has this rule") for draft in covered]
    repeats = [entry for draft in main.drafts + lacking for entry in draft.repeats] + [own.entry for own in covered]
    return Settled(
        rules,
        readings + supplements,
        army_lists,
        dropped,
        main.stale,
        repeats,
        main.introductions + extra.introductions,
    )


def _corrected_drafts(
    readings: list[Reading], army_lists: ArmyLists, corrections: list[InEdition], vocabulary: Vocabulary
) -> tuple[list[Reading], Corrected]:
    readings, not_kept = keep_dropped(readings, of_kind(KeepCorrection, corrections), vocabulary)
    drafts = [draft for reading in readings for draft in _drafts_of(reading, army_lists)]
    qualify_by_chapter(drafts)
    drafts = merge_repeats(drafts)
    name_by_near_twins(drafts)
    infer_names(drafts, vocabulary)
    edits = of_kind(EntryCorrection, corrections)
    corrected = correct_entries(drafts, [own for reading in readings for own in reading.introductions], edits)
    if any(correction.may_make_repeats for correction in edits):
        corrected.drafts = merge_repeats(corrected.drafts)
    corrected.stale[:0] = not_kept
    return readings, corrected


def _drafts_of(reading: Reading, army_lists: ArmyLists) -> Iterator[Draft]:
    for entry in (*reading.entries, *army_lists.own_entries.get(reading.source.name, ())):
        draft = Draft.of(entry)
        if home := army_lists.homes.get(entry.place):
            draft.homes = [home]
            is_datasheet = entry.link_id in army_lists.datasheets
            draft.kind = UNIT if is_datasheet else army_lists.index.kind_of(entry)
        yield draft

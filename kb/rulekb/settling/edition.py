"""One edition's entries become its rules: the steps, in order."""

from dataclasses import dataclass

from rulekb.corrections.kinds import Correction, EntryCorrection, InEdition, KeepCorrection, of_kind
from rulekb.model.finding import Finding
from rulekb.model.rule import Rule
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.entry import Entry
from rulekb_ingest.model.reading import Reading

from .catalogues import Catalogues
from .correcting import correct_entries
from .draft import Draft
from .ids import rules_with_ids
from .kept import keep_dropped
from .merging import merge_repeats
from .naming import infer_names
from .twins import name_by_near_twins


@dataclass(frozen=True)
class Settled:
    rules: list[Rule]
    readings: list[Reading]  # with the text that corrections brought back
    catalogues: Catalogues
    dropped: list[tuple[Entry, str]]  # what corrections left out, and why
    stale: list[Finding]


def settle(edition: str, readings: list[Reading], corrections: list[Correction], vocabulary: Vocabulary) -> Settled:
    own = [correction for correction in of_kind(InEdition, corrections) if correction.edition == edition]
    readings, not_kept = keep_dropped(readings, of_kind(KeepCorrection, own), vocabulary)
    drafts = merge_repeats([Draft.of(entry) for reading in readings for entry in reading.entries])
    name_by_near_twins(drafts)
    infer_names(drafts, vocabulary)
    edits = of_kind(EntryCorrection, own)
    corrected = correct_entries(drafts, edits)
    if any(correction.may_make_repeats for correction in edits):
        corrected.drafts = merge_repeats(corrected.drafts)
    catalogues = Catalogues(readings)
    rules = rules_with_ids(edition, corrected.drafts, catalogues)
    return Settled(rules, readings, catalogues, corrected.dropped, not_kept + corrected.stale)

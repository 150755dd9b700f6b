"""What a report opens with: the rules to relearn, and how points moved."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from textwrap import shorten
from typing import NamedTuple

from rulekb.compendium import Compendium
from rulekb.diffing.typos import mends_a_typo
from rulekb.diffing.values.fields import FieldNames
from rulekb.model.datasheet import POINTS
from rulekb.model.diff import Change, Diff
from rulekb_ingest.model.modifiers import number_in
from rulekb_site.writers.changes import gist
from rulekb_site.writers.labels import blurb, is_worth_a_paragraph, nearest_line, points_of

_MOST_CITED = 12
_CHANGES_A_LESSON = 15  # a short report is soon read whole
_HAS_WORDS = re.compile(r"\w")
_LONGEST_LINE = 200
_MOST_TO_RELEARN = 40
_MOST_LINES, _FEWEST_LINES = 0.8, 10
_BOUNDS = (-0.25, -0.1, -1e-9, 1e-9, 0.1, 0.25)
_BANDS = ("Over 25% cheaper", "10–25% cheaper", "Under 10% cheaper", "The same")
_BANDS_UP = ("Under 10% dearer", "10–25% dearer", "25% dearer or more")


class Lesson(NamedTuple):
    change: Change
    cited: int  # by how many entries

    @property
    def line(self) -> str:
        return _line(self.change)


class FieldChange(NamedTuple):
    kind: str
    gained: list[str]
    lost: list[str]
    renamed: list[str]


def to_relearn(kb: Compendium, diff: Diff) -> list[Lesson]:
    """What corrections put first, the false friends, and then the most cited rules that went or changed."""

    def cited(change: Change) -> int:
        today = (kb.by_id[rule.id] for rule in change.sides if rule.id in kb.by_id)
        return max((len(kb.citing(rule)) for rule in today), default=0)

    def is_chosen(change: Change) -> bool:
        return change.is_first or bool(change.lineage and change.lineage.false_friend and not change.is_folded)

    def may_be_news(change: Change) -> bool:
        is_text = change.old and not change.rule.has_stats and not change.rule.listing.datasheet
        is_news = not change.new or (change.changes_play and is_worth_a_paragraph(change) and not mends_a_typo(change))
        return bool(is_text and is_news and not change.is_folded)

    chosen = [Lesson(change, cited(change)) for change in diff.changes if is_chosen(change)]
    chosen.sort(key=lambda lesson: (not lesson.change.is_first, -lesson.cited))
    others = [Lesson(change, cited(change)) for change in diff.changes if may_be_news(change) and not is_chosen(change)]
    others = sorted((lesson for lesson in others if lesson.cited), key=lambda lesson: -lesson.cited)
    return [*chosen[:_MOST_TO_RELEARN], *others[: min(_MOST_CITED, len(diff.changes) // _CHANGES_A_LESSON)]]


def _line(change: Change) -> str:
    """Its note; failing that its changed figures, or what the rule now says."""
    if note := change.note or (change.lineage and change.lineage.note):
        return note
    if not change.new:
        return nearest_line(change)
    if any(value.old and value.new for value in change.headline):
        return gist(change)
    changed = (
        "".join(phrase.new for phrase in row.phrases) for row in change.rows if row.stands_out and not row.is_heading
    )
    return (
        f"Now: {shorten(next(filter(_HAS_WORDS.search, changed), blurb(change.rule)), _LONGEST_LINE, placeholder='…')}"
    )


def field_changes(kb: Compendium, diff: Diff) -> list[FieldChange]:
    """The characteristics that a whole kind of stat line gained, lost or renamed."""
    names = FieldNames(same=kb.project.settings.same_fields)
    found: dict[str, list[set[tuple[str, str]]]] = defaultdict(list)
    for old, new in ((change.old, change.new) for change in diff.changes if change.old and change.new):
        if (
            old.has_stats
            and new.has_stats
            and not any(own.listing.datasheet or own.listing.modes for own in (old, new))
        ):
            found[new.kind].append({(a.name if a else "", b.name if b else "") for a, b, _ in names.pairs(old, new)})
    changes = []
    for kind, lines in sorted(found.items(), key=lambda pair: -len(pair[1])):
        counts = Counter(pair for line in lines for pair in sorted(line) if pair[0].casefold() != pair[1].casefold())
        most = [pair for pair, count in counts.items() if count >= _MOST_LINES * len(lines)]
        if most and len(lines) >= _FEWEST_LINES:
            renamed = [f"{old} → {new}" for old, new in most if old and new]
            changes.append(
                FieldChange(kind, [new for old, new in most if not old], [old for old, new in most if not new], renamed)
            )
    return changes


def price_moves(diff: Diff) -> dict[str, int]:
    """How many units' own points moved by how much. Empty if none did."""
    bands = (*_BANDS, *_BANDS_UP)
    counts: Counter[str] = Counter()
    for change in diff.changes:
        if change.old and change.new and change.old.listing.datasheet and change.new.listing.datasheet:
            old, new = (number_in(points_of(rule)) for rule in change.sides)
            if old and new:
                counts[bands[bisect_right(_BOUNDS, (new - old) / old)]] += 1
    has_moves = any(value.field == POINTS for change in diff.changes for value in change.values)
    return {band: counts[band] for band in bands} if counts and has_moves else {}

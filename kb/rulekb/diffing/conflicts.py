"""A change may be in any of a rule's conflicting texts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from rulekb.model.diff import STANDS, Change
from rulekb_ingest.model.entry import Entry

from .compare import compare_texts
from .describing import Context


def with_conflicts(change: Change, context: Context) -> Change:
    assert change.old and change.new
    lost, gained = (
        _without(change.old.conflicts, change.new.conflicts),
        _without(change.new.conflicts, change.old.conflicts),
    )
    nothing = Entry(change.old.entry.place, None, ())
    for old, new in zip_longest(lost, gained, fillvalue=nothing):
        text = compare_texts(old, new, context)
        if change.status in STANDS:
            change = replace(change, status="edited" if text.rows else "cosmetic")
        change = replace(change, values=change.values + text.values, conflict_rows=change.conflict_rows + text.rows)
    return change


def _without(entries: Sequence[Entry], others: Sequence[Entry]) -> list[Entry]:
    known = {other.whole_text() for other in others}
    return [entry for entry in entries if entry.whole_text() not in known]

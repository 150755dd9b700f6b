"""The words that every page and report uses for statuses and lineage."""

from collections import Counter
from typing import get_args

from rulekb.model.diff import Change, Diff, Indirect, Status
from rulekb.model.lineage import Lineage

STATUSES: tuple[Status, ...] = get_args(Status)
CONFLICTING_TEXT = "In a conflicting text"
FALSE_FRIEND = "Same name, different rule"
_BASES = {
    "name": "same name",
    "alias": "shared alias",
    "formerly": "renamed, by its “formerly” clause",
    "text": "renamed: the same text",
    "chain": "through an edition in between",
    "curated": "stated in the corrections",
}


def status_label(status: Status, diff: Diff) -> str:
    """Partial sources cannot show that a rule was removed or added."""
    if status in ("only-old", "only-new"):
        return f"not in these sources for {(diff.new if status == 'only-old' else diff.old).badge}"
    return status


def status_counts(diff: Diff) -> list[tuple[Status, int]]:
    counts = Counter(change.status for change in diff.changes)
    return [(status, counts[status]) for status in STATUSES if counts[status]]


def count_line(diff: Diff) -> str:
    return ", ".join(f"{count} {status_label(status, diff)}" for status, count in status_counts(diff)) or "no changes"


def by_status(diff: Diff) -> list[tuple[Status, list[Change]]]:
    return [(status, [c for c in diff.changes if c.status == status]) for status, _ in status_counts(diff)]


def is_worth_a_paragraph(change: Change) -> bool:
    return bool(change.old and change.new) and bool(
        change.rows
        or change.conflict_rows
        or conflict_note(change)
        or change.renamed
        or change.indirect
        or (change.lineage and change.lineage.note)
    )


def conflict_note(change: Change) -> str | None:
    if change.old and change.new and change.old.edition == change.new.edition:
        return "The sources give conflicting texts. All are compared." if change.new.conflicts else None
    editions = [rule.edition for rule in (change.old, change.new) if rule and rule.conflicts]
    return (
        f"The sources of {' and '.join(editions)} give conflicting texts. The first is compared." if editions else None
    )


def basis_label(link: Lineage) -> str:
    return _BASES[link.basis] + (", debatable" if link.debatable else "")


def relation_label(link: Lineage) -> str:
    return FALSE_FRIEND.lower() if link.false_friend else basis_label(link)


def change_title(change: Change) -> str:
    if change.old and change.new and change.old.title != change.new.title and (change.renamed or not change.old.name):
        return f"{change.old.title} → {change.new.title}"
    return change.rule.title


def indirect_outcome(chain: Indirect, diff: Diff) -> str:
    return f"is {status_label(chain.status, diff)}" if chain.status == "only-old" else f"was {chain.status}"


def indirect_line(chain: Indirect, diff: Diff) -> str:
    return f"{' → '.join(rule.title for rule in chain.path)}, which {indirect_outcome(chain, diff)}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else noun[:-1] + 'ies' if noun.endswith('ry') else noun + 's'}"


def diff_title(diff: Diff) -> str:
    return f"Changes within {diff.new.title}" if diff.old is diff.new else f"{diff.old.title} → {diff.new.title}"


def side_names(diff: Diff) -> tuple[str, str]:
    return ("Before", "Now") if diff.old is diff.new else (diff.old.title, diff.new.title)

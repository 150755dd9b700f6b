"""Sets aside the findings that an earlier state of the project had too."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from rulekb.model.finding import Finding


def excused(
    findings: Iterable[Finding], earlier: Iterable[Finding], now_at: Mapping[str, str], reason: str
) -> Iterator[Finding]:
    """`now_at` gives each earlier rule's id today. Lines do not count, since they move with every edit."""
    had = Counter((own.code, now_at.get(own.rule or "", own.rule), own.subject) for own in earlier if not own.accepted)
    for finding in findings:
        key = (finding.code, finding.rule, finding.subject)
        if had[key] and not finding.accepted:
            had[key] -= 1
            yield replace(finding, accepted=True, reason=reason)
        else:
            yield finding

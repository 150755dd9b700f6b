"""Findings as GitHub takes them: annotations, a job summary, and SARIF for code scanning."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import Any, get_args
from urllib.parse import quote

from rulekb.language.names import digest
from rulekb.model.codes import CODES, Code
from rulekb.model.finding import Finding, Severity
from rulekb.project.opening import Project
from rulekb_site.writers.labels import plural
from rulekb_site.writers.markdown import escaped
from rulekb_site.writers.terminal import visible

from .findings import full_message, path_from_here, severity_counts

# Of each severity, GitHub shows this many annotations a step.
_SHOWN = 10
# It refuses a step's summary of more than 1 MiB.
_SUMMARY_BYTES = 900_000


def annotations(findings: Sequence[Finding], project: Project) -> Iterator[str]:
    def data(text: str) -> str:
        return visible(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))

    standing = [finding for finding in findings if not finding.accepted]
    counts = Counter(finding.severity for finding in standing)
    unshown = [plural(count - _SHOWN, f"more {severity}") for severity, count in counts.items() if count > _SHOWN]
    if unshown:
        yield f"::notice title=rulekb::GitHub shows {_SHOWN} of each. The job summary lists {' and '.join(unshown)}."
    for finding in standing:
        file = data(path_from_here(finding, project)).replace(":", "%3A").replace(",", "%2C")
        level = "notice" if finding.severity == "note" else finding.severity
        place = f"file={file},line={finding.place.line},col={finding.place.column}"
        yield f"::{level} {place},title={finding.code}::{data(full_message(finding))}"


def job_summary(findings: Sequence[Finding], project: Project) -> str:
    """Errors first."""
    standing = [finding for finding in findings if not finding.accepted]
    standing.sort(key=lambda finding: get_args(Severity).index(finding.severity))
    lines = [f"\n### rulekb check\n\n{severity_counts(findings)}\n"]
    size = 0
    for count, finding in enumerate(standing):
        place = escaped(f"{path_from_here(finding, project)}:{finding.place.line}")
        words = escaped(" ".join(visible(full_message(finding)).split()))
        lines.append(f"- **{finding.severity}** `{finding.code}` {place}: {words}")
        size += len(lines[-1].encode(errors="replace"))
        if size > _SUMMARY_BYTES:
            lines.append(f"\nThe step's log has the other {len(standing) - count - 1:,}.")
            break
    return "\n".join(lines) + "\n"


def sarif(findings: Sequence[Finding], project: Project) -> dict[str, Any]:
    """Without the accepted ones: GitHub opens an alert even for a result that is marked as suppressed."""
    run = {
        "tool": {"driver": {"name": "rulekb", "rules": list(starmap(_sarif_rule, CODES.items()))}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding, project) for finding in findings if not finding.accepted],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _sarif_rule(id_: str, code: Code) -> dict[str, Any]:
    return {
        "id": id_,
        "shortDescription": {"text": code.meaning},
        "fullDescription": {"text": f"{code.meaning} {code.remedy}"},
        "help": {"text": code.remedy},
        "defaultConfiguration": {"level": code.severity},
    }


def _sarif_result(finding: Finding, project: Project) -> dict[str, Any]:
    region = {"startLine": finding.place.line, "startColumn": finding.place.column}
    location = {"artifactLocation": {"uri": quote(path_from_here(finding, project))}, "region": region}
    # In a SARIF message, brackets make a link and braces a placeholder.
    text = full_message(finding).translate(str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}))
    return {
        "ruleId": finding.code,
        "level": finding.severity,
        "message": {"text": text},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"rulekb/v1": digest(f"{finding.code} {finding.rule} {finding.name}", 16)},
        "suppressions": [],
    }

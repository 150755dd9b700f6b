"""Findings as compiler-style text and as JSON."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rulekb.corrections.kinds import ABOUT_A_CORRECTION
from rulekb.language.names import fold
from rulekb.model.finding import Finding
from rulekb.project.opening import Project
from rulekb_site.writers.labels import plural
from rulekb_site.writers.terminal import Pen, visible

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def path_from_here(finding: Finding, project: Project) -> str:
    """Editors and CI resolve a path from where the command runs."""
    in_project = finding.code in ABOUT_A_CORRECTION or finding.page
    path = project.folder / finding.place.file if in_project else project.locate(finding.place.file)
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:  # another drive
        return path.as_posix()


def findings_text(findings: Sequence[Finding], project: Project, pen: Pen) -> Iterator[str]:
    """Notes first and errors last, beside the count. Findings about one target stand together."""
    groups: dict[tuple[str, str, str], list[Finding]] = {}
    for finding in findings:
        if not finding.accepted:
            target = fold(finding.name or "") if finding.code in ("broken-reference", "ambiguous-reference") else ""
            groups.setdefault((finding.severity, finding.code, target), []).append(finding)
    for key in sorted(groups, key=lambda key: (-list(_COLOURS).index(key[0]), key[1:])):
        group = groups[key]
        for finding, following in zip(group, [*group[1:], None], strict=True):
            label = pen(f"{finding.severity}[{finding.code}]", "bold", _COLOURS[finding.severity])
            place = f"{path_from_here(finding, project)}:{finding.place.line}:{finding.place.column}"
            yield f"{pen(place, 'bold')}: {label}: {pen(_with_page(finding))}"
            before, at, after = (visible(part.replace("\t", " ")) for part in finding.excerpt)
            if at:
                yield f"    | {before}{pen(at, 'bold')}{after}"
                yield f"    | {' ' * len(before)}{pen('^' * len(at), _COLOURS[finding.severity])}"
            if finding.hint and (following is None or following.hint != finding.hint):
                yield f"    = {pen(finding.hint, 'green')}"
        yield ""
    yield pen(severity_counts(findings), "bold")


def severity_counts(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings if not finding.accepted)
    accepted = sum(finding.accepted for finding in findings)
    line = (
        f"{plural(counts['error'], 'error')}, {plural(counts['warning'], 'warning')}, {plural(counts['note'], 'note')}"
    )
    return f"{line}; {accepted} accepted" if accepted else line


def findings_json(findings: Sequence[Finding]) -> dict[str, Any]:
    fields = ("code", "severity", "accepted", "message", "rule", "name", "suggestion", "hint", "reason")
    return {"findings": [{**{key: getattr(f, key) for key in fields}, **vars(f.place)} for f in findings]}


def full_message(finding: Finding) -> str:
    return f"{_with_page(finding)}: {finding.hint}" if finding.hint else _with_page(finding)


def _with_page(finding: Finding) -> str:
    return f"on page {finding.place.page}, {finding.message}" if finding.place.page else finding.message

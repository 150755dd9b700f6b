"""Adds acceptances to corrections.toml."""

from collections.abc import Sequence

from rulekb.model.finding import Finding
from rulekb.model.rule import Rule
from rulekb.project.opening import Project
from rulekb.project.toml import toml_string
from rulekb_ingest.evidence.vocabulary import Vocabulary

from .appending import append_tables, refuse_bundled
from .kinds import ABOUT_A_CORRECTION
from .selector_lines import SelectorWriter

_UNEXPLAINED = "Known when the check was first accepted."


def accept_findings(project: Project, findings: Sequence[Finding], rules: Sequence[Rule], reason: str | None) -> int:
    """Record what could fail a check. Notes never do, so they stay in sight. Returns how many tables were added."""
    refuse_bundled(project, "accept")
    open_findings = [
        f for f in findings if not f.accepted and f.severity != "note" and f.code not in ABOUT_A_CORRECTION
    ]
    tables = _acceptances(open_findings, rules, project.vocabulary, (reason or "").strip() or _UNEXPLAINED)
    if tables:
        append_tables(project.corrections_path, tables)
    return len(tables)


def _acceptances(findings: list[Finding], rules: Sequence[Rule], vocabulary: Vocabulary, reason: str) -> list[str]:
    tables, writer = [], SelectorWriter(rules, vocabulary)
    by_id = {rule.id: rule for rule in rules}
    for finding in findings:
        lines = ["[[accept]]", f"code = {toml_string(finding.code)}"]
        if rule := by_id.get(finding.rule or ""):
            lines += writer.lines(rule)
        if finding.subject:
            lines.append(f"about = {toml_string(finding.subject)}")
        tables.append("\n".join([*lines, f"reason = {toml_string(reason)}"]))
    return list(dict.fromkeys(tables))

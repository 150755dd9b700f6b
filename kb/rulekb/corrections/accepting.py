"""Adds acceptances to corrections.toml."""

from collections.abc import Sequence
from pathlib import Path

from rulekb.model.finding import Finding
from rulekb.model.rule import Rule
from rulekb.project.opening import Project
from rulekb.project.toml import parse_toml, toml_string
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.files.decoding import encoding_of
from rulekb_ingest.files.opening import read_text
from rulekb_ingest.files.writing import write_file
from rulekb_ingest.model.errors import InputError

from .kinds import NOT_ACCEPTABLE
from .selector_lines import SelectorWriter

_UNEXPLAINED = "Known when the check was first accepted."


def accept_findings(project: Project, findings: Sequence[Finding], rules: Sequence[Rule], reason: str | None) -> int:
    """Record what could fail a check. Notes never do, so they stay in sight. Returns how many tables were added."""
    if project.is_bundled:
        game = project.folder.name
        raise InputError(
            f"{game}: a bundled game cannot be changed. Copy it with `rulekb init --from {game}`, and accept there."
        )
    open_findings = [f for f in findings if not f.accepted and f.severity != "note" and f.code not in NOT_ACCEPTABLE]
    tables = _acceptances(open_findings, rules, project.vocabulary, (reason or "").strip() or _UNEXPLAINED)
    if tables:
        _append_tables(project.corrections_path, tables)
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


def _append_tables(path: Path, tables: list[str]) -> None:
    """Adds to the file's end, so that every byte a person wrote stays."""
    old = path.read_bytes() if path.exists() else b""
    text = read_text(path) if old else ""
    closing_line_ends = len(text) - len(text.rstrip("\n"))
    gap = "\n" * (2 - closing_line_ends) if text.strip() else ""
    addition = gap + "\n\n".join(tables) + "\n"
    parse_toml(text + addition, path)
    encoding = encoding_of(old)
    if "\r\n".encode(encoding) in old:
        addition = addition.replace("\n", "\r\n")
    # TOML has an escape for any character that the file's encoding lacks.
    addition = "".join(c if c.encode(encoding, "ignore") else f"\\U{ord(c):08x}" for c in addition)
    write_file(path, old + addition.encode(encoding))

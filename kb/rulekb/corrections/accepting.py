"""Marks the findings that a person has accepted, and writes new acceptances."""

import os
import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rulekb_ingest.errors import InputError
from rulekb_ingest.files import encoding_of, read_text

from ..model import Finding, Rule
from ..names import fold
from ..project import Project
from ..toml_table import TomlTable
from .schema import NOT_ACCEPTABLE, Correction
from .selecting import StaleError, rule_selector
from .writing import SelectorWriter, toml_string

_UNEXPLAINED = "Known when the check was first accepted."


def mark_accepted(
    findings: list[Finding], rules: dict[str, list[Rule]], corrections: list[Correction]
) -> list[Finding]:
    acceptances = [correction for correction in corrections if correction.kind == "accept"]
    selectors = {edition: rule_selector(members) for edition, members in rules.items()} if acceptances else {}
    positions: dict[tuple[str, str | None], list[int]] = defaultdict(list)
    for index, finding in enumerate(findings):
        positions[finding.code, finding.rule].append(index)
    marked = list(findings)
    for acceptance in acceptances:
        code, about = acceptance.text("code"), acceptance.text("about")
        cause, nearest = "it no longer occurs", None
        selects = acceptance.text("rule") or acceptance.text("quote")
        try:
            rule = selectors[acceptance.edition or ""].select(acceptance)[0].id if selects else None
            covered = [i for i in positions[code, rule] if not about or fold(about) == fold(subject(findings[i]))]
        except StaleError as error:
            covered, cause, nearest = [], str(error), error.nearest
        if (
            not covered
            and not selects
            and any(f.code == code and f.rule and fold(f.name or "") == fold(about) for f in findings)
        ):
            cause = 'it covers nothing until its "rule" says where'
        for index in covered:
            marked[index] = replace(findings[index], accepted=True, reason=acceptance.text("reason"))
        if not covered:
            message = f"this acceptance of {code} does nothing: {cause}"
            hint = f'the nearest is "{nearest}"' if nearest else "mend or delete it"
            marked.append(
                Finding("unused-acceptance", "warning", message, acceptance.place, None, about or None, nearest, hint)
            )
    return marked


def subject(finding: Finding) -> str:
    """What an acceptance's `about` must say. A written page is no rule, so its address is part of it."""
    return f"{finding._page}: {finding.name}" if finding._page else finding.name or ""


def accept_findings(project: Project, findings: Sequence[Finding], rules: Sequence[Rule], reason: str | None) -> int:
    """Record what could fail a check. Notes never do, so they stay in sight. Returns how many tables were added."""
    if project.is_bundled:
        game = project.folder.name
        raise InputError(
            f"{game}: a bundled game cannot be changed. Copy it with `rulekb init --from {game}`, and accept there."
        )
    open_findings = [f for f in findings if not f.accepted and f.severity != "note" and f.code not in NOT_ACCEPTABLE]
    tables = _acceptances(open_findings, {rule.id: rule for rule in rules}, (reason or "").strip() or _UNEXPLAINED)
    if tables:
        _append_tables(project.corrections_path, tables)
    return len(tables)


def _acceptances(findings: list[Finding], rules: dict[str, Rule], reason: str) -> list[str]:
    tables, writer = [], SelectorWriter(rules.values())
    for finding in findings:
        lines = ["[[accept]]", f"code = {toml_string(finding.code)}"]
        if rule := rules.get(finding.rule or ""):
            lines += writer.lines(rule)
        if subject(finding):
            lines.append(f"about = {toml_string(subject(finding))}")
        tables.append("\n".join([*lines, f"reason = {toml_string(reason)}"]))
    return list(dict.fromkeys(tables))


def _append_tables(path: Path, tables: list[str]) -> None:
    """Add to the file's end, so that every byte a person wrote stays. The file is replaced whole or not at all."""
    path = path.resolve()
    old = path.read_bytes() if path.exists() else b""
    text = read_text(path) if old else ""
    addition = ("\n" * (2 - len(text) + len(text.rstrip("\n"))) if text.strip() else "") + "\n\n".join(tables) + "\n"
    TomlTable.parse(text + addition, path)
    encoding = encoding_of(old)
    if "\r\n".encode(encoding) in old:
        addition = addition.replace("\n", "\r\n")
    # TOML has an escape for any character that the file's encoding lacks.
    addition = "".join(c if c.encode(encoding, "ignore") else f"\\U{ord(c):08x}" for c in addition)
    temporary = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with temporary.open("wb") as file:
            file.write(old + addition.encode(encoding))
            os.fsync(file.fileno())
        if old:
            shutil.copymode(path, temporary)
        temporary.replace(path)
    except OSError as error:
        raise InputError(f"{path}: it cannot be written ({error.strerror}).") from None
    finally:
        temporary.unlink(missing_ok=True)

"""Marks the findings that a person has accepted, and reports the acceptances that cover none."""

from collections import defaultdict
from dataclasses import replace

from rulekb.corrections.kinds import AcceptCorrection, Correction, of_kind
from rulekb.corrections.selecting import StaleError, rule_selector
from rulekb.language.names import fold
from rulekb.model.finding import Finding
from rulekb.model.rule import Rule


def mark_accepted(
    findings: list[Finding], rules: dict[str, list[Rule]], corrections: list[Correction]
) -> list[Finding]:
    acceptances = of_kind(AcceptCorrection, corrections)
    selectors = {edition: rule_selector(members) for edition, members in rules.items()} if acceptances else {}
    positions: dict[tuple[str, str | None], list[int]] = defaultdict(list)
    for index, finding in enumerate(findings):
        positions[finding.code, finding.rule].append(index)
    marked = list(findings)
    for acceptance in acceptances:
        try:
            selected = selectors[acceptance.edition or ""].select(acceptance) if acceptance.selector else []
        except StaleError as error:
            marked += _unused(acceptance, str(error), error.nearest)
            continue
        rule_ids: list[str | None] = [rule.id for rule in selected] or [None]
        found = (index for rule_id in rule_ids for index in positions[acceptance.code, rule_id])
        covered = [index for index in found if _is_about(acceptance, findings[index].subject)]
        for index in covered:
            marked[index] = replace(findings[index], accepted=True, reason=acceptance.reason)
        if not covered:
            marked += _unused(acceptance, _why_unused(acceptance, findings))
    return marked


def _is_about(acceptance: AcceptCorrection, subject: str) -> bool:
    return not acceptance.about or fold(acceptance.about) == fold(subject)


def _why_unused(acceptance: AcceptCorrection, findings: list[Finding]) -> str:
    in_rules = (finding for finding in findings if finding.code == acceptance.code and finding.rule)
    if not acceptance.selector and any(_is_about(acceptance, finding.subject) for finding in in_rules):
        return 'it covers nothing until its "rule" says where'
    return "it no longer occurs"


def _unused(acceptance: AcceptCorrection, cause: str, nearest: str | None = None) -> list[Finding]:
    if acceptance.is_borrowed:
        return []
    message = f"this acceptance of {acceptance.code} does nothing: {cause}"
    hint = f'the nearest is "{nearest}"' if nearest else "mend or delete it"
    return [Finding("unused-acceptance", "warning", message, acceptance.place, None, acceptance.about, nearest, hint)]

"""rulekb check"""

import os
from pathlib import Path

import click

from . import console
from .arguments import format_option, kept, load_earlier, load_project, opened_project, output_option, project_options


@click.command()
@project_options
@format_option("text", "json", "github", "sarif")
@click.option(
    "--accept", is_flag=True, help="Add today's errors and warnings to corrections.toml, so that only new ones fail."
)
@click.option("--reason", metavar="TEXT", help="With --accept: the reason to record.")
@click.option("--since", metavar="REF", help="Fail only for findings that this git ref did not have.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@output_option
@click.pass_context
def check(
    ctx: click.Context,
    project: str | None,
    sources: Path | None,
    format: str,
    accept: bool,
    reason: str | None,
    since: str | None,
    strict: bool,
    output: Path | None,
) -> None:
    """Find broken references and faults in the sources."""
    from rulekb_site.reports import findings as report
    from rulekb_site.reports import github
    from rulekb_site.writers.labels import plural

    if reason and not accept:
        raise click.UsageError("--reason goes with --accept.")
    if since and since.lower().endswith(".json"):
        raise click.UsageError(
            f"{since}: check --since takes a git ref, not an export. Without git, run `rulekb check --accept` once."
        )
    opened = opened_project(project, sources)
    if accept:
        from rulekb.corrections.accepting import accept_findings

        kb = load_project(project, sources)
        count = accept_findings(opened, kb.findings, kb.rules, reason)
        console.say(
            f"Added {plural(count, 'acceptance')} to {opened.corrections_path}." if count else "Nothing new to accept."
        )
    if since:
        kb = load_project(project, sources)
        findings = kb.findings_since(load_earlier(kb, since), since)
    else:
        findings = kept(opened, "findings", lambda kb: kb.findings)
    if format == "json":
        console.emit_json(report.findings_json(findings), output)
    elif format == "sarif":
        console.emit_json(github.sarif(findings, opened), output)
    elif format == "github":
        console.emit("\n".join(github.annotations(findings, opened)), output)
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            console.append(github.job_summary(findings, opened), Path(summary))
        console.say(report.severity_counts(findings))
    else:
        console.emit_lines(report.findings_text(findings, opened, console.pen(output)), output)
    failing = ("error", "warning") if strict else ("error",)
    ctx.exit(int(any(finding.severity in failing and not finding.accepted for finding in findings)))

"""The command line. Each command imports what it needs, so that --help starts at once."""

import gc
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from . import console
from .arguments import (
    PATH,
    are_files,
    format_option,
    load_files,
    load_project,
    output_option,
    project_options,
    rules_named,
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            from rulekb_ingest.errors import InputError

            if not isinstance(error, InputError):
                raise
            console.say(f"error: {error}")
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rulekb")
def main() -> None:
    """Turn messy tabletop rule texts into a cross-linked site, edition diffs and a reference check.

    \b
    Try the example game:  rulekb build -p example
    Start from your files: rulekb init FILE...
    """
    # Loading makes millions of objects and next to no cycles; frequent collections would take a third of the time.
    gc.set_threshold(200_000, 50, 100)


@main.command()
@project_options
@click.option("-o", "--output", type=PATH, default="_site", show_default=True, metavar="DIR", help="The site's folder.")
def build(project: str | None, sources: Path | None, output: Path) -> None:
    """Publish the site."""
    from .labels import plural
    from .output import write_folder
    from .pages.site import Site
    from .reports.findings import count_line

    def counted(files: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
        for count, file in enumerate(files):
            if count % 100 == 0:
                console.progress(f"writing file {count + 1:,}")
            yield file

    kb = load_project(project, sources)
    console.progress("comparing editions")
    write_folder(output, counted(Site(kb).files()))
    if any(not finding.accepted and finding.severity != "note" for finding in kb.check()):
        console.say(f"The sources have findings ({count_line(kb.check())}). `rulekb check` lists them.")
    built = f"Built {plural(len(kb.rules), 'rule')} in {plural(len(kb.editions), 'edition')}."
    console.emit_lines([console.pen()(f"{built} Open {output / 'index.html'}")])


@main.command()
@project_options
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True, metavar="N")
def serve(project: str | None, sources: Path | None, port: int) -> None:
    """Serve the site on this machine, and rebuild it on every change."""
    from rulekb.project import open_project

    from .serve import serve

    serve(lambda: open_project(project or ".", sources), port, console.say)


@main.command()
@click.argument("arguments", nargs=-1, metavar="OLD NEW [RULE]...")
@project_options
@click.option(
    "--since", type=PATH, metavar="EXPORT.json", help="Report the errata within each edition since this export."
)
@click.option("--complete", is_flag=True, help="For two files: each holds all its rules, so a missing one was removed.")
@format_option("text", "markdown", "html", "json")
@output_option
def diff(
    arguments: tuple[str, ...],
    project: str | None,
    sources: Path | None,
    since: Path | None,
    complete: bool,
    format: str,
    output: Path | None,
) -> None:
    """Show what changed between two editions, or two files."""
    from rulekb.names import fold

    from .reports.diff_data import diff_html, diff_json
    from .reports.diff_markdown import COMMENT_LIMIT, diff_markdown
    from .reports.diff_text import diff_text

    two_files = not since and project is None and len(arguments) > 1 and are_files(*arguments[:2])
    if complete and not two_files:
        raise click.UsageError("--complete is for two files. In a project, set complete = true in rulekb.toml.")
    if since:
        kb, names = load_project(project, sources), arguments
        diffs = list(kb.diff_since(since))
    elif len(arguments) < 2:
        raise click.UsageError("Name two editions or two files, or pass --since EXPORT.json.")
    else:
        old, new, names = arguments[0], arguments[1], arguments[2:]
        if two_files:
            kb, old, new = load_files({"old": Path(old), "new": Path(new)}, complete), "old", "new"
        else:
            kb = load_project(project, sources)
        diffs = [kb.diff(old, new)]
    if names:
        editions = [edition.id for report in diffs for edition in (report.old, report.new)]
        # A rule that is gone since an export is only in the diff.
        gone = {fold(c.old.name): c.old for d in diffs for c in d.changes if since and c.old and c.old.name}
        wanted = {
            rule.id
            for name in names
            for rule in ([gone[fold(name)]] if fold(name) in gone else rules_named(kb, name, editions))
        }
        diffs = [
            replace(d, changes=tuple(c for c in d.changes if wanted & {r.id for r in (c.old, c.new) if r}))
            for d in diffs
        ]
    if format == "json":
        console.emit_json(diff_json(diffs), output)
    elif format == "html":
        console.emit(diff_html(kb, diffs), output)
    elif format == "markdown":
        console.emit(diff_markdown(diffs, COMMENT_LIMIT if since else None), output)
    else:
        console.emit_lines(["\n\n".join("\n".join(diff_text(report, console.pen(output))) for report in diffs)], output)


@main.command()
@project_options
@format_option("text", "json", "github", "sarif")
@click.option(
    "--accept", is_flag=True, help="Add today's errors and warnings to corrections.toml, so that only new ones fail."
)
@click.option("--reason", metavar="TEXT", help="With --accept: the reason to record.")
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
    strict: bool,
    output: Path | None,
) -> None:
    """Find broken references and faults in the sources."""
    from rulekb.corrections.accepting import accept_findings

    from .labels import plural
    from .reports import findings as report

    if reason and not accept:
        raise click.UsageError("--reason goes with --accept.")
    kb = load_project(project, sources)
    settings = kb._provenance.project
    if accept:
        count = accept_findings(settings, kb.check(), kb.rules, reason)
        console.say(
            f"Added {plural(count, 'acceptance')} to {settings.corrections_path}."
            if count
            else "Nothing new to accept."
        )
        kb = load_project(project, sources) if count else kb
    findings = kb.check()
    if format == "json":
        console.emit_json(report.findings_json(findings), output)
    elif format == "sarif":
        console.emit_json(report.sarif(findings, settings), output)
    elif format == "github":
        console.emit("\n".join(report.github_annotations(findings, settings)), output)
        console.say(report.count_line(findings))
    else:
        console.emit_lines(report.findings_text(findings, settings, console.pen(output)), output)
    failing = ("error", "warning") if strict else ("error",)
    ctx.exit(int(any(finding.severity in failing and not finding.accepted for finding in findings)))


@main.command()
@click.argument("words", nargs=-1, required=True, metavar="RULE")
@project_options
def show(words: tuple[str, ...], project: str | None, sources: Path | None) -> None:
    """Print one rule in every edition, found by any of its names."""
    from .reports.rules_text import show_rule

    kb = load_project(project, sources)
    found = rules_named(kb, " ".join(words), (edition.id for edition in kb.editions))
    family = {*found, *(other for rule in found for other, link in kb.counterparts(rule) if not link.debatable)}
    console.emit_lines(
        ["\n\n".join("\n".join(show_rule(kb, rule, console.pen())) for rule in kb.rules if rule in family)]
    )


@main.command()
@click.argument("editions", nargs=-1, metavar="[OLD NEW]")
@project_options
@format_option("text", "json")
def suggest(editions: tuple[str, ...], project: str | None, sources: Path | None, format: str) -> None:
    """Suggest names for unnamed entries, and successors between two editions."""
    from itertools import pairwise

    from rulekb.suggest import suggest_names, suggest_successors

    from .reports.suggestions import suggestions_json, suggestions_text

    if len(editions) not in (0, 2):
        raise click.UsageError("Name two editions, or none for each edition and the next.")
    kb = load_project(project, sources)
    ids = list(editions) or [edition.id for edition in kb.editions]
    names = suggest_names(kb, list(dict.fromkeys(ids)))
    successors = [found for old, new in pairwise(ids) for found in suggest_successors(kb, old, new)]
    if format == "json":
        console.emit_json(suggestions_json(names, successors))
    else:
        console.emit_lines(suggestions_text(kb, names, successors, console.pen()))


@main.command()
@click.argument("file", type=PATH)
@format_option("text", "json")
@click.option("--level", type=click.IntRange(1, 6), metavar="N", help="The heading level at which the rules stand.")
def read(file: Path, format: str, level: int | None) -> None:
    """Show what one file yields, and what was dropped and why."""
    from rulekb.pipeline import read_file

    from .reports.rules_text import reading_json, reading_text

    reading, rules = read_file(file, level)
    if format == "json":
        console.emit_json(reading_json(reading, rules))
    else:
        console.emit_lines(reading_text(reading, rules, console.pen()))


@main.command()
@click.argument("files", nargs=-1, type=PATH, metavar="FILE...")
@click.option("--from", "game", metavar="GAME", help="Copy a bundled game for editing: example, heresy.")
@click.option(
    "-p",
    "--project",
    "folder",
    type=PATH,
    default=".",
    metavar="DIR",
    help="The new project's folder (default: this one).",
)
def init(files: tuple[Path, ...], game: str | None, folder: Path) -> None:
    """Write a commented rulekb.toml for some files."""
    from rulekb.pipeline import read_file

    from .output import write_file
    from .reports.rules_text import reading_summary
    from .starter import copy_game, project_text, refuse_to_overwrite

    if bool(files) == bool(game):
        raise click.UsageError("Name your rule files, or pass --from GAME.")
    options = "" if folder == Path() else f" -p {folder}"
    if game:
        written = copy_game(game, folder)
        lines = [f"Wrote {path}" for path in written]
        options += "" if any(path.suffix != ".toml" for path in written) else " --sources DIR"
    else:
        refuse_to_overwrite([folder / "rulekb.toml"])
        lines = [reading_summary(*read_file(file)) for file in dict.fromkeys(files)]
        found = {file: line.removeprefix(f"{file}: ") for file, line in zip(dict.fromkeys(files), lines, strict=True)}
        write_file(folder / "rulekb.toml", project_text(folder, found))
        lines += [
            "",
            f"Wrote {folder / 'rulekb.toml'}. Check its editions: oldest first, each with all its files.",
        ]
    lines += [
        "",
        "Next:",
        f"  rulekb build{options}    publishes the site",
        f"  rulekb check{options}    finds broken references",
    ]
    console.emit_lines(map(console.pen(), lines))


@main.command()
@project_options
@format_option("json", "graphml", "markdown")
@output_option
def export(project: str | None, sources: Path | None, format: str, output: Path | None) -> None:
    """Export the rules and their graph. Markdown is a folder, and needs -o."""
    if format == "markdown" and not output:
        raise click.UsageError("The Markdown export is a folder. Name it with -o DIR.")
    kb = load_project(project, sources)
    if format == "json":
        console.emit_json(kb.export(), output)
    elif format == "graphml":
        from .reports.graphml import graphml

        console.emit(graphml(kb), output)
    elif output:
        from .output import write_folder
        from .reports.markdown_folder import markdown_folder

        console.say(
            f"Wrote {write_folder(output, markdown_folder(kb)):,} files. Build them with `mkdocs build` in {output}."
        )

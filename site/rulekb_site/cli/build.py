"""rulekb build"""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from . import console
from .arguments import PATH, kept, opened_project, project_options

if TYPE_CHECKING:
    from rulekb.compendium import Compendium

_FILES_BETWEEN_REPORTS = 100  # a line for each would slow the build


class _Built(NamedTuple):
    files: list[tuple[str, bytes]]
    size: str  # "12 rules in 2 editions"
    findings: str  # their counts, if any is more than a note


@click.command()
@project_options
@click.option("-o", "--output", type=PATH, default="_site", show_default=True, metavar="DIR", help="The site's folder.")
def build(project: str | None, sources: Path | None, output: Path) -> None:
    """Publish the site."""
    import rulekb_site
    from rulekb.cache import digest_of_package
    from rulekb_site.hosting.output import write_folder

    opened = opened_project(project, sources)
    built = kept(opened, f"site {digest_of_package(rulekb_site.__file__)}", _built)
    console.progress("writing the files")
    write_folder(output, built.files, opened.files())
    if built.findings:
        console.say(f"The sources have findings ({built.findings}). `rulekb check` lists them.")
    console.emit_lines([console.pen()(f"Built {built.size}. Open {output / 'index.html'}")])


def _built(kb: "Compendium") -> _Built:
    from rulekb_site.pages.site import Site
    from rulekb_site.reports.findings import severity_counts
    from rulekb_site.writers.labels import plural

    console.progress("comparing editions")
    files = []
    for count, file in enumerate(Site(kb).files()):
        if count % _FILES_BETWEEN_REPORTS == 0:
            console.progress(f"making file {count + 1:,}")
        files.append(file)
    noun = "rule" if all(rule.kind == "rule" for rule in kb.rules) else "entry"
    has_faults = any(not finding.accepted and finding.severity != "note" for finding in kb.findings)
    size = f"{plural(len(kb.rules), noun)} in {plural(len(kb.editions), 'edition')}"
    return _Built(files, size, severity_counts(kb.findings) if has_faults else "")

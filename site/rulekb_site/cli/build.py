"""rulekb build"""

from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from . import console
from .arguments import PATH, load_project, project_options

_FILES_BETWEEN_REPORTS = 100  # a line for each would slow the build


@click.command()
@project_options
@click.option("-o", "--output", type=PATH, default="_site", show_default=True, metavar="DIR", help="The site's folder.")
def build(project: str | None, sources: Path | None, output: Path) -> None:
    """Publish the site."""
    from rulekb_site.hosting.output import write_folder
    from rulekb_site.pages.site import Site
    from rulekb_site.reports.findings import severity_counts
    from rulekb_site.writers.labels import plural

    def counted(files: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
        for count, file in enumerate(files):
            if count % _FILES_BETWEEN_REPORTS == 0:
                console.progress(f"writing file {count + 1:,}")
            yield file

    kb = load_project(project, sources)
    console.progress("comparing editions")
    write_folder(output, counted(Site(kb).files()), kb.project.files())
    if any(not finding.accepted and finding.severity != "note" for finding in kb.findings):
        console.say(f"The sources have findings ({severity_counts(kb.findings)}). `rulekb check` lists them.")
    noun = "rule" if all(rule.kind == "rule" for rule in kb.rules) else "entry"
    built = f"Built {plural(len(kb.rules), noun)} in {plural(len(kb.editions), 'edition')}."
    console.emit_lines([console.pen()(f"{built} Open {output / 'index.html'}")])

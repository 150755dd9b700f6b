"""The benchmark behind docs/accuracy-and-speed.md. Run it with `make bench`; it needs Linux."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import projects
import search
from measuring import PACKAGES, ROOT, Cost, cold_build, cost, rulekb

_HERESY = {"hh2": "hh2-whole", "hh3": "hh3-xml"}


class Edit(NamedTuple):
    rule: str
    file: str
    name: str
    words: str  # of that rule


def report(label: str, spent: object, remark: str = "") -> None:
    print(f"{label:44}{spent}   {remark}", flush=True)


def against_mkdocs(work: Path) -> None:
    editions = {size: projects.two_editions(size) for size in (700, 7000)}
    stock_site = projects.write_stock_site(work / "stock", editions[700])
    stock = cost("-m", "mkdocs", "build", "-f", stock_site / "mkdocs.yml", runs=2)
    report("stock MkDocs Material, 700 pages", stock)
    small = cold_build(projects.write_project(work / "700", editions[700]), runs=3)
    report("build, 700 rules", small, f"{stock.seconds / small.seconds:.1f} times as fast")
    large = cold_build(projects.write_project(work / "7000", editions[7000]))
    report("build, 7,000 rules", large, f"{large.seconds / small.seconds:.1f} times the time of 700")
    for size, texts in editions.items():
        time_search(f"search, {size:,} rules", next(work.glob(f"{size}-*")), next(iter(texts[0])))
    time_search("search, Material, 700 pages", stock_site / "site", next(iter(editions[700][0])), search.MATERIAL)


def time_search(label: str, site: Path, query: str, selectors: tuple[str, str] = search.OURS) -> None:
    seconds = search.first_result(site, query, selectors)
    report(label, f"{seconds[1] * 1000:6.0f} ms to the first result" if seconds else "needs Playwright and Chromium")


def growth(work: Path) -> None:
    jobs = {
        "revisions": (projects.write_revisions, 3),
        "same-named conflicts": (projects.write_conflicts, 25),
        "corrections by quote": (projects.write_quoted_corrections, 200),
    }
    for label, (write, count) in jobs.items():
        few, many = (cold_build(write(work / f"{write.__name__}{size}", size), runs=2) for size in (count, count * 10))
        report(f"build, {count * 10:,} {label}", many, f"{many.seconds / few.seconds:.1f} times the time of {count}")
    first = projects.rules(5000)
    strangers = projects.write_project(work / "strangers", [first, projects.renamed(first)])
    report("suggest, 5,000 by 5,000 renamed", rulekb("suggest", "1e", "2e", "-p", strangers))


def real_books(work: Path, corpus: Path) -> None:
    old, new = (sorted(corpus.glob(f"srd/{edition}/*.md"))[1:] for edition in ("5.1", "5.2.1"))
    srd = projects.copy_editions(work / "srd", old=old, new=new)
    time_game("SRD", srd, Edit("new/acid-arrow", "new/07_Spells.md", "Acid Arrow", "green arrow"))

    data = {edition: sorted(corpus.glob(f"battlescribe/{name}/*")) for edition, name in _HERESY.items()}
    whole = projects.copy_editions(work / "whole", **data)
    site = time_game("all of Heresy", whole, Edit("hh3/bulky", "hh3/Special Rules.cat", "Bulky", "up more space on"))
    for what, query in (("a name", "rending"), ("a typo", "rendnig"), ("the texts", "transport capacity when")):
        time_search(f"search, all of Heresy, {what}", site, query)

    magic = [corpus / f"numbered/magic-{day}.txt" for day in ("2021-11-15", "2022-10-07")]
    report("diff, two versions of Magic", rulekb("diff", *magic, runs=3))
    report("diff, two PDFs of 135 pages", rulekb("diff", *sorted(corpus.glob("pdf/daggerheart-*.pdf"))))


def time_game(label: str, project: Path, edit: Edit) -> Path:
    """Gives its site."""
    site, cache = (project.with_name(f"{project.name}-{what}") for what in ("site", "cache"))
    cold = rulekb("build", "-p", project, "-o", site, cache=cache)
    size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
    report(f"build, {label}", cold, f"a site of {size / 1e6:.0f} MB")
    report("  again", rulekb("build", "-p", project, "-o", site, cache=cache))
    source = project / edit.file
    source.write_text(source.read_text("utf-8").replace(edit.words, f"Yak {edit.words}", 1), "utf-8")
    report("  after one edit", rulekb("build", "-p", project, "-o", site, cache=cache))
    report("check", rulekb("check", "-p", project))
    report("show, after a build", rulekb("show", edit.name, "-p", project, cache=cache))
    report("  again", rulekb("show", edit.name, "-p", project, cache=cache, runs=3))
    time_serving(project, cold, edit)
    return site


def time_serving(project: Path, cold: Cost, edit: Edit) -> None:
    rule, file, name, words = edit
    edition = rule.partition("/")[0]
    correction = f'[[wording]]\nedition = "{edition}"\nrule = "{name}"\nold = "Zebra"\nnew = "Zebra Zebra"\n#'
    edits = [file, words, f"Zebra {words}", "corrections.toml", "#", correction]
    command = [sys.executable, Path(__file__).with_name("serving.py"), project, f"{rule}.html", *edits]
    times = map(float, subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split())
    for what, seconds in zip(("a rule", "a correction"), times, strict=True):
        report(f"serve, an edit to {what}", f"{seconds:6.2f} s", f"{seconds / cold.waited:.0%} of a cold build")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, metavar="DIR", help="the folder with the real books")
    parser.add_argument("parts", nargs="*", metavar="mkdocs|growth|books", help="by default, all")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        parts = {"mkdocs": against_mkdocs, "growth": growth}
        if options.corpus:
            parts["books"] = lambda work: real_books(work, options.corpus.resolve())
        cost("-m", "compileall", *(ROOT / package for package in PACKAGES))
        for part in options.parts or parts:
            parts[part](Path(folder))

"""The benchmark behind docs/accuracy-and-speed.md. Run it with `make bench`; it needs Linux or macOS."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import projects
import search


class Cost(NamedTuple):
    seconds: float
    megabytes: int

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s CPU {self.megabytes:5} MB"


def cost(*arguments: object, runs: int = 1) -> Cost:
    """The best of some runs of Python with these arguments, start-up included."""
    costs = []
    for _ in range(runs):
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"This failed: python {' '.join(map(str, arguments))}")
        costs.append(
            Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10))
        )
    return min(costs)


def build(label: str, output: Path, *options: object, runs: int = 1) -> Cost:
    stages = output.with_suffix(".stages")
    spent = min(
        cost(Path(__file__).with_name("stages.py"), stages, *options, "-o", f"{output}{'-' * run}")
        for run in range(runs)
    )
    pages = [page.stat().st_size for page in output.glob("*/*.html") if page.name != "index.html"]
    print(f"{label:34}{spent}   a rule's page: {sum(pages) / len(pages) / 1000:.1f} kB\n    {stages.read_text()}")
    return spent


def time_search(label: str, site: Path, query: str, selectors: tuple[str, str] = search.OURS) -> None:
    if seconds := search.first_result(site, query, selectors):
        print(f"{label:34}{seconds[1] * 1000:6.0f} ms to the first result, after {seconds[0] * 1000:.0f} ms of loading")
    else:
        print(f"{label:34}needs Playwright and Chromium")


def main(work: Path, heresy: Path | None) -> None:
    editions = {size: projects.two_editions(size) for size in (700, 7000, 10000)}
    stock_site = projects.write_stock_site(work / "stock", editions[700])
    stock = cost("-m", "mkdocs", "build", "-f", stock_site / "mkdocs.yml")
    print(f"{'stock MkDocs Material, 700 pages':34}{stock}")
    built = {}
    for size, texts in editions.items():
        project = projects.write_project(work / f"project-{size}", texts)
        built[size] = build(
            f"build, {size:,} rules", work / f"site-{size}", "-p", project, runs=3 if size == 700 else 1
        )
    print(f"Against stock: {stock.seconds / built[700].seconds:.1f} times as fast.")
    print(f"Ten times the rules: {built[7000].seconds / built[700].seconds:.1f} times the time.")

    first = projects.rules(5000)
    strangers = projects.write_project(work / "strangers", [first, projects.renamed(first)])
    print(f"{'suggest, 5,000 by 5,000 renamed':34}{cost('-m', 'rulekb_site', 'suggest', '1e', '2e', '-p', strangers)}")
    print(f"{'--help':34}{cost('-m', 'rulekb_site', '--help', runs=3)}")
    if heresy:
        options = ("-p", "heresy", "--sources", heresy)
        build("build, Heresy", work / "heresy", *options)
        for command in (["check"], ["diff", "hh2", "hh3"], ["show", "Rending"]):
            spent = cost("-m", "rulekb_site", *command, *options, runs=3)
            print(f"{command[0] + ', Heresy':34}{spent}   {spent.seconds / stock.seconds:.0%} of the stock build")
        time_search("search, Heresy", work / "heresy", "rending")
    # With 7,000 pages in its navigation, Material would build for twenty minutes.
    large_site = projects.write_stock_site(work / "stock-large", editions[7000], with_navigation=False)
    cost("-m", "mkdocs", "build", "-f", large_site / "mkdocs.yml")
    for size, material in ((700, stock_site), (7000, large_site)):
        query = next(iter(editions[size][0]))
        time_search(f"search, {size:,} rules", work / f"site-{size}", query)
        time_search(f"search, Material, {size:,} pages", material / "site", query, search.MATERIAL)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--heresy", type=Path, metavar="DIR", help="the folder with the five Heresy sources")
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), parser.parse_args().heresy)

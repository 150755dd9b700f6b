"""Builds one project in this process, and prints the CPU time of each stage and the peak memory so far."""

import resource
import sys
import time
from itertools import pairwise
from pathlib import Path

from rulekb_site.cli import console, main

stages: list[tuple[str, float, int]] = []


def mark(step: str) -> None:
    stage = step.split(" ")[0] if step.startswith(("reading", "writing")) else step
    if stage and (not stages or stages[-1][0] != stage):
        stages.append((stage, time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss))


if __name__ == "__main__":
    console.progress = mark
    mark("starting")
    main(["build", *sys.argv[2:]], standalone_mode=False)
    mark("done")
    rows = [f"{stage} {end - start:.2f} s, {peak // 1024} MB" for (stage, start, _), (_, end, peak) in pairwise(stages)]
    Path(sys.argv[1]).write_text("; ".join(rows), encoding="utf-8")

"""What a command costs, in a process of its own."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
PACKAGES = ("ingest", "kb", "site")


class Cost(NamedTuple):
    seconds: float  # of the processor, its workers' included
    waited: float
    megabytes: int  # of its largest process

    def __str__(self) -> str:
        return f"{self.waited:6.2f} s, {self.seconds:6.2f} s CPU {self.megabytes:5} MB"


def cost(*arguments: object, runs: int = 1, cache: Path | None = None) -> Cost:
    """The best of some runs of Python with these arguments, start-up included. Each has an empty cache by default."""
    costs = []
    variables = {**os.environ, "PYTHONPATH": os.pathsep.join(str(ROOT / package) for package in PACKAGES)}
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as empty:
            command, start = [sys.executable, *map(str, arguments)], time.perf_counter()
            variables["XDG_CACHE_HOME"] = str(cache or empty)
            process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=variables)
            _, status, usage = os.wait4(process.pid, 0)
            megabytes = usage.ru_maxrss // 2**10
            costs.append(Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, megabytes))
        if os.waitstatus_to_exitcode(status) not in (0, "check" in arguments):
            sys.exit(f"This failed: python {' '.join(map(str, arguments))}")
    return min(costs)


def rulekb(*arguments: object, runs: int = 1, cache: Path | None = None) -> Cost:
    return cost("-m", "rulekb_site", *arguments, runs=runs, cache=cache)


def cold_build(project: Path, runs: int = 1) -> Cost:
    """Each run goes into a new folder."""
    outputs = (project.with_name(f"{project.name}-{run}") for run in range(runs))
    return min(rulekb("build", "-p", project, "-o", output) for output in outputs)

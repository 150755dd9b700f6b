"""Shares slow work out among the processor's cores."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from functools import partial
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

# With more, the wait is for the one process that takes the results.
_MOST_WORKERS = 4
_MOST_HANDOVERS = 500

_tasks: list[Callable[[], Any]] = []  # in a worker


def results_of(
    work: Callable[[Job], Result],
    jobs: Sequence[Job],
    share: bool = True,
    in_a_worker: Callable[[Job], Result] | None = None,
) -> Generator[Result, None, None]:
    """In the order of the jobs. Closing this gives up the jobs that have not begun.

    A worker is a fork, so it has all that this process has, and only its results are pickled.
    """
    workers = min(_usable_cores(), len(jobs), _MOST_WORKERS) if share and len(jobs) > 1 else 1
    if workers < 2:
        yield from map(work, jobs)
        if share and len(jobs) > 1:
            gc.collect(0)  # the cycles that workers would have taken with them
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    tasks: list[Callable[[], Any]] = [partial(in_a_worker or work, job) for job in jobs]
    with ProcessPoolExecutor(workers, get_context("fork"), _start_worker, (tasks,)) as pool:
        yield from pool.map(_do, range(len(jobs)), chunksize=len(jobs) // _MOST_HANDOVERS + 1)


def _do(position: int) -> Any:
    return _tasks[position]()


def _start_worker(tasks: list[Callable[[], Any]]) -> None:
    """A worker leaves Ctrl-C to its parent, and ends if that is killed."""
    from multiprocessing import parent_process

    def end_with_it() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    _tasks[:] = tasks
    gc.freeze()  # a collection would touch, and so copy, every page of the parent's memory
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_it, daemon=True).start()


def _usable_cores() -> int:
    """Only a fork will do: any other worker would run a library user's script again. Forking is not safe everywhere."""
    from multiprocessing import current_process

    if sys.platform != "linux" or threading.active_count() > 1 or current_process().daemon:
        return 1
    return len(os.sched_getaffinity(0))

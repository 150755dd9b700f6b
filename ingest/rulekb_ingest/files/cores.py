"""Shares slow work out among the processor's cores."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar, cast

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
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    tasks: list[Callable[[], Any]] = [partial(in_a_worker or work, job) for job in jobs]
    done = 0
    # The system may kill a worker for want of memory. What is left is then done here.
    with suppress(BrokenExecutor), ProcessPoolExecutor(workers, get_context("fork"), _start_worker, (tasks,)) as pool:
        for result in pool.map(_do, range(len(jobs)), chunksize=len(jobs) // _MOST_HANDOVERS + 1):
            done += 1
            yield result
    yield from map(work, jobs[done:])


@contextmanager
def meanwhile(work: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """Begins the work on another core, and gives what waits for its result. If it fails there, it is done here."""
    if _usable_cores() < 2:
        yield work
        return
    from multiprocessing import Pipe, get_context

    receiving, sending = Pipe(duplex=False)

    def send() -> None:
        _start_worker([])
        with suppress(Exception):
            sending.send(work())

    def result() -> Result:
        with suppress(EOFError, OSError):
            return cast(Result, receiving.recv())
        return work()

    worker = get_context("fork").Process(target=send)
    with receiving, sending:
        worker.start()
        sending.close()
        try:
            yield result
        finally:
            worker.kill()
            worker.join()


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

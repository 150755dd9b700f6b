"""Shares slow work out among the processor's cores."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

# With more, the wait is for the one process that takes the results.
_MOST_WORKERS = 4


def results_of(work: Callable[[Job], Result], jobs: Sequence[Job]) -> Generator[Result, None, None]:
    """In the order of the jobs. Closing this gives up the jobs that have not begun."""
    workers = min(_usable_cores(), len(jobs), _MOST_WORKERS)
    if workers < 2:
        yield from map(work, jobs)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(workers, get_context("fork"), initializer=_follow_the_parent) as pool:
        yield from pool.map(work, jobs)


def _follow_the_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and ends if that is killed."""
    from multiprocessing import parent_process

    def end_with_it() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_it, daemon=True).start()


def _usable_cores() -> int:
    """Only a fork will do: any other worker would run a library user's script again. Forking is not safe everywhere."""
    from multiprocessing import current_process

    if sys.platform != "linux" or threading.active_count() > 1 or current_process().daemon:
        return 1
    return len(os.sched_getaffinity(0))

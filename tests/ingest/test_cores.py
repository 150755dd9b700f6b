"""Work that is shared among cores gives the same results whatever becomes of a worker."""

import subprocess
import sys

import pytest

OPENING = """
import os, signal
from rulekb_ingest.files import cores
cores._usable_cores, here = lambda: 2, os.getpid()
def work(number=3):
    if number == 3 and os.getpid() != here:
        os.kill(os.getpid(), signal.SIGKILL)
    return number
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only there are workers started")
@pytest.mark.parametrize(
    ("program", "printed"),
    [
        ("print(list(cores.results_of(work, range(6))))", "[0, 1, 2, 3, 4, 5]"),
        ("with cores.meanwhile(work) as result: print(result())", "3"),
        ("with cores.meanwhile(os.getpid) as result: print(result() != here)", "True"),
    ],
)
def test_the_work_of_a_killed_worker_is_done_all_the_same(program, printed):
    done = subprocess.run([sys.executable, "-c", OPENING + program], capture_output=True, text=True, check=True)
    assert (done.stdout.strip(), done.stderr) == (printed, "")

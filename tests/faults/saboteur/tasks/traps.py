import os
import time
from contextlib import contextmanager
from pathlib import Path

from wsdreview.jobs.attempts import Attempt
from wsdreview.jobs.registry import register

GATE = Path(os.environ["GATE"])
_batch = Attempt.batch


def _say_who():
    draft = GATE.with_suffix(".draft")
    draft.write_text(str(os.getpid()))
    draft.rename(GATE.with_suffix(".reached"))


@contextmanager
def gated_batch(attempt):
    """While the gate's file exists, wait after a batch: some rows are stored, and the job is far from done."""
    with _batch(attempt):
        yield
    if GATE.exists():
        _say_who()
    while GATE.exists():
        time.sleep(0.02)


def run_away(attempt):
    """A compiled loop that never ends, and never lets another thread or a signal handler run."""
    import numba

    @numba.njit("int64(int64)")
    def spin(value):
        while value:
            value = 4 if value == 1 else value // 2 if value % 2 == 0 else 3 * value + 1
        return value

    _say_who()
    spin(27)


Attempt.batch = gated_batch
register("runaway", work=run_away)
register("limited-runaway", work=run_away, time_limit=4)

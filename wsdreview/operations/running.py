"""What the long-running commands share."""

import argparse
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from wsdreview.jobs import supervisor, sweeper
from wsdreview.jobs.loops import repeating


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def process_count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 64:
        raise argparse.ArgumentTypeError(f"expected a number from 1 to 64, not {text}")
    return int(text)


@contextmanager
def until_stopped() -> Iterator[None]:
    """Leave the block quietly on Ctrl-C, or on the signal that service managers send."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield


def wait_forever() -> None:
    threading.Event().wait()


@contextmanager
def working(processes: int) -> Iterator[None]:
    workers = supervisor.Supervisor(processes)
    try:
        with repeating(workers.tick, supervisor.TICK_SECONDS):
            yield
    finally:
        workers.stop()


@contextmanager
def sweeping() -> Iterator[None]:
    with repeating(sweeper.Sweeper().tick, sweeper.TICK_SECONDS):
        yield

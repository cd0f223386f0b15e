"""A worker process: a Celery worker that does one job at a time and tells its supervisor which.

The process starts by importing this module, before Django is set up.
"""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import Structure, c_int64

lazy from wsdreview.jobs.attempts import Attempt

logger = logging.getLogger(__name__)

#: Pages come before background work when the cores are all busy.
NICENESS = 5


class Slot(Structure):
    """Memory shared with the supervisor. `job` is 0 while the worker is idle."""

    _fields_ = [("job", c_int64), ("attempt", c_int64)]


def work(slot: Slot, name: str) -> None:
    _leave_with_parent()
    import django

    django.setup()
    from django.db import close_old_connections, connection
    from django.urls import reverse

    from wsdreview.celery import TASK, app
    from wsdreview.jobs import registry
    from wsdreview.jobs.loops import survive
    from wsdreview.jobs.runner import perform

    if connection.vendor == "sqlite":
        # Waiting for the disk would hold the write lock. A power cut can then undo a worker's last commits, but only
        # whole and in order, so that job just runs again. The next verdict's commit puts them on disk before itself.
        connection.settings_dict["OPTIONS"]["init_command"] += "; PRAGMA synchronous=NORMAL"
        # Each statement that inserts many rows would otherwise write a journal file of its own.
        connection.settings_dict["OPTIONS"]["init_command"] += "; PRAGMA temp_store=MEMORY"

    @contextmanager
    def watch(attempt: Attempt) -> Iterator[None]:
        slot.attempt, slot.job = attempt.number, attempt.job.pk
        try:
            yield
        finally:
            slot.job = 0

    @app.task(name=TASK)
    def perform_job(job_id: int) -> None:
        close_old_connections()
        perform(job_id, watch)

    registry.load()
    # A job's result has addresses, and the first would otherwise load every view while it holds the write lock.
    reverse("jobs")
    for chore in registry.WARM_UPS:
        survive(chore)
    # Unlike Celery's command-line worker, the controller leaves signals and logging as they are.
    app.WorkController(
        hostname=name,
        pool_cls="solo",
        concurrency=1,
        ready_callback=lambda _: logger.info("Worker ready", extra={"pid": os.getpid()}),
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _leave_with_parent() -> None:
    """Only the supervisor stops a worker: by killing it, or by dying, which closes the pipe between them."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def wait() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(NICENESS)

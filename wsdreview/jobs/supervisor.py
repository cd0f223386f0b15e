"""Keeps worker processes running, renews their leases and kills those that overstay.

A compiled loop can hold Python's lock for as long as it likes, so a worker can do none of this for itself.
"""

import logging
import multiprocessing
import os
import shutil
import socket
import time
from contextlib import suppress
from multiprocessing.process import BaseProcess

from django.conf import settings
from django.db import Error

from wsdreview.jobs.attempts import Attempt
from wsdreview.jobs.liveness import report_alive
from wsdreview.jobs.models import Job, Worker
from wsdreview.jobs.worker import Slot, work

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.25
RENEWALS_A_LEASE = 8
#: How long a worker has to notice that its job was cancelled or taken away.
GRACE_SECONDS = 5
#: A worker that cannot start is not started again sooner than this.
RESTART_SECONDS = 2

_spawning = multiprocessing.get_context("spawn")


class Child:
    """One worker process, and the attempt that it was last seen at."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.slot: Slot = _spawning.RawValue(Slot)
        self.start()

    def start(self) -> None:
        self.slot.job = 0
        self.attempt: Attempt | None = None
        self.process: BaseProcess = _spawning.Process(target=work, args=(self.slot, self.name))
        self.process.start()
        self.born = self.began = self.renewed = time.monotonic()
        self.abandoned: float | None = None

    def kill(self) -> None:
        self.process.kill()
        self.process.join()

    def tend(self) -> None:
        now, alive = time.monotonic(), self.process.is_alive()
        attempt = self._current_attempt()
        if not alive:
            self._replace(attempt)
        elif attempt is None:
            return
        elif now - self.began > attempt.time_limit:
            self.kill()  # First, since it may hold a lock that recording the failure needs.
            attempt.fail(f"The job was stopped at its time limit of {attempt.time_limit:,} seconds.")
        elif self.abandoned is not None:
            if now - self.abandoned > GRACE_SECONDS:
                self.kill()
        elif now - self.renewed > settings.JOB_LEASE_SECONDS / RENEWALS_A_LEASE:
            self.abandoned = None if attempt.renew() else now
            self.renewed = now

    def stop(self) -> None:
        self.kill()
        if attempt := self._current_attempt():
            attempt.release()

    def _current_attempt(self) -> Attempt | None:
        job_id, number = self.slot.job, self.slot.attempt
        if not job_id:
            return None
        if self.attempt is None or (self.attempt.job.pk, self.attempt.number) != (job_id, number):
            job = Job.objects.filter(pk=job_id).first()
            self.began = self.renewed = time.monotonic()
            self.attempt, self.abandoned = Attempt(job or Job(pk=job_id), number), None
        return self.attempt

    def _replace(self, attempt: Attempt | None) -> None:
        if attempt:
            attempt.interrupt("Its worker stopped, perhaps for lack of memory.")
        if time.monotonic() - self.born > RESTART_SECONDS:
            logger.warning("Starting a worker again", extra={"worker": self.name, "exit_code": self.process.exitcode})
            self.start()


class Supervisor:
    def __init__(self, processes: int) -> None:
        self.name = f"{socket.gethostname()}:{os.getpid()}"
        if not settings.REDIS_URL:
            # A power cut can leave a message half-written. The sweeper sends the ones that matter again.
            shutil.rmtree(settings.JOB_SPOOL / "control", ignore_errors=True)
            for message in settings.JOB_SPOOL.glob("*.*"):
                message.unlink(missing_ok=True)
        # A new interpreter looks for modules in the current folder first, which may hold a user's own.
        os.environ["PYTHONSAFEPATH"] = "1"
        self.children = [Child(f"{number + 1}@{self.name}") for number in range(processes)]
        self._next_report = 0.0

    def tick(self) -> None:
        for child in self.children:
            child.tend()
        if time.monotonic() >= self._next_report:
            report_alive(self.name, sum(child.process.is_alive() for child in self.children))
            self._next_report = time.monotonic() + settings.JOB_LEASE_SECONDS / 4

    def stop(self) -> None:
        """Kill the workers and hand their jobs back. Without a database, the leases run out instead."""
        for child in self.children:
            with suppress(Error):
                child.stop()
        with suppress(Error):
            Worker.objects.filter(name=self.name).delete()

import socket
from typing import Any

from wsdreview.commands import Result, SiteCommand
from wsdreview.errors import InputError
from wsdreview.jobs.liveness import live_workers


class Command(SiteCommand):
    help = "Exit with an error unless a worker on this host is alive. For a container's health check."
    runs_jobs = False

    def run(self, **options: Any) -> Result:
        here = live_workers().filter(name__startswith=f"{socket.gethostname()}:")
        if not (processes := sum(worker.processes for worker in here)):
            raise InputError("No worker on this host is alive.")
        return {"processes": processes}

from typing import Any

from wsdreview.commands import SiteCommand
from wsdreview.operations.running import sweeping, until_stopped, wait_forever


class Command(SiteCommand):
    help = "Restart jobs that lost their worker or message, until stopped. `serve` has a sweeper of its own."
    runs_jobs = False

    def run(self, **options: Any) -> None:
        with until_stopped(), sweeping():
            wait_forever()

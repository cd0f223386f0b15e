from typing import Any

from django.core.management.base import CommandParser

from wsdreview.commands import SiteCommand
from wsdreview.operations.running import process_count, until_stopped, wait_forever, working


class Command(SiteCommand):
    help = "Do background jobs until stopped. `serve` has workers of its own."
    runs_jobs = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--processes", type=process_count, default=1, help="jobs to do at once (default: 1)")

    def run(self, **options: Any) -> None:
        with until_stopped(), working(options["processes"]):
            wait_forever()

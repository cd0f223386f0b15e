from typing import Any

from django.core.management.base import CommandParser

from rules.services.demo import load_demo
from wsdreview.commands import Result, SiteCommand


class Command(SiteCommand):
    help = "Load the demo corpus and induce its rules, unless that has been done."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--again", action="store_true", help="bring the demo back after it was deleted")

    def run(self, **options: Any) -> Result:
        loaded, summary = load_demo(run_job=self.run_job, again=options["again"])
        return {"loaded": loaded, "summary": summary}

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from wsdreview.backups.archive import describe_rows
from wsdreview.backups.restore import restore
from wsdreview.commands import Result, SiteCommand


class Command(SiteCommand):
    help = "Load a backup into a site that has no data, on either database."
    # The archive says which tables to build.
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="an archive that `backup` wrote, in this or an earlier version")

    def run(self, **options: Any) -> Result:
        return restore(path=Path(options["file"])).summary()

    def describe(self, result: Result) -> str:
        return f"Restored the site as it was at {result['created']} ({describe_rows(result['rows'])})."

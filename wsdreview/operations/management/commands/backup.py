from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from wsdreview.backups.archive import describe_rows
from wsdreview.backups.backup import back_up
from wsdreview.backups.tables import applied_migrations
from wsdreview.commands import Result, SiteCommand
from wsdreview.database import prepare_database


class Command(SiteCommand):
    help = "Write the whole site to one archive. The site may be running."
    # A database is backed up as it is, not upgraded first.
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the zip to write; only an earlier backup is replaced")

    def run(self, **options: Any) -> Result:
        if not applied_migrations():
            prepare_database()
        return {"file": str(options["file"]), **back_up(path=Path(options["file"])).summary()}

    def describe(self, result: Result) -> str:
        return f"Wrote {result['file']} ({describe_rows(result['rows'])})."

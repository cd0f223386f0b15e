from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from wsdreview.commands import Result, SiteCommand
from wsdreview.errors import InputError
lazy from rules.engine.c45 import tables, warm_up


class Command(SiteCommand):
    help = "Grow a C4.5 tree on each table of nominal attributes."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "tables", nargs="+", metavar="TABLE", help="an .arff file, or a .names file with its .data file beside it"
        )
        pruning = parser.add_mutually_exclusive_group()
        pruning.add_argument("--confidence", type=float, default=0.25, help="lower prunes more (default: 0.25)")
        pruning.add_argument("--unpruned", action="store_true", help="keep the tree as it was grown")
        parser.add_argument(
            "--min-cases", type=int, default=2, metavar="M", help="rows that two branches of a test need (default: 2)"
        )
        parser.add_argument("--encoding", default="", help="the files' encoding, if it is detected wrongly")

    def run(self, **options: Any) -> Result:
        if not 0 < options["confidence"] <= 1:
            raise InputError("--confidence is a share above 0 and at most 1, such as 0.25.")
        if not 1 <= options["min_cases"] <= 10**9:
            raise InputError("--min-cases is a number of rows, at least 1.")
        read = [(path, tables.load_table(Path(path), options["encoding"])) for path in options["tables"]]
        warm_up()
        trees = []
        for path, table in read:
            if unlabelled := int((table.target.codes < 0).sum()):
                self.note(f"{path}: rows with no class are left out ({unlabelled:,}).")
            tree, seconds = tables.fit(
                table, None if options["unpruned"] else options["confidence"], options["min_cases"]
            )
            shape = (
                {"leaves": tables.named_leaves(table, tree)} if options["json"] else {"text": tables.draw(table, tree)}
            )
            trees.append({"table": path, "fit_seconds": seconds, **shape})
        return {"trees": trees}

    def describe(self, result: Result) -> str:
        return "\n\n".join(f"{tree['table']}\n\n{tree['text']}" for tree in result["trees"])

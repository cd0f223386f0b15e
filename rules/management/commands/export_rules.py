from typing import Any

from django.core.management.base import CommandParser

from corpus.naming import corpus_named
from rules.exports import FORMATS
from rules.services.exports import STATUSES, export_rules
from rules.services.releases import find_release
from wsdreview.commands import Result, SiteCommand
from wsdreview.errors import InputError


class Command(SiteCommand):
    help = "Write a corpus's current rules, or a release. What the format cannot express is listed on standard error."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", metavar="CORPUS")
        parser.add_argument("--format", choices=FORMATS, default="json", help="default: json")
        parser.add_argument("--status", choices=STATUSES, help="selected includes accepted (default: all)")
        parser.add_argument("--release", metavar="N", help="a release's number, or latest (default: current rules)")
        parser.add_argument("--no-facts", action="store_true", help="for prolog: no training instances")
        self.add_output_argument(parser)

    def run(self, **options: Any) -> Result | None:
        corpus, number, format = corpus_named(options["corpus"]), options["release"], options["format"]
        if options["json"] and not options["output"] and format not in ("json", "spacy"):
            raise InputError(f"With --json, give --output a file for the {format} export.")
        release = None if number is None else find_release(corpus, number)
        if number is not None and not release:
            raise InputError(f"{corpus} has no release “{number}”. The release command publishes one.")
        status, facts = options["status"] or "all", not options["no_facts"]
        export = export_rules(corpus=corpus, format=format, status=status, release=release, facts=facts)
        self.write_output(export.chunks, options["output"])
        for line in (*export.notes, *export.caveats):
            self.note(str(line))
        if export.left_out:
            self.note(f"Rules left out: {export.left_out:,} of {export.applied:,}.")
        elif not export.applied:
            self.note(f"{corpus} has no {'accepted' if status == 'accepted' else 'selected or accepted'} rule.")
        if not (options["json"] and options["output"]):
            return None
        return {"output": str(options["output"]), "caveats": [caveat.to_json() for caveat in export.caveats]}

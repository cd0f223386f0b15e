from typing import Any

from django.core.management.base import CommandParser

from corpus.management.parallel import add_file_arguments, files_of
from corpus.naming import corpus_named
from corpus.services.parallel import start_text_import
from wsdreview.commands import Result, SiteCommand
from wsdreview.errors import Problem

_LISTED = 10


class Command(SiteCommand):
    help = "Store sentence pairs under a name, to tag words from or to train the SMT baseline on."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        add_file_arguments(parser)
        parser.add_argument("--corpus", help="give it to this corpus's managers; by default only site admins see it")
        parser.add_argument("--shared", action="store_true", help="let the managers of every corpus use it")

    def run(self, **options: Any) -> Result:
        corpus = corpus_named(options["corpus"]) if options["corpus"] else None
        job = start_text_import(name=options["name"], files=files_of(options), corpus=corpus, shared=options["shared"])
        result = self.run_job(job)
        for note in result["notes"]:
            self.note(note)
        return result

    def describe(self, result: Result) -> str:
        skipped = [f"  {Problem(**problem)}" for problem in result["skipped"][:_LISTED]]
        return "\n".join([result["summary"], *([f"Skipped {len(result['skipped']):,}:", *skipped] if skipped else [])])

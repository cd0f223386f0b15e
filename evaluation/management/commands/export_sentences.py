from typing import Any

from django.core.management.base import CommandParser

from corpus.naming import corpus_named
from evaluation.services.questions import sentences_to_translate
from wsdreview.commands import Result, SiteCommand


class Command(SiteCommand):
    help = "Write the sentences on which score_mt scores an MT system, one a line."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", metavar="CORPUS")
        self.add_output_argument(parser)

    def run(self, **options: Any) -> Result | None:
        sentences = sentences_to_translate(corpus_named(options["corpus"]))
        if options["output"] or not options["json"]:
            self.write_output((f"{sentence}\n" for sentence in sentences), options["output"])
        return {"sentences": sentences} if options["json"] else None

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from corpus.naming import corpus_named
from evaluation.services.files import submit_file
from wsdreview.commands import Result, SiteCommand


class Command(SiteCommand):
    help = "Add glosses, by which translations are mapped to a corpus's senses."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", metavar="CORPUS")
        parser.add_argument("file", type=Path, metavar="FILE", help="CC-CEDICT, or a table of word, sense and gloss")
        parser.add_argument("--encoding", default="", metavar="E", help="default: detected")

    def run(self, **options: Any) -> Result:
        corpus = corpus_named(options["corpus"])
        job = submit_file(corpus=corpus, user=None, kind="glosses", file=options["file"], encoding=options["encoding"])
        return self.run_job(job)

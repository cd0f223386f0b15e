from typing import Any

from django.core.management.base import CommandParser

from corpus.formats.records import SPLITS
from corpus.management.commands import import_corpus
from corpus.management.parallel import add_file_arguments, files_of
from corpus.services.aligning import start_alignment
from wsdreview.commands import Result


class Command(import_corpus.Command):
    help = "Tag words in parallel text with their translations and add them to a corpus, which is created if need be."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus")
        add_file_arguments(parser)
        parser.add_argument("--words", action="append", required=True, help="such as come.v,get.v")
        parser.add_argument("--split", choices=SPLITS, default="train", help="default: train")
        parser.add_argument("--keep-as", default="", metavar="NAME", help="also store the pairs as a parallel text")

    def run(self, **options: Any) -> Result:
        given = {"text": files_of(options), "name": options["keep_as"]}
        given |= {key: options[key] for key in ("words", "split")}
        return self.import_into(options["corpus"], lambda corpus: start_alignment(corpus=corpus, **given))

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from corpus.formats.sources import open_source
from corpus.naming import corpus_named
from evaluation.management.base import EvaluationCommand
from evaluation.mt.mucow import describe_score, score_suite
from evaluation.reports.errors import unmapped
from evaluation.services.results import all_sheets, summary
from wsdreview.commands import Result
from wsdreview.errors import InputError

_UNMAPPED_SHOWN = 10


class Command(EvaluationCommand):
    help = "Score an MT system's choice of senses, on the sentences from export_sentences or on a MuCoW suite."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("output", type=Path, metavar="OUTPUT", help="one translation, or one cost, a line")
        against = parser.add_mutually_exclusive_group(required=True)
        against.add_argument("--corpus", help="the corpus whose sentences were translated")
        against.add_argument("--suite", metavar="FILE", help="a MuCoW key, or the JSON file of a scoring suite")
        parser.add_argument("--lemmas", metavar="FILE", help="for a MuCoW key: the output, lemmatised")
        parser.add_argument("--to", default="", metavar="LANGUAGE", help="default: the corpus's target language")
        parser.add_argument("--name", default="", help="what to call the system")
        parser.add_argument("--encoding", default="", metavar="E", help="of the files (default: detected)")

    def handle(self, *args: Any, **options: Any) -> None:
        self.needs_database = options["suite"] is None
        super().handle(*args, **options)

    def run(self, **options: Any) -> Result:
        if options["suite"] is not None:
            paths = [options["suite"], options["output"], *filter(None, [options["lemmas"]])]
            return score_suite(*(open_source(path, options["encoding"]) for path in paths))
        if options["lemmas"]:
            raise InputError("--lemmas is for a MuCoW suite. Translations of a corpus are lemmatised for you.")
        corpus = corpus_named(options["corpus"])
        given = {"label": options["name"], "language": options["to"], "encoding": options["encoding"]}
        ids = self.read_file(corpus, "translations", file=options["output"], **given)["evaluations"]
        evaluation = corpus.evaluations.get(pk=ids[0])
        marked = all_sheets(evaluation)
        left = [{**each._asdict(), "word": each.word.name} for each in unmapped(marked)]
        return summary(evaluation, marked) | {"unmapped": left}

    def describe(self, result: Result) -> str:
        if "suite" in result:
            return describe_score(result)
        left = [
            f"Unmapped: {each['word']} → {each['translation'] or '(not found)'}, {each['instances']}"
            for each in result["unmapped"][:_UNMAPPED_SHOWN]
        ]
        return "\n".join([super().describe(result), *left])

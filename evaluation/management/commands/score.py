from typing import Any

from django.core.management.base import CommandParser

from corpus.formats.sources import open_source
from corpus.templatetags.pages import percent
from evaluation.scoring.answers import join, read_answers, read_key, read_sense_map
from evaluation.scoring.scorer import GRAINS, score
from wsdreview.commands import Result, SiteCommand
from wsdreview.errors import InputError


class Command(SiteCommand):
    help = "Score a Senseval answer file against a key."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("answers", metavar="ANSWERS", help="lines of: item id sense[/weight]...")
        parser.add_argument("key", metavar="KEY", help="lines of: item id sense...")
        parser.add_argument("--sensemap", metavar="FILE", help="each sense with its ancestors")
        parser.add_argument("--grain", choices=GRAINS, default="fine", help="coarse and mixed need --sensemap")
        parser.add_argument("--skip-unknown", action="store_true", help="leave out answers whose ids the key lacks")
        parser.add_argument("--encoding", default="", metavar="E", help="of the files (default: detected)")

    def run(self, **options: Any) -> Result:
        if options["grain"] != "fine" and not options["sensemap"]:
            raise InputError(f"Scoring at {options['grain']} grain needs a sense map. Give one with --sensemap.")

        def opened(name: str) -> tuple[str, str]:
            source = open_source(options[name], options["encoding"])
            return source.text(), source.name

        given, key = read_answers(*opened("answers")), read_key(*opened("key"))
        answers = join(given, key, options["answers"], options["key"], skip_unknown=options["skip_unknown"])
        sense_map = read_sense_map(*opened("sensemap")) if options["sensemap"] else None
        return score(answers, key, options["grain"], sense_map).as_json()

    def describe(self, result: Result) -> str:
        precision, recall = percent(result["precision"], 1), percent(result["recall"], 1)
        return (
            f"precision {precision} ({result['correct']:.2f} of {result['attempted']} attempted)\n"
            f"recall    {recall} ({result['correct']:.2f} of {result['total']} in the key)"
        )

from typing import Any

from django.core.management.base import CommandParser

from corpus.naming import corpus_named
from rules.models.releases import Release
from rules.services.releases import publish
from wsdreview.commands import Result, SiteCommand


class Command(SiteCommand):
    help = "Publish a corpus's rules as its next release."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", metavar="CORPUS")
        parser.add_argument(
            "--status",
            choices=Release.Scope.values,
            default="accepted",
            help="selected adds the rules that await review (default: accepted)",
        )
        parser.add_argument("--note", default="", help="what has changed")

    def run(self, **options: Any) -> Result:
        corpus = corpus_named(options["corpus"])
        release = publish(corpus=corpus, user=None, status=options["status"], note=options["note"])
        return {"release": release.number, "rules": release.rule_count, "words": release.word_count}

    def describe(self, result: Result) -> str:
        return "Published release {release}. Rules: {rules:,}. Words: {words:,}.".format(**result)

import sys
from typing import Any

from django.core.management.base import CommandParser

from wsdreview.commands import Result, SiteCommand
lazy from corpus.formats import conllu
lazy from corpus.formats.detect import kind_of
lazy from corpus.formats.sources import Source, open_source
lazy from rules.engine.disambiguation import Disambiguator


class Command(SiteCommand):
    help = "Choose the sense of each word of a rule set in a text file. It needs no database."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("ruleset", metavar="RULESET.json", help="a release, or export_rules --format json")
        parser.add_argument("text", metavar="TEXTFILE", help="lines of text, or CoNLL-U; - for standard input")
        parser.add_argument("--encoding", default="", help="the text's encoding, if it is detected wrongly")
        parser.add_argument("--model", help="a spaCy model's name or path, in place of the configured one")

    def run(self, **options: Any) -> Result | None:
        disambiguator = Disambiguator.load(options["ruleset"], options["model"])
        if options["text"] == "-":
            source = Source.of("standard input", sys.stdin.buffer.read(), options["encoding"])
        else:
            source = open_source(options["text"], options["encoding"])
        if kind_of(source, text := source.text()) == "conllu":
            answers = disambiguator.disambiguate_passages(conllu.sentences(source, text, disambiguator.rule_set.tagset))
        else:
            for notice in disambiguator.notices:
                self.note(notice)
            answers = disambiguator.disambiguate(source.lines(), self.note)
        if options["json"]:
            return {"results": [answer.to_json() for answer in answers]}
        for answer in answers:
            reason = "; ".join(rule.text + (f" ({rule.weight:+g})" if rule.weight else "") for rule in answer.rules)
            self.stdout.write(f"{answer.line}\t{answer.form}\t{answer.word}\t{answer.sense}\t{reason or 'fallback'}")
        return None

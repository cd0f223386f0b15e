from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from corpus.formats.records import split_names
from corpus.models import Corpus
from corpus.naming import corpus_named
from evaluation.management.base import EvaluationCommand
from evaluation.services.evaluations import start_evaluations
from evaluation.services.results import answer_file
from evaluation.systems import SYSTEMS, VARIANTS
from wsdreview.commands import Result
from wsdreview.errors import InputError


class Command(EvaluationCommand):
    help = "Learn from a corpus's training split and answer its test split, or cross-validate if it has none."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", metavar="CORPUS")
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument(
            "--system",
            type=split_names,
            action="extend",
            metavar="S",
            help=f"one or more of {', '.join(SYSTEMS)}; or paper, for all those of Carpuat and Wu",
        )
        what.add_argument("--upload", type=Path, metavar="FILE", help="score another system's answer file")
        parser.add_argument("--answers", type=Path, metavar="FILE", help="write the answers here, in Senseval's format")
        parser.add_argument("--key", type=Path, metavar="FILE", help="first give the test split this key's senses")
        parser.add_argument("--words", type=split_names, default=[], metavar="W", help="such as come.v,get")
        parser.add_argument("--release", type=int, metavar="N", help="for release (default: the latest)")
        parser.add_argument("--model", default="", help="for contextual: a Hugging Face name or a folder")
        parser.add_argument("--parallel", default="", metavar="NAME", help="for smt and unsupervised: a parallel text")
        parser.add_argument("--variant", choices=list(VARIANTS), default="plain", help="of smt")
        parser.add_argument("--name", default="", help="for --upload: what to call the system")
        parser.add_argument("--encoding", default="", metavar="E", help="of the key or upload (default: detected)")

    def run(self, **options: Any) -> Result:
        corpus, answers, systems = corpus_named(options["corpus"]), options["answers"], set(options["system"] or ())
        if answers and (len(systems) > 1 or "paper" in systems):
            raise InputError("--answers takes the answers of one system.")
        if answers and (answers.is_dir() or not answers.parent.is_dir()):
            raise InputError(f"The answers cannot be written to {answers}. Name a file in a folder that exists.")
        if options["key"]:
            self.note(self.read_file(corpus, "key", file=options["key"], encoding=options["encoding"])["summary"])
        ids = self._evaluate(corpus, options)["evaluations"]
        if answers:
            self.write_output(answer_file(corpus.evaluations.get(pk=ids[0])), answers)
        summaries = self.summaries(corpus, ids)
        return summaries[0] if len(ids) == 1 else {"systems": summaries}

    def _evaluate(self, corpus: Corpus, options: dict[str, Any]) -> Result:
        if file := options["upload"]:
            return self.read_file(corpus, "answers", file=file, label=options["name"], encoding=options["encoding"])
        if options["variant"] != "plain" and "smt" not in options["system"]:
            raise InputError("Only --system smt has variants.")
        given = {name: options[name] for name in ("words", "release", "model", "parallel")}
        job = start_evaluations(
            corpus=corpus, user=None, systems=options["system"], variants=[options["variant"]], **given
        )
        return self.run_job(job)

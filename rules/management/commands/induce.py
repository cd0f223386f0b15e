from typing import Any

from django import forms
from django.core.management.base import CommandParser

from corpus.formats.records import split_names
from corpus.naming import corpus_named
from rules.learners import DEFAULT_LEARNER, learners
from rules.learners.base import NumbersField
from rules.services.runs import start_run
from wsdreview.commands import Result, SiteCommand


class Command(SiteCommand):
    help = "Induce rules from a corpus's training sentences and select those worth reviewing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", metavar="CORPUS")
        parser.add_argument("--learner", choices=list(learners()), default=DEFAULT_LEARNER)
        parser.add_argument(
            "--words", type=split_names, default=[], metavar="W", help="such as come.v,get (default: every word)"
        )
        for learner in learners().values():
            group = parser.add_argument_group(f"options of --learner {learner.name}")
            for name, field in learner.form.base_fields.items():
                many = isinstance(field, NumbersField | forms.MultipleChoiceField)
                default = ",".join(map(str, field.initial)) if many else field.initial
                text = f"{field.label}. {field.help_text}" + ("" if default is None else f" (default: {default})")
                group.add_argument(
                    f"--{name.replace('_', '-')}",
                    type=split_names if many else str,
                    metavar="A,B" if many else "X",
                    help=text.replace("%", "%%"),
                )

    def run(self, **options: Any) -> Result:
        learner = learners()[options["learner"]]
        given = {name for one in learners().values() for name in one.defaults if options[name] is not None}
        # A script can keep one command line and vary only --learner.
        for name in sorted(given - learner.defaults.keys()):
            self.note(f"--{name.replace('_', '-')} has no effect on --learner {learner.name}.")
        run = start_run(
            corpus=corpus_named(options["corpus"]),
            learner=learner.name,
            words=options["words"],
            options={name: options[name] for name in learner.defaults if name in given},
        )
        assert run.job
        return self.run_job(run.job)

from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from corpus.formats.options import FORMAT_ALIASES, FORMAT_LABELS, ROLES, Options
from corpus.formats.records import SPLITS
from corpus.models import Corpus
from corpus.services.corpora import create_corpus, delete_corpus
from corpus.services.imports import start_import
from corpus.services.summaries import word_counts
from wsdreview.commands import Result, SiteCommand
from wsdreview.errors import InputError, Problem
from wsdreview.jobs.models import Job

_LISTED = 30


class Command(SiteCommand):
    help = "Add sense-tagged files to a corpus, which is created if it does not exist."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus")
        parser.add_argument("paths", nargs="+", type=Path, metavar="path", help="a file, folder, zip or gzip")
        parser.add_argument("--key", action="append", type=Path, default=[], help="an answer key or sense dictionary")
        parser.add_argument("--split", choices=SPLITS, default="", help="default: what the files say, else train")
        parser.add_argument("--words", action="append", default=[], help="only these, such as come.v,get.v")
        parser.add_argument("--language", default="", help="such as en; default: the corpus's, else the files'")
        parser.add_argument("--format", choices=[*FORMAT_LABELS, *FORMAT_ALIASES], type=str.lower)
        parser.add_argument("--encoding", default="", help="such as windows-1252; default: detected")
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            metavar="ROLE=COLUMN",
            help=f"a table's column, by heading or number, for one of: {', '.join(ROLES)}",
        )
        parser.add_argument("--skip-invalid", action="store_true", help="leave out bad rows and import the rest")

    def run(self, **options: Any) -> Result:
        columns = [column.partition("=") for column in options["column"]]
        if not all(equals for _, equals, _ in columns):
            raise InputError("Give a column as ROLE=COLUMN, such as --column sentence=Frase.")
        chosen = Options(
            columns={role.strip().lower(): name.strip() for role, _, name in columns},
            format=options["format"] or "",
            **{name: options[name] for name in ("words", "encoding", "language", "split", "skip_invalid")},
        )
        files, keys = ([Path(path).absolute() for path in options[name]] for name in ("paths", "key"))
        return self.import_into(
            options["corpus"], lambda corpus: start_import(corpus=corpus, files=files, keys=keys, options=chosen)
        )

    def import_into(self, name: str, start: Callable[[Corpus], Job]) -> Result:
        """Do the job that `start` submits, and return the import summary. A new corpus that gets nothing is removed."""
        existing = Corpus.objects.filter(name=name).first()
        corpus = existing or create_corpus(name=name)
        try:
            result = self.run_job(start(corpus))
        finally:
            if not existing and not corpus.imports.exists():
                delete_corpus(corpus=corpus, typed_name=corpus.name)
        for note in result.get("notes", ()):
            self.note(note)
        return {**result, "words": word_counts(corpus)}

    def describe(self, result: Result) -> str:
        words, skipped = result["words"], result["skipped"]
        lines = [result["summary"], *(f"  {Problem(**problem)}" for problem in skipped[:_LISTED])]
        if len(skipped) > _LISTED:
            lines.append(f"  … and {len(skipped) - _LISTED:,} more, which --json lists")
        lines.append(f"{result['corpus']} now has:")
        for name in sorted(words, key=lambda name: -words[name]["instances"])[:_LISTED]:
            senses = [f"{label} {count:,}" for label, count in words[name]["senses"].items()]
            shown = ", ".join(senses[:4]) + (f" and {len(senses) - 4} more" if len(senses) > 4 else "")
            lines.append(f"  {name:<16} {words[name]['instances']:>7,}  {shown or 'untagged'}")
        if len(words) > _LISTED:
            lines.append(f"  … and {len(words) - _LISTED:,} more words")
        return "\n".join(lines)

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from corpus.features import SETTINGS
from corpus.formats.records import SPLITS
from corpus.naming import corpus_named
from corpus.services.exports import EXPORT_FORMATS, Selection, export_corpus, feature_files
from wsdreview.commands import Result, SiteCommand
from wsdreview.errors import InputError
lazy from corpus.formats.featuretables import zipped


class Command(SiteCommand):
    help = (
        "Write a corpus, or its feature tables. For arff and c45, an --output that is a folder or a .zip gets "
        "a table for each word; NAME.arff or NAME.names gets one table."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus")
        parser.add_argument("--format", choices=EXPORT_FORMATS, default="jsonl")
        parser.add_argument("--words", action="append", default=[], help="only these, such as come.v,get.v")
        parser.add_argument("--split", choices=SPLITS, help="default: all")
        parser.add_argument("--setting", choices=SETTINGS, help="for arff and c45; default: all the paper's features")
        self.add_output_argument(parser)

    def run(self, **options: Any) -> Result | None:
        if options["json"] and not options["output"]:
            raise InputError(f"With --json, give --output a file for the {options['format']} export.")
        self.export(options)
        return {"output": str(options["output"])} if options["json"] else None

    def export(self, options: dict[str, Any]) -> None:
        corpus = corpus_named(options["corpus"])
        selection = Selection(corpus, options["words"], [options["split"]] if options["split"] else SPLITS)
        format, output = options["format"], options["output"] and Path(options["output"])
        what = {"selection": selection, "format": format, "setting": options["setting"] or ""}
        suffix = output.suffix.lower() if output else ""
        if format == "c45" and suffix in (".names", ".data"):
            for name, lines in feature_files(**what, together=True):
                self.write_output(lines, output.with_suffix(Path(name).suffix))
        elif output and (output.is_dir() if format == "arff" else format == "c45" and suffix != ".zip"):
            output.mkdir(exist_ok=True)
            for name, lines in feature_files(**what):
                self.write_output(lines, output / name)
        elif format == "arff" and suffix == ".zip":
            self.write_output(zipped(feature_files(**what)), output)
        elif format != "c45":
            chunks = export_corpus(**what, together=True).chunks
            self.write_output((chunk.decode() for chunk in chunks), output)
        elif not output and self.stdout.isatty():
            raise InputError("C4.5 tables are several files. Give --output a folder, a .zip or a .names file.")
        else:
            self.write_output(export_corpus(**what).chunks, output)

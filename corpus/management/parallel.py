"""The arguments that name parallel text, which `align` and `import_parallel` share."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from corpus.formats.records import split_names
from corpus.services.parallel import Files


def add_file_arguments(parser: CommandParser) -> None:
    parser.add_argument("source", type=Path, help="sentences, one a line; or a table, TMX, or folder or zip of any")
    parser.add_argument("target", type=Path, nargs="?", help="their translations, line for line")
    parser.add_argument("--from", required=True, metavar="LANGUAGE", help="of the sentences, such as en")
    parser.add_argument("--to", required=True, metavar="LANGUAGE", help="of the translations, such as pt")
    parser.add_argument("--columns", default="", metavar="A,B", help="a table's two columns, by heading or number")
    parser.add_argument("--encoding", default="", help="such as windows-1252; default: detected")


def files_of(options: dict[str, Any]) -> Files:
    paths = [str(Path(options[name]).absolute()) for name in ("source", "target") if options[name]]
    return Files(paths, options["from"], options["to"], split_names(options["columns"]), options["encoding"])

"""What every command shares: `--json`, a ready database, jobs run in place, and errors without a traceback."""

import json
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError

from wsdreview.database import prepare_database
from wsdreview.errors import InputError
from wsdreview.jobs.inline import holding_jobs, run_here
from wsdreview.jobs.models import Job

Result = dict[str, Any]
SECONDS_BETWEEN_LINES = 2


class SiteCommand(BaseCommand):
    """A subclass defines `add_arguments`, `run` and usually `describe`."""

    needs_database = True
    #: False for a server, whose jobs are for the workers.
    runs_jobs = True
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *["--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color"]
    }

    def run(self, **options: Any) -> Result | None:
        """Do the work. The result is printed as JSON or through `describe`; None prints nothing."""
        raise NotImplementedError

    def describe(self, result: Result) -> str:
        """The result as a person reads it."""
        return result.get("summary") or "\n".join(f"{name}: {value}" for name, value in result.items())

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
        return parser

    def handle(self, *args: Any, **options: Any) -> None:
        with _plain_errors():
            if self.needs_database:
                prepare_database()
            if self.needs_database and self.runs_jobs:
                with holding_jobs():
                    result = self.run(**options)
            else:
                result = self.run(**options)
        if result is not None:
            self.stdout.write(json.dumps(result, ensure_ascii=False) if options["json"] else self.describe(result))

    def note(self, text: str) -> None:
        """Tell the user how things are going, on standard error."""
        self.stderr.write(text, style_func=str)

    def run_job(self, job: Job) -> Result:
        """Do a job that this command submitted, showing its progress. Returns its result without the page link."""
        self.note(job.title)
        next_line = time.monotonic() + SECONDS_BETWEEN_LINES

        def show() -> None:
            nonlocal next_line
            if time.monotonic() >= next_line:
                next_line = time.monotonic() + SECONDS_BETWEEN_LINES
                for done, total, note in Job.objects.active().filter(pk=job.pk).values_list("done", "total", "note"):
                    self.note(f"  {note or 'Working'}" + (f": {done:,} of {total:,}" if total else ""))

        return {name: value for name, value in run_here(job, show).items() if name != "url"}

    def add_output_argument(self, parser: CommandParser) -> None:
        parser.add_argument("--output", "-o", type=Path, metavar="FILE", help="write here, not to standard output")

    def write_output(self, chunks: Iterable[str] | Iterable[bytes], output: str | Path | None) -> None:
        """Stream an export to standard output, or to a file that is replaced only once the export is whole."""
        if output is not None:
            _write_file((chunk.encode() if isinstance(chunk, str) else chunk for chunk in chunks), Path(output))
            return
        for chunk in chunks:
            if isinstance(chunk, str):
                self.stdout.write(chunk, ending="")
            else:
                self.stdout.buffer.write(chunk)


def _write_file(chunks: Iterable[bytes], path: Path) -> None:
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist.")
    if path.is_symlink() or (path.exists() and not path.is_file()):  # Such as /dev/stdout, which must stay what it is.
        with path.open("wb") as file:
            file.writelines(chunks)
        return
    draft = path.with_name(f".wsdreview-{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.writelines(chunks)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise CommandError(str(error)) from error
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        raise CommandError(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from error
    except OperationalError as error:
        raise CommandError(f"The database cannot be used: {str(error).strip()}") from error
    except KeyboardInterrupt:
        raise CommandError("Interrupted.", returncode=130) from None

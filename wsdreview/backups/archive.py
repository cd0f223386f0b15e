"""The archive is a zip of `manifest.json` and, for each table, a file with a JSON array a row."""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import ValidationError
from django.db import IntegrityError

from wsdreview.errors import InputError

FORMAT = "wsdreview-backup"
VERSION = 1
MANIFEST = "manifest.json"
BATCH_BYTES = 1_000_000
# zipfile raises RuntimeError for a flag that it cannot honour, such as encryption.
_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    LookupError,
    TypeError,
    ValueError,
    ValidationError,
    IntegrityError,
)


@dataclass
class Manifest:
    created: str
    #: Pairs of an app's label and a migration's name.
    migrations: list[Any]
    #: By each table's label, its "columns", its number of "rows" and the "last_id" that it gave out.
    tables: dict[str, dict[str, Any]]
    format: str = FORMAT
    version: int = VERSION

    def summary(self) -> dict[str, Any]:
        return {"created": self.created, "rows": {label: table["rows"] for label, table in self.tables.items()}}


def describe_rows(rows: dict[str, int]) -> str:
    """Enough for a person to see that this is the site that they meant."""
    headline = {
        "users": "accounts.user",
        "corpora": "corpus.corpus",
        "rules": "rules.rule",
        "verdicts": "rules.verdict",
    }
    return ", ".join(f"{name}: {rows.get(label, 0):,}" for name, label in headline.items())


def _as_text(value: object) -> str:
    """In a form that the field's `to_python` reads. Django's own encoder would drop the microseconds."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def write_rows(archive: ZipFile, label: str, rows: Iterable[Sequence[object]]) -> int:
    encoder, count = json.JSONEncoder(default=_as_text, separators=(",", ":")), 0
    with archive.open(f"{label}.jsonl", "w", force_zip64=True) as file:
        for row in rows:
            file.write(f"{encoder.encode(row)}\n".encode())
            count += 1
    return count


def read_batches(archive: ZipFile, label: str) -> Iterator[list[list[Any]]]:
    """Reaching the end of the file checks its checksum."""
    with archive.open(f"{label}.jsonl") as file:
        while lines := file.readlines(BATCH_BYTES):
            yield [json.loads(line) for line in lines]


def write_manifest(archive: ZipFile, manifest: Manifest) -> None:
    archive.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1))


def read_manifest(archive: ZipFile) -> Manifest:
    fields = json.loads(archive.read(MANIFEST))
    if fields["format"] != FORMAT:
        raise ValueError("its manifest is another program's")
    if fields["version"] > VERSION:
        raise InputError("The archive is from a later version of wsdreview. Upgrade first.")
    return Manifest(**fields)


@contextmanager
def reading(path: Path) -> Iterator[ZipFile]:
    """Open an archive, and report as damage whatever goes wrong with making sense of it."""
    try:
        with ZipFile(path) as archive:
            yield archive
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{path} is damaged or is not a wsdreview backup ({error}). Nothing was changed.") from error

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import connection, transaction
from django.utils import timezone

from wsdreview.backups.archive import Manifest, read_manifest, reading, write_manifest, write_rows
from wsdreview.backups.counters import last_id
from wsdreview.backups.tables import BULKY, REPLACED, Table, applied_migrations, lasting, stored_fields, tables_at
from wsdreview.errors import InputError


def back_up(*, path: Path) -> Manifest:
    """Write the site as it is at this moment. The file appears only when it is whole, readable by its owner alone."""
    _check_destination(path)
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".wsdreview-", suffix=".part", delete=False) as draft:
        try:
            with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=3) as archive, _snapshot():
                manifest = _write_site(archive)
            draft.flush()
            os.fsync(draft.fileno())
            draft.close()
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    return manifest


def _check_destination(path: Path) -> None:
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist.")
    if path.exists() and not (path.is_file() and _is_backup(path)):
        raise InputError(f"{path} exists and is not an earlier backup, so it is left alone. Name a new file.")


def _is_backup(path: Path) -> bool:
    try:
        with reading(path) as archive:
            read_manifest(archive)
    except InputError:
        return False
    return True


@contextmanager
def _snapshot() -> Iterator[None]:
    """A transaction that sees one moment and makes no writer wait."""
    if connection.vendor == "postgresql":
        with transaction.atomic(durable=True), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    # Django's own transactions are IMMEDIATE here, and would hold the one write lock throughout.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write_site(archive: ZipFile) -> Manifest:
    """The models are those of the database's migrations, so a site can be backed up just before it is upgraded."""
    manifest = Manifest(timezone.now().isoformat(timespec="seconds"), applied_migrations(), {})
    for label, table in lasting(tables_at(manifest.migrations)).items():
        columns = [field.attname for field in stored_fields(table)]
        rows = write_rows(archive, label, _rows(table, columns))
        manifest.tables[label] = {"columns": columns, "rows": rows, "last_id": last_id(table)}
    write_manifest(archive, manifest)
    return manifest


def _rows(table: Table, columns: list[str]) -> Iterator[Sequence[Any]]:
    replaced = REPLACED.get(table._meta.label_lower, {})
    chunk = 10 if table._meta.label_lower in BULKY else 1000
    for row in table._base_manager.order_by("pk").values_list(*columns).iterator(chunk):
        yield [replaced.get(name, value) for name, value in zip(columns, row, strict=True)] if replaced else row

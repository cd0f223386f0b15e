from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import DateField, Field, JSONField, Value

from wsdreview.backups.archive import Manifest, read_batches, read_manifest, reading
from wsdreview.backups.counters import skip_ids
from wsdreview.backups.tables import Table, applied_migrations, lasting, project_labels, stored_fields, tables_at
from wsdreview.errors import InputError

#: A site that was only started and never used may have these: the first admin's link and housekeeping jobs.
NOT_DATA = {"accounts.accountlink", "jobs.job"}


def restore(*, path: Path) -> Manifest:
    """Build the archive's own tables, fill them and migrate them to this version, all in one transaction."""
    # SQLite can alter tables in a transaction only if foreign keys were switched off before it began.
    with connection.constraint_checks_disabled(), transaction.atomic():
        with reading(path) as archive:
            manifest = read_manifest(archive)
            migrations = [(app, name) for app, name in manifest.migrations]
            tables = lasting(tables_at(migrations))
            if not tables or tables.keys() - manifest.tables.keys():
                raise ValueError("a table is missing")
            _drop_unused_site()
            for migration in migrations:
                if migration not in applied_migrations():
                    MigrationExecutor(connection).migrate([migration])
            for label, table in tables.items():
                _load(archive, table, manifest.tables[label]["columns"], manifest.tables[label]["rows"])
            last_ids = {label: int(manifest.tables[label].get("last_id", 0)) for label in tables}
            connection.check_constraints()
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
                cursor.execute(statement)
        call_command("migrate", verbosity=0, skip_checks=True)
        # After migrating, since SQLite forgets the counter of a table that is altered.
        for label, table in lasting(tables_at(applied_migrations())).items():
            skip_ids(table, last_ids.get(label, 0))
    # Without statistics, PostgreSQL plans its first queries as if every table were empty.
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
    return manifest


def _drop_unused_site() -> None:
    """Dropping the tables, unlike migrating backwards, works whatever the later migrations did."""
    tables = tables_at(applied_migrations())
    _refuse_if_used(tables)
    with connection.schema_editor() as editor:
        if tables and connection.vendor == "postgresql":
            # Someone may have signed up since the first look, which took no lock so as not to stall a site in use.
            editor.execute(f"LOCK TABLE {', '.join(editor.quote_name(table._meta.db_table) for table in tables)}")
            _refuse_if_used(tables)
        for table in tables:
            if not table._meta.auto_created:
                editor.delete_model(table)
    if tables:
        MigrationRecorder(connection).migration_qs.filter(app__in=project_labels()).delete()


def _refuse_if_used(tables: list[Table]) -> None:
    if any(table._base_manager.exists() for label, table in lasting(tables).items() if label not in NOT_DATA):
        raise InputError(
            "This site already has data, and restore never overwrites any. "
            "Set WSDREVIEW_HOME to a new folder or DATABASE_URL to an empty database, and restore before serving."
        )


def _load(archive: ZipFile, table: Table, columns: list[str], rows: int) -> None:
    label, fields = table._meta.label_lower, {field.attname: field for field in stored_fields(table)}
    if set(columns) != set(fields):
        raise ValueError(f"the columns of {label} are not those of its migrations")
    for field in fields.values():
        if isinstance(field, DateField):
            # Or the rows would be dated today. The class is this restore's own copy.
            field.auto_now = field.auto_now_add = False
    loaded = 0
    for batch in read_batches(archive, label):
        objects = [
            table(**{name: _decode(fields[name], value) for name, value in zip(columns, row, strict=True)})
            for row in batch
        ]
        try:
            loaded += len(table._base_manager.bulk_create(objects, batch_size=1000))
        except DataError as error:
            raise InputError(f"A value in {label} does not fit this database: {error} Nothing was changed.") from error
    if loaded != rows:
        raise ValueError(f"{label} has {loaded} rows of {rows}")


def _decode(field: Field[Any, Any], value: object) -> object:
    if value is None and isinstance(field, JSONField) and not field.null:
        return Value(None, JSONField())
    return field.to_python(value)

"""Writes tuples straight to a table. Making a model instance for each would take most of a run's time."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from django.db import connection, models

from wsdreview.batches import batches

#: The most parameters that every SQLite takes in one statement.
PARAMETERS = 999


def insert(model: type[models.Model], names: Sequence[str], rows: Sequence[tuple[Any, ...]], **shared: Any) -> None:
    """`rows` hold the named columns, with JSON as text. The other columns get their `shared` value or their default."""
    others = [
        field
        for field in model._meta.concrete_fields
        if field.column not in names and not field.primary_key and not field.generated
    ]
    rest = tuple(field.get_db_prep_save(shared.get(field.attname, field.get_default()), connection) for field in others)
    columns = [connection.ops.quote_name(str(name)) for name in [*names, *(field.column for field in others)]]
    head = f"INSERT INTO {connection.ops.quote_name(model._meta.db_table)} ({', '.join(columns)}) VALUES "
    marks, size = f"({', '.join(['%s'] * len(columns))})", PARAMETERS // len(columns)
    chunks = [list(chain(*(row + rest for row in batch))) for batch in batches(rows, size)]
    with connection.cursor() as cursor:
        for alike in filter(None, [chunks[:-1], chunks[-1:]]):
            cursor.executemany(head + ", ".join([marks] * (len(alike[0]) // len(columns))), alike)


def update(model: type[models.Model], names: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> None:
    """Each row holds the named columns and then the id."""
    quote = connection.ops.quote_name
    changes = ", ".join(f"{quote(name)} = %s" for name in names)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {quote(model._meta.db_table)} SET {changes} WHERE id = %s", rows)

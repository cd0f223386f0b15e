"""Writes tuples straight to a table, since making a model instance for each takes longer than storing it."""

from collections.abc import Mapping, Sequence
from itertools import chain
from types import NoneType
from typing import Any

from django.db import connection, models

from wsdreview.batches import batches

#: The most parameters that every SQLite takes in one statement.
PARAMETERS = 999

_LITERALS = {None: "NULL", False: "FALSE", True: "TRUE"}


def _marked(column: Sequence[Any]) -> tuple[str, list[Any]]:
    """A column's SQL, and what to bind for it. SQLite's driver binds a number seven times as fast as None or a bool."""
    types = set(map(type, column))
    if types in ({NoneType}, {bool}) and len(set(column)) == 1:
        return _LITERALS[column[0]], []
    return ("%s = 1", list(map(int, column))) if types == {bool} else ("%s", list(column))


class Insert:
    """Rows that are made ready before a transaction and written in it, so that it holds SQLite's lock briefly.

    `rows` hold the named columns, with JSON as text. The other columns get their `shared` value or their default.
    """

    def __init__(
        self,
        model: type[models.Model],
        names: Sequence[str],
        rows: Sequence[tuple[Any, ...]],
        *,
        skip_existing: bool = False,
        **shared: Any,
    ) -> None:
        columns = {name: _marked(column) for name, column in zip(names, zip(*rows, strict=True), strict=bool(rows))}
        for field in model._meta.concrete_fields:
            if field.column not in names and not field.primary_key and not field.generated:
                value = field.get_db_prep_save(shared.get(field.attname, field.get_default()), connection)
                mark, values = _marked([value])
                columns[str(field.column)] = mark, values * len(rows)
        quote = connection.ops.quote_name
        self._head = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) VALUES "
        self._row = f"({', '.join(mark for mark, _ in columns.values())})"
        self._tail = " ON CONFLICT DO NOTHING" if skip_existing else ""
        self._bound = [name for name, (_, values) in columns.items() if values]
        flat = chain.from_iterable(zip(*(columns[name][1] for name in self._bound), strict=True))
        self._chunks = list(batches(flat, PARAMETERS - PARAMETERS % len(self._bound))) if rows else []

    def translate(self, name: str, new: Mapping[Any, Any]) -> None:
        """Replace each value of a column, for ids that are not known until the transaction."""
        for chunk in self._chunks:
            places = slice(self._bound.index(name), None, len(self._bound))
            chunk[places] = map(new.__getitem__, chunk[places])

    def run(self) -> None:
        with connection.cursor() as cursor:
            for alike in filter(None, [self._chunks[:-1], self._chunks[-1:]]):
                cursor.executemany(self._statement(alike[0]), alike)

    def run_for_ids(self) -> list[int]:
        """The new rows' ids, in the order of the rows."""
        ids: list[int] = []
        with connection.cursor() as cursor:
            for chunk in self._chunks:
                cursor.execute(f"{self._statement(chunk)} RETURNING id", chunk)
                # SQLite returns them in any order, but both databases number rows as they are listed.
                ids += sorted(pk for (pk,) in cursor.fetchall())
        return ids

    def _statement(self, chunk: list[Any]) -> str:
        return self._head + ", ".join([self._row] * (len(chunk) // len(self._bound))) + self._tail


def update(model: type[models.Model], names: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> None:
    """Each row holds the named columns and then the id."""
    quote = connection.ops.quote_name
    changes = ", ".join(f"{quote(name)} = %s" for name in names)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {quote(model._meta.db_table)} SET {changes} WHERE id = %s", rows)

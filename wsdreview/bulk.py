"""Writes tuples straight to a table, since making a model instance for each takes longer than storing it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice, repeat
from types import NoneType
from typing import Any

from django.db import connection, models

from wsdreview.batches import batches

#: The most parameters that every SQLite takes in one statement.
PARAMETERS = 999

_LITERALS = {None: "NULL", False: "FALSE", True: "TRUE"}


def _marked(column: Sequence[Any]) -> tuple[str, list[Sequence[Any]]]:
    """A column's SQL, and what to bind for it. SQLite's driver binds a number seven times as fast as None or a bool."""
    types = set(map(type, column))
    if types in ({NoneType}, {bool}) and len(set(column)) == 1:
        return _LITERALS[column[0]], []
    return ("%s = 1", [list(map(int, column))]) if types == {bool} else ("%s", [column])


class Insert:
    """Rows that are made ready before a transaction and written in it, so that it holds SQLite's lock briefly.

    `rows` hold the named columns, with JSON as text. The other columns get their `shared` value or their default.
    `lookups` has the SQL that finds a column's value, and a row then holds one value for each %s in it.
    """

    def __init__(
        self,
        model: type[models.Model],
        names: Sequence[str],
        rows: Sequence[tuple[Any, ...]],
        *,
        skip_existing: bool = False,
        lookups: Mapping[str, str] | None = None,
        **shared: Any,
    ) -> None:
        marks: dict[str, str] = {}
        given, bound = zip(*rows, strict=True), list[Iterable[Any]]()
        for name in names:
            if lookups and name in lookups:
                marks[name], columns = lookups[name], list(islice(given, lookups[name].count("%s")))
            else:
                marks[name], columns = _marked(next(given, ()))
            bound += columns
        for field in model._meta.concrete_fields:
            if field.column not in names and not field.primary_key and not field.generated:
                value = field.get_db_prep_save(shared.get(field.attname, field.get_default()), connection)
                marks[str(field.column)], columns = _marked([value])
                bound += [repeat(value, len(rows)) for _ in columns]
        quote = connection.ops.quote_name
        self._head = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, marks))}) VALUES "
        self._row, self._tail = f"({', '.join(marks.values())})", " ON CONFLICT DO NOTHING" if skip_existing else ""
        self._width = self._row.count("%s")
        values = chain.from_iterable(zip(*bound, strict=True))
        self._chunks = list(batches(values, PARAMETERS // self._width * self._width)) if rows else []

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
        return self._head + ", ".join([self._row] * (len(chunk) // self._width)) + self._tail


def update(model: type[models.Model], names: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> None:
    """Each row holds the named columns and then the id."""
    quote = connection.ops.quote_name
    changes = ", ".join(f"{quote(name)} = %s" for name in names)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {quote(model._meta.db_table)} SET {changes} WHERE id = %s", rows)

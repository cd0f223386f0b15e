"""The last id that each table gave out. Ids of deleted rows live on in stored answers and in clients' hands."""

from django.db import connection

from wsdreview.backups.tables import Table


def last_id(table: Table) -> int:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT MAX(seq) FROM sqlite_sequence WHERE name = %s", [table._meta.db_table])
        else:
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", _key(table))
        return cursor.fetchone()[0] or 0


def skip_ids(table: Table, last: int) -> None:
    """Give the table's next rows higher ids than this."""
    if last <= last_id(table):
        return
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table._meta.db_table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table._meta.db_table, last])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [*_key(table), last])


def _key(table: Table) -> list[str]:
    return [table._meta.db_table, str(table._meta.pk.column)]

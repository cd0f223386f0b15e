"""Creating and upgrading the database's tables without a set-up step."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.files import locks
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from wsdreview.errors import InputError

_MIGRATION_LOCK = 0x777364  # Any number that no other program uses as an advisory lock.


def prepare_database(*, upgrade: bool = False) -> None:
    """Migrate an embedded or empty database. Other hosts may be using a shared one, so that needs `upgrade`."""
    with _alone():
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if connection.vendor != "sqlite" and executor.loader.applied_migrations and not upgrade:
            raise InputError("The database is from an earlier version. Back it up, then run `wsdreview migrate`.")
        call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def _alone() -> Iterator[None]:
    if connection.vendor == "sqlite":
        # Held before the first connection too, since two that turn a new file to WAL at once do not wait their turn.
        with (settings.HOME / "migrate.lock").open("a") as file:
            locks.lock(file, locks.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])

"""Django's SQLite backend, with writers that queue for their turn.

SQLite makes a blocked writer sleep and try again, ever less often, so under load the one that has waited longest is
the least likely to be next. Waiting on a lock instead wakes it when the database is free. SQLite still does the locking
that matters.
"""

import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.files import locks
from django.db import OperationalError
from django.db.backends.sqlite3 import base

#: A file lock cannot time out, so the threads of a process first queue here.
_queues: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._turn = ExitStack()
        self.execute_wrappers.append(self._execute_in_turn)

    def _execute_in_turn(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        if self.connection.in_transaction or not sql.startswith(("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")):
            return execute(sql, *arguments)
        try:
            self._wait_for_turn()
            return execute(sql, *arguments)
        finally:
            if not self.connection.in_transaction:
                self._turn.close()

    def _wait_for_turn(self) -> None:
        self._turn.close()  # After some errors SQLite ends a transaction by itself.
        name = str(self.settings_dict["NAME"])
        if not _queues[name].acquire(timeout=self.settings_dict["OPTIONS"]["timeout"]):
            raise OperationalError("database is locked")
        self._turn.callback(_queues[name].release)
        path = Path(f"{name}-turn")
        locks.lock(self._turn.enter_context(path.open("ab", buffering=0)), locks.LOCK_EX)

    def commit(self) -> None:
        super().commit()
        self._turn.close()

    def rollback(self) -> None:
        with self._turn:
            super().rollback()

    def close(self) -> None:
        with self._turn:
            super().close()

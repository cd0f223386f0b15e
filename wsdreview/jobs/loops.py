"""Loops that must outlive a database or broker that is down for a while."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError, connection

logger = logging.getLogger(__name__)


def survive(step: Callable[[], object]) -> bool:
    """Take the step and say whether it worked. After a failure, the next step gets a new connection."""
    try:
        step()
    except (OperationalError, InterfaceError) as error:
        logger.warning("The database cannot be used", extra={"step": step.__name__, "error": str(error).strip()})
    except Exception:
        logger.exception("A background step failed", extra={"step": step.__name__})
    else:
        return True
    connection.close()
    return False


@contextmanager
def repeating(step: Callable[[], object], seconds: float) -> Iterator[None]:
    """Take the step again and again in a thread, for as long as the block lasts."""
    ended = threading.Event()

    def loop() -> None:
        pause = seconds
        while not ended.wait(pause):
            pause = seconds if survive(step) else max(seconds, 1)
        connection.close()

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join(timeout=5)

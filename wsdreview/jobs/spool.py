"""Kombu's filesystem transport, with messages that appear whole and are taken once.

The stock channel lets a worker read a message that is still being written, which crashes the worker.
"""

import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps, loads


class Channel(filesystem.Channel):
    # Kombu's two base classes give the message's parameter different names.
    def _put(self, queue: str, message: dict[str, Any], **kwargs: Any) -> None:  # type: ignore[override]
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4().hex}.{queue}.draft")
        draft.write_text(dumps(message), "utf-8")
        draft.rename(draft.with_suffix(".msg"))

    def _get(self, queue: str, timeout: float | None = None) -> dict[str, Any]:
        for message in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            try:
                taken = message.rename(message.with_suffix(".taken"))
                text = taken.read_text("utf-8")
                taken.unlink()
            except FileNotFoundError:  # Another worker was quicker.
                continue
            return loads(text)
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel

"""Log records as one JSON object a line, or as text. Both keep the fields passed as `extra`."""

import json
import logging
from datetime import UTC, datetime

_BUILT_IN = {*vars(logging.makeLogRecord({})), "message", "asctime"}


def _extra(record: logging.LogRecord) -> dict[str, object]:
    """The plain values only: libraries attach whole requests, whose addresses may hold a one-time link."""
    fields = vars(record).items()
    return {name: value for name, value in fields if name not in _BUILT_IN and isinstance(value, str | int | float)}


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **_extra(record),
        }
        if record.exc_info:
            entry["traceback"] = self.formatException(record.exc_info)
        return json.dumps(entry, ensure_ascii=False)


class TextFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        fields = [f"{name}={value!r}" for name, value in _extra(record).items()]
        return " ".join([self.formatTime(record, "%H:%M:%S"), record.levelname.lower(), record.message, *fields])

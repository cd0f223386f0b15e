"""The rule set's own document, with a rule on each line."""

import json
from collections.abc import Iterator
from typing import Any

from rules.exports.base import Contents, Format, Written
lazy from rules.engine.document import Document

compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode


def _chunks(contents: Contents) -> Iterator[str]:
    yield compact(contents.head).removesuffix("}") + ',"rules":['
    for number, rule in enumerate(contents.rules):
        yield (",\n" if number else "\n") + compact(rule)
    yield "\n]}\n"


def schema() -> dict[str, Any]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | Document.model_json_schema() | {"title": "wsdreview rule set"}


FORMAT = Format(
    name="json",
    label="JSON",
    description="The whole rule set, for the disambiguate command and the Python API.",
    suffix=".json",
    media_type="application/json",
    write=lambda contents: Written(_chunks(contents), []),
)

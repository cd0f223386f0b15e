"""Limits on what a request may carry, so that whatever passes can be stored in either database."""

import re
from collections.abc import Iterable, Mapping
from io import BytesIO
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import QueryDict
from rest_framework import parsers

from wsdreview.errors import InputError

MAX_DEPTH = 20
#: A serializer checks each item of a list before its length. The longest rule has 12,000 values.
MAX_ITEMS = 20_000
MAX_INTEGER = 2**63 - 1
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_TOO_DEEP = f"The JSON is nested more than {MAX_DEPTH} levels deep."


def check_texts(texts: Iterable[str]) -> None:
    if _UNSTORABLE.search("".join(texts)):
        raise InputError("The request holds a NUL character or half of a surrogate pair, which text cannot contain.")


def check_fields(fields: QueryDict) -> QueryDict:
    check_texts(text for _, values in fields.lists() for text in values)
    return fields


def check_json(document: object) -> None:
    level, items = [document], 0
    for _ in range(MAX_DEPTH + 1):
        below: list[object] = []
        texts = []
        for value in level:
            if isinstance(value, str):
                texts.append(value)
            elif isinstance(value, dict):
                texts += value
                below += value.values()
            elif isinstance(value, list):
                below += value
            elif isinstance(value, int | float) and abs(value) > MAX_INTEGER:
                raise InputError("The JSON holds a number that is too large.")
        if (items := items + len(below)) > MAX_ITEMS:
            raise InputError(f"The JSON holds more than {MAX_ITEMS:,} values.")
        check_texts(texts)
        if not below:
            return
        level = below
    raise InputError(_TOO_DEEP)


def _bounded(stream: IO[bytes]) -> BytesIO:
    body = stream.read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
    if len(body) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        raise RequestDataTooBig
    return BytesIO(body)


Context = Mapping[str, Any] | None


class JSONParser(parsers.JSONParser):
    def parse(self, stream: IO[bytes], media_type: str | None = None, parser_context: Context = None) -> Any:
        try:
            document = super().parse(_bounded(stream), media_type, parser_context)
        except RecursionError:
            raise InputError(_TOO_DEEP) from None
        check_json(document)
        return document


class FormParser(parsers.FormParser):
    def parse(self, stream: IO[bytes], media_type: str | None = None, parser_context: Context = None) -> Any:
        body = _bounded(stream)
        # curl labels any body as a form, and JSON would pass for one with none of the expected fields.
        if body.getvalue().lstrip()[:1] in (b"{", b"["):
            raise InputError("The body looks like JSON. Send it with the header Content-Type: application/json.")
        return check_fields(super().parse(body, media_type, parser_context))


class MultiPartParser(parsers.MultiPartParser):
    def parse(self, stream: IO[bytes], media_type: str | None = None, parser_context: Context = None) -> Any:
        parsed = super().parse(stream, media_type, parser_context)
        check_fields(parsed.data)
        return parsed

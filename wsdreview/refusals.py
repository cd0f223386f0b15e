"""Which exceptions are the caller's fault, and with what status pages and the API answer them."""

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.db import DataError
from django.http import Http404

from wsdreview.errors import ConflictError, InputError


class TooLargeError(InputError):
    """The request is past a limit of size."""


def upload_too_large() -> TooLargeError:
    limit = settings.MAX_UPLOAD_BYTES // 2**20
    return TooLargeError(f"An upload may have at most {limit} MB. Zip the files, or send fewer.")


def as_input_error(error: Exception) -> InputError | None:
    if isinstance(error, InputError):
        return error
    if isinstance(error, RequestDataTooBig):
        return TooLargeError(f"The request is larger than {settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 1e6:g} MB.")
    if isinstance(error, TooManyFieldsSent):
        return TooLargeError(f"The request has more than {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS} fields.")
    if isinstance(error, TooManyFilesSent):
        return TooLargeError(f"The request has more than {settings.DATA_UPLOAD_MAX_NUMBER_FILES} files. Zip them.")
    # PostgreSQL's and SQLite's ways of refusing a value that does not fit its column.
    if isinstance(error, DataError) or (isinstance(error, OverflowError) and "SQLite" in str(error)):
        return InputError("A number or a text in the request is too large to be stored.")
    return None


def reason_missing(error: Http404) -> str:
    """The reason that was given with the error, if any. Django's own names a model, and is not for users."""
    return "" if str(error).endswith("matches the given query.") else str(error)


def status_of(error: InputError) -> int:
    if isinstance(error, ConflictError):
        return 409
    return 413 if isinstance(error, TooLargeError) else 400

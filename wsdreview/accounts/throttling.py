"""The API's rate limit.

A request appends one byte to a file for its user and minute, and the file's length is the count. Appending is atomic,
so all the web processes of a host share one exact count, with no lock, no database write and no need for Redis.
"""

import time

from django.conf import settings
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle
lazy from rest_framework.views import APIView


def count_request(user_id: int, minute: int) -> int:
    """Count a request, and return how many the user has made in that minute."""
    folder = settings.HOME / "rates" / str(user_id)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / str(minute)).open("ab", buffering=0) as file:
        file.write(b".")
        count = file.tell()
    if count == 1:
        for path in folder.iterdir():
            if path.name.isdigit() and int(path.name) < minute:
                path.unlink(missing_ok=True)
    return count


class UserThrottle(BaseThrottle):
    def allow_request(self, request: Request, view: APIView) -> bool:
        if not settings.API_REQUESTS_A_MINUTE or request.user.pk is None:
            return True
        try:
            return count_request(request.user.pk, int(time.time() // 60)) <= settings.API_REQUESTS_A_MINUTE
        except OSError:
            # A full disk must not stop people from reading their rules.
            return True

    def wait(self) -> float:
        return 60 - time.time() % 60

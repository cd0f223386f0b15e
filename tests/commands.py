"""Runs a command in the test's own process."""

import io
import json

from django.core.management import call_command


def command(*arguments):
    """Its standard output."""
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=io.StringIO())
    return output.getvalue()


def result_of(*arguments):
    """What it prints with --json."""
    return json.loads(command(*arguments, "--json"))

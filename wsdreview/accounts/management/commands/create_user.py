import os
import sys
from getpass import getpass
from typing import Any

from django.core.management.base import CommandParser

from wsdreview.accounts.services.users import create_user
from wsdreview.commands import Result, SiteCommand
from wsdreview.errors import InputError


class Command(SiteCommand):
    help = "Create a user. The password comes from WSDREVIEW_PASSWORD or a prompt."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--admin", action="store_true", help="let the user see every corpus and manage users")

    def run(self, **options: Any) -> Result:
        password = os.environ.get("WSDREVIEW_PASSWORD") or _ask_password()
        user = create_user(name=options["name"], password=password, admin=options["admin"])
        return {"user": user.username, "admin": user.is_superuser}

    def describe(self, result: Result) -> str:
        return f"Created the {'admin' if result['admin'] else 'user'} {result['user']}."


def _ask_password() -> str:
    if not sys.stdin.isatty():
        raise InputError("There is no terminal to ask for a password. Set WSDREVIEW_PASSWORD.")
    try:
        password, again = getpass("Password: "), getpass("Repeat the password: ")
    except EOFError:
        raise InputError("No password was given.") from None
    if password != again:
        raise InputError("The two passwords differ.")
    return password

from typing import Any

from django.core.management.base import CommandParser

from wsdreview.accounts.services.users import create_token, get_user
from wsdreview.commands import Result, SiteCommand


class Command(SiteCommand):
    help = "Print a new API token for a user. It cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the user's name")
        parser.add_argument("--label", default="Command line", help="what the user's account page calls the token")

    def run(self, **options: Any) -> Result:
        return {"token": create_token(user=get_user(options["name"]), name=options["label"][:80]).secret}

    def describe(self, result: Result) -> str:
        return result["token"]

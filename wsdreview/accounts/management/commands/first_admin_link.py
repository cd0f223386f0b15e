from typing import Any

from django.conf import settings

from wsdreview.accounts.services.links import first_admin_link
from wsdreview.commands import Result, SiteCommand
from wsdreview.errors import InputError


class Command(SiteCommand):
    help = "Print a one-time link that creates the first admin. `serve` does this by itself."

    def run(self, **options: Any) -> Result:
        path = first_admin_link()
        if path is None:
            raise InputError("The site has an admin. To get back in, use `changepassword` or `create_user --admin`.")
        return {"link": settings.SITE_URL + path}

    def describe(self, result: Result) -> str:
        return result["link"] if settings.SITE_URL else f"Add this to the site's address: {result['link']}"

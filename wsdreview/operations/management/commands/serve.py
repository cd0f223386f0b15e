import errno
import ipaddress
import socket
import sys
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandParser
lazy from waitress import create_server

from wsdreview.accounts.services.links import first_admin_link
from wsdreview.commands import SiteCommand
from wsdreview.database import prepare_database
from wsdreview.errors import InputError
from wsdreview.operations.running import cores, process_count, sweeping, until_stopped, working

THREADS = 8
#: Each holds the learners, and perhaps a language model, in memory.
MOST_DEFAULT_WORKERS = 4


class Command(SiteCommand):
    help = "Run the site with its workers. The first start loads the demo and prints a link that creates an admin."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="address to listen on (default: this machine only)")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes any free port")
        parser.add_argument("--no-demo", action="store_true", help="do not load the demo corpus")
        parser.add_argument(
            "--workers",
            type=process_count,
            default=min(cores(), MOST_DEFAULT_WORKERS),
            help="jobs to do at once (default: %(default)s)",
        )

    def run(self, **options: Any) -> None:
        with _listen(options["host"], options["port"]) as listener, until_stopped():
            from wsdreview.wsgi import application

            prepare_database(upgrade=True)
            if not options["no_demo"]:
                call_command("load_demo", stdout=sys.stderr)
            server = create_server(
                application,
                sockets=[listener],
                threads=THREADS,
                ident="wsdreview",
                connection_limit=500,
                asyncore_use_poll=True,
                # Waitress reads a whole body before the site sees it, so it needs the limit too.
                max_request_body_size=settings.MAX_UPLOAD_BYTES + settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
                clear_untrusted_proxy_headers=not settings.TRUSTED_PROXIES,
            )
            with working(options["workers"]), sweeping():
                self._announce(options["host"], listener)
                server.run()

    def _announce(self, host: str, listener: socket.socket) -> None:
        bound, port = listener.getsockname()[:2]
        names = [f"[{host}]" if ":" in host else host]
        if ipaddress.ip_address(bound).is_unspecified:
            names = [socket.gethostname(), *names]
        settings.ALLOWED_HOSTS.extend(names)
        address = settings.SITE_URL or f"http://{names[0]}:{port}"
        self.stdout.write(f"wsdreview is running at {address}/ with its data in {settings.HOME}. Ctrl-C stops it.")
        if link := first_admin_link():
            self.stdout.write(f"\nOpen this link to create the first admin. It works once.\n\n    {address}{link}\n\n")
        self.stdout.flush()


def _listen(host: str, port: int) -> socket.socket:
    """Take the port before any slow step, so that a clash shows at once."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Stop what is using it, or choose another with --port.") from error
        raise InputError(f"Cannot listen on {host}, port {port}: {error}") from error

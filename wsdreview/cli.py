"""The `wsdreview` command. Its overview is written out here, so that showing it loads nothing."""

import io
import os
import sys
from contextlib import ExitStack
from tempfile import TemporaryDirectory
lazy from importlib.metadata import PackageNotFoundError, version

lazy from django.core.exceptions import ImproperlyConfigured
lazy from django.core.management import execute_from_command_line

COMMANDS = {
    "Start": {
        "serve": "run the site in your browser, with a demo",
        "create_user": "create a user or an admin",
        "create_token": "print a new API token",
    },
    "Corpora": {
        "import_corpus": "add sense-tagged files to a corpus",
        "align": "make a corpus from parallel text",
        "import_parallel": "store sentence pairs under a name",
        "export_corpus": "write a corpus in another format",
    },
    "Rules": {
        "induce": "learn rules and select those worth reviewing",
        "release": "publish a corpus's rules",
        "export_rules": "write rules for a spreadsheet or another program",
        "disambiguate": "apply a rule set to a text file",
        "c45": "grow C4.5 trees on tables",
    },
    "Evaluation": {
        "evaluate": "score a system on a corpus",
        "score": "score a Senseval answer file",
        "export_sentences": "write sentences for an MT system to translate",
        "import_glosses": "add glosses that map translations to senses",
        "score_mt": "score an MT system's choice of senses",
    },
    "Running a site": {
        "backup": "write the whole site to one archive",
        "restore": "load a backup into an empty site",
        "migrate": "upgrade a PostgreSQL database",
        "worker": "do background jobs",
        "sweeper": "restart jobs that lost their worker",
        "check_worker": "say whether a worker on this host is alive",
        "first_admin_link": "print a link that creates the first admin",
        "changepassword": "set a user's password",
        "load_demo": "load the demo corpus",
    },
}
#: These work on files alone, so they neither need nor create the data folder.
WITHOUT_A_SITE = {"c45", "disambiguate", "score"}


def overview() -> str:
    lines = ["Induce, review and publish word-sense disambiguation rules.", "", "usage: wsdreview COMMAND [OPTIONS]"]
    for group, commands in COMMANDS.items():
        lines += ["", group, *(f"  {name:18}{purpose}" for name, purpose in commands.items())]
    return "\n".join([*lines, "", "`wsdreview COMMAND --help` lists its options. Django's own commands work too."])


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        print(overview())
        return
    if arguments in (["version"], ["--version"]):
        print(_version())
        return
    if isinstance(sys.stdout, io.TextIOWrapper):  # JSON and exports are UTF-8, whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "wsdreview.settings")
    with ExitStack() as stack:
        if arguments[0] in WITHOUT_A_SITE:
            os.environ["WSDREVIEW_HOME"] = stack.enter_context(TemporaryDirectory(prefix="wsdreview-"))
        try:
            execute_from_command_line()
        except ImproperlyConfigured as error:
            sys.exit(f"The settings cannot be used: {error}")


def _version() -> str:
    try:
        return f"wsdreview {version('wsdreview')}"
    except PackageNotFoundError:
        return "wsdreview, from a checkout"

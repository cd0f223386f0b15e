import io
import json
import os
import subprocess

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command, get_commands

from tests.sites import MANAGE
from wsdreview.cli import COMMANDS
from wsdreview.commands import SiteCommand
from wsdreview.errors import InputError, Problem


def start(home, *arguments, **variables):
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "wsdreview.settings", "WSDREVIEW_HOME": str(home)} | variables
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen([*MANAGE, *arguments], env=environment, **pipes)


def call(run, *arguments):
    command = type("Command", (SiteCommand,), {"needs_database": False, "run": lambda self, **_: run(self)})
    output = io.StringIO()
    call_command(command(), *arguments, stdout=output)
    return output.getvalue()


def test_the_overview_lists_every_command_of_the_project_and_touches_nothing(tmp_path):
    listed = {name for group in COMMANDS.values() for name in group}
    assert {name for name, app in get_commands().items() if app in settings.PROJECT_APPS} <= listed <= {*get_commands()}
    assert "import_corpus" in start(tmp_path / "home", "--help").communicate()[0]
    assert not (tmp_path / "home").exists()


def test_commands_that_start_together_on_an_empty_home_all_work(tmp_path):
    names = ["ana", "ben", "cy"]
    processes = [start(tmp_path, "create_user", name, "--json", WSDREVIEW_PASSWORD="a long password") for name in names]
    for name, process in zip(names, processes, strict=True):
        output, errors = process.communicate()
        assert (process.returncode, errors) == (0, "")
        assert name in json.loads(output).values()


@pytest.mark.parametrize("name", ["DATABASE_URL", "WSDREVIEW_MAX_UPLOAD_MB", "WSDREVIEW_LOG_LEVEL"])
def test_a_bad_setting_is_named_without_a_traceback(tmp_path, name):
    process = start(tmp_path, "create_token", "ana", **{name: "nonsense"})
    assert process.communicate()[1].startswith(f"The settings cannot be used: {name} should")
    assert process.returncode == 1


def test_output_is_utf_8_in_any_locale(tmp_path):
    process = start(tmp_path, "shell", "-v0", "-c", r"print('tr\xeas')", PYTHONIOENCODING="ascii")
    assert process.communicate() == ("três\n", "")


def test_a_result_is_printed_for_people_or_as_json():
    assert call(lambda _: {"summary": "Três", "n": 3}) == "Três\n"
    assert json.loads(call(lambda _: {"summary": "Três", "n": 3}, "--json")) == {"summary": "Três", "n": 3}


def test_bad_input_and_missing_files_become_messages(tmp_path):
    def refuse(_):
        raise InputError("Bad file.", [Problem("a.csv", 2, "no sense")])

    with pytest.raises(CommandError, match=r"Bad file\.\na\.csv, line 2: no sense"):
        call(refuse)
    with pytest.raises(CommandError, match=r"absent\.csv: No such file"):
        call(lambda _: (tmp_path / "absent.csv").read_text())


def test_an_export_that_fails_leaves_the_earlier_file(tmp_path):
    def chunks():
        yield "half"
        raise InputError("No more.")

    path = tmp_path / "rules.csv"
    call(lambda command: command.write_output(["ç", "\r\n"], path))
    with pytest.raises(CommandError):
        call(lambda command: command.write_output(chunks(), path))
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], "ç\r\n".encode())

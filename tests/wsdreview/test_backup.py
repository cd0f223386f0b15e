"""The test database is the site that is backed up. Other sites are reached by running the commands."""

import io
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from unittest.mock import Mock
from zipfile import ZipFile

import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from corpus.models import Corpus, Sense, Sentence, StoredColumn
from rules.models import Event, Rule
from rules.services.editing import merge_rules
from rules.services.verdicts import Marks, judge
from tests import servers
from tests.factories import PASSWORD, add_rule, make_user
from wsdreview.accounts.models import Token, User
from wsdreview.accounts.services.links import first_admin_link
from wsdreview.backups import backup
from wsdreview.backups.backup import back_up
from wsdreview.backups.restore import restore
from wsdreview.errors import InputError
from wsdreview.jobs.models import Job, Upload

pytestmark = pytest.mark.django_db(transaction=True)
EXPORTS = [
    ["export_corpus", "verbs", "--format", "jsonl"],
    ["export_rules", "verbs", "--status", "all", "--format", "json"],
]
LONG_AGO = datetime(2005, 9, 21, 10, 30, 15, 123456, tzinfo=UTC)


class Site:
    def __init__(self, home, **environment):
        self.home = home
        self.environment = os.environ | {"DJANGO_SETTINGS_MODULE": "wsdreview.settings"} | environment

    def run(self, *arguments, succeeds=True):
        command = [sys.executable, "manage.py", *map(str, arguments)]
        environment = self.environment | {"WSDREVIEW_HOME": str(self.home)}
        result = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert (result.returncode == 0) == succeeds and "Traceback" not in result.stderr, result.stderr
        return result.stdout if succeeds else result.stderr

    def back_up(self):
        self.run("backup", self.home / "site.zip")
        return self.home / "site.zip"


def contents(path):
    with ZipFile(path) as archive:
        return {
            label: [
                dict(zip(table["columns"], json.loads(line), strict=True))
                for line in archive.read(f"{label}.jsonl").splitlines()
            ]
            for label, table in json.loads(archive.read("manifest.json"))["tables"].items()
        }


def rewritten(path, name, change):
    """A copy of the archive with one file changed, and valid checksums."""
    with ZipFile(path) as source, ZipFile(path.with_name("changed.zip"), "w") as target:
        for member in source.namelist():
            target.writestr(member, change(source.read(member)) if member == name else source.read(member))
    return path.with_name("changed.zip")


@pytest.fixture
def archive(tmp_path, corpus, come, annotator):
    """A site with a history, awkward values and a job under way."""
    rules = [add_rule(come, f"IF bwr_1 = {word} THEN voltar") for word in ("back", "home")]
    judge(rules=rules, user=annotator, marks=Marks(True, False))
    merge_rules(rules=rules, user=annotator)
    Event.objects.update(created=LONG_AGO)
    Sense.objects.update(gloss='回来 \U0001f3e0 "back"\u2028\r\n\\')
    Sentence.objects.update(context=["é", "\u2028"])
    Upload.objects.create(name="a.bin", size=256).chunks.create(data=bytes(range(256)))
    Job.objects.create(kind="test", status="running", attempt=1, sent=True, leased_until=LONG_AGO)
    Token.issue(user=annotator, name="script")
    back_up(path=tmp_path / "site.zip")
    return tmp_path / "site.zip"


@pytest.fixture
def empty(archive):
    """Empties the test database, once it is backed up."""
    call_command("flush", interactive=False)


def test_a_site_moves_to_postgresql_and_back_unchanged(archive, tmp_path, request):
    if not servers.postgres_folder():
        pytest.skip("needs PostgreSQL's server programs")
    server = servers.Postgres()
    request.addfinalizer(server.close)
    there, back = Site(tmp_path / "there", DATABASE_URL=server.create_database("site")), Site(tmp_path / "back")
    there.run("restore", archive)
    back.run("restore", there.back_up())
    assert contents(back.back_up()) == contents(archive)
    for export in EXPORTS:
        call_command(*export, stdout=(original := io.StringIO()))
        assert there.run(*export) == original.getvalue() != ""
    assert "token" in json.loads(there.run("create_token", "annotator", "--json"))
    assert "already has data" in there.run("restore", archive, succeeds=False)


def test_a_restored_site_has_its_history_and_takes_up_its_jobs(archive, empty):
    first_admin_link()
    restore(path=archive)
    assert set(Event.objects.values_list("created", flat=True)) == {LONG_AGO}
    assert Rule.objects.filter(status="superseded").count() == 2
    assert bytes(Upload.objects.get().chunks.get().data) == bytes(range(256))
    assert Job.objects.ready().filter(kind="test", sent=False).exists()
    assert User.named("annotator").check_password(PASSWORD)
    assert make_user("next").pk > User.named("annotator").pk


def test_a_restored_site_does_not_give_out_the_id_of_a_deleted_row(archive):
    gone = Corpus.objects.create(name="gone").pk
    Corpus.objects.filter(pk=gone).delete()
    back_up(path=archive)
    call_command("flush", interactive=False)
    restore(path=archive)
    assert Corpus.objects.create(name="new").pk > gone


def test_derived_rows_and_sessions_are_left_out(archive):
    assert StoredColumn.objects.exists()
    assert not {"corpus.storedcolumn", "sessions.session"} & contents(archive).keys()
    assert os.name == "nt" or archive.stat().st_mode & 0o077 == 0


def test_a_backup_sees_one_moment_and_makes_no_writer_wait(archive, monkeypatch):
    before, write_rows = contents(archive), backup.write_rows

    def write_elsewhere(label):
        Corpus.objects.create(name=label)
        connection.close()

    def write_rows_and_meddle(zip_file, label, rows):
        with ThreadPoolExecutor() as pool:
            pool.submit(write_elsewhere, label).result(timeout=20)
        return write_rows(zip_file, label, rows)

    monkeypatch.setattr(backup, "write_rows", write_rows_and_meddle)
    back_up(path=archive)
    assert contents(archive) == before and Corpus.objects.count() > 10


def test_a_backup_replaces_only_a_backup_and_only_when_whole(archive, monkeypatch, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="not an earlier backup"):
        back_up(path=tmp_path / "notes.txt")
    before = archive.read_bytes()
    monkeypatch.setattr(backup, "write_manifest", Mock(side_effect=OSError("disk full")))
    with pytest.raises(OSError, match="disk full"):
        back_up(path=archive)
    assert archive.read_bytes() == before
    assert {path.name for path in tmp_path.iterdir()} == {"notes.txt", "site.zip"}


def test_a_site_with_data_is_never_overwritten(archive, empty):
    make_user("first")
    with pytest.raises(InputError, match="already has data"):
        restore(path=archive)
    assert [user.username for user in User.objects.all()] == ["first"]


def flipped(path):
    with ZipFile(path) as archive:
        place = archive.getinfo("rules.verdict.jsonl").header_offset + 90
    data = bytearray(path.read_bytes())
    data[place] ^= 0x10
    path.write_bytes(data)
    return path


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-200])
    return path


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (cut_short, "damaged"),
        (flipped, "damaged"),
        (lambda path: rewritten(path, "rules.verdict.jsonl", lambda _: b""), "has 0 rows"),
        (lambda path: rewritten(path, "accounts.user.jsonl", lambda rows: b"[9" + rows[1:]), "foreign key"),
        (lambda path: rewritten(path, "manifest.json", lambda _: b"[]"), "not a wsdreview backup"),
        (lambda path: rewritten(path, "manifest.json", lambda m: m.replace(b'"version": 1', b'"version": 2')), "later"),
    ],
)
def test_a_damaged_archive_changes_nothing(archive, empty, client, damage, cause):
    link = first_admin_link()
    with pytest.raises(InputError, match=cause):
        restore(path=damage(archive))
    assert not User.objects.exists() and not Corpus.objects.exists()
    assert client.get(link).status_code == 200


LATER_MIGRATION = """
from django.db import migrations

class Migration(migrations.Migration):
    dependencies = [("corpus", "{last}")]
    operations = [
        migrations.RenameField("sense", "gloss", "meaning"),
        migrations.RunPython(lambda apps, _: apps.get_model("corpus", "Corpus").objects.update(language="xx")),
    ]
"""


def test_a_later_version_opens_the_archive_and_this_one_refuses_its(archive, empty, tmp_path):
    folder = shutil.copytree(settings.ASSETS / "corpus" / "migrations", tmp_path / "later_migrations")
    (folder / "9999_later.py").write_text(LATER_MIGRATION.format(last=max(folder.glob("0*.py")).stem))
    (tmp_path / "later.py").write_text(
        "from wsdreview.settings import *\nMIGRATION_MODULES = {'corpus': 'later_migrations'}"
    )
    later = Site(tmp_path / "home", DJANGO_SETTINGS_MODULE="later", PYTHONPATH=str(tmp_path))
    # Already migrated, past a step that cannot be reversed.
    later.run("first_admin_link")
    later.run("restore", archive)
    upgraded = contents(later.back_up())
    assert upgraded["corpus.sense"][0]["meaning"] == contents(archive)["corpus.sense"][0]["gloss"]
    assert upgraded["corpus.corpus"][0]["language"] == "xx"
    with pytest.raises(InputError, match="later version"):
        restore(path=later.home / "site.zip")

"""The corpora that several benchmarks use. Each is imported once and then kept in the cache folder."""

import json
import os
import random
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

from django.db import connection

from benchmarks.harness import cache_folder, data_folder, scratch_folder
from benchmarks.sites import Finished, command, command_apart, embedded, on_postgresql, start_site
from tests.sites import MANAGE

#: The paper's verbs.
VERBS = "come.v,get.v,give.v,go.v,look.v,make.v,take.v"


def _imported(name: str, *arguments: object) -> Path:
    """A public corpus as JSON Lines, with its tags and parse."""
    path = cache_folder() / f"{name}.jsonl"
    if not path.exists():
        site = embedded(scratch_folder())
        command_apart("import_corpus", name, *arguments, **site)
        command_apart("export_corpus", name, "--output", path, **site)
    return path


def seven_verbs() -> Path:
    return _imported("verbs", data_folder() / "semcor3.zip", "--words", VERBS)


def line() -> Path:
    return _imported("line", data_folder() / "line-hard-interest" / "line.pos")


def sample(source: Path, train: int, test: int = 0) -> Path:
    """A file with this many instances of each word of another."""
    path, words = scratch_folder() / "sample.jsonl", defaultdict(list)
    for instance in map(json.loads, source.read_bytes().splitlines()):
        words[instance["word"]].append(instance)
    with path.open("w", encoding="utf-8") as file:
        for instances in words.values():
            for number, instance in enumerate(random.Random(0).sample(instances, train + test)):
                print(json.dumps(instance | {"split": "train" if number < train else "test"}), file=file)
    return path


def build_semcor(**site: str) -> tuple[Finished, Finished]:
    """Import all of SemCor and induce its rules. A site on SQLite is copied to the cache."""
    imported = command_apart("import_corpus", "semcor", data_folder() / "semcor3.zip", **site)
    induced = command_apart("induce", "semcor", **site)
    if not site["DATABASE_URL"]:
        shutil.copy(Path(site["WSDREVIEW_HOME"], "db.sqlite3"), cache_folder() / "induced.sqlite3")
    return imported, induced


def review_semcor() -> None:
    """Add a test set, verdicts on half the rules of the paper's verbs and two large words, releases and evaluations."""
    from corpus.naming import corpus_named
    from rules.services.verdicts import Marks, judge
    from wsdreview.accounts.models import User

    corpus, user = corpus_named("semcor"), User.objects.create_user("reviewer", is_superuser=True)
    command("import_corpus", "semcor", *(data_folder() / "all-words").glob("semeval2007.*"), "--split", "test")
    for names in (VERBS.split(","), ["be.v", "have.v"]):
        for word in corpus.words.filter(name__in=names):
            selected = word.rules.filter(status="selected").order_by("pk")
            judge(rules=list(selected[: selected.count() // 2]), user=user, marks=Marks(True, False))
        command("release", "semcor")
    for system in ("mfs", "release"):
        command("evaluate", "semcor", "--system", system)


def start_semcor_site() -> None:
    """Like `start_site`, with all of SemCor, induced and partly reviewed."""
    induced, reviewed, backup = (cache_folder() / name for name in ("induced.sqlite3", "reviewed.sqlite3", "site.zip"))
    home = scratch_folder()
    if not reviewed.exists():
        if not induced.exists():
            build_semcor(**embedded(scratch_folder()))
        shutil.copy(induced, home / "db.sqlite3")
        review = f"from {__name__} import review_semcor; review_semcor()"
        subprocess.run([*MANAGE, "shell", "-v0", "-c", review], env=os.environ | embedded(home), check=True)
        shutil.move(home / "db.sqlite3", reviewed)
    shutil.copy(reviewed, home / "db.sqlite3")
    if on_postgresql() and not backup.exists():
        command_apart("backup", backup, **embedded(home))
    start_site(home)
    if on_postgresql():
        command("restore", backup)
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")  # As autovacuum has on a site that is in use.

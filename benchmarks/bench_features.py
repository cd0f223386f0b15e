"""Each feature through page, API and command, on a running site with a corpus of the paper's size.

A step lasts until its answer has arrived and the jobs that it started have ended. A command's includes its start-up.
The page goes first, so its time includes whatever the server loads on first use, such as a language model.
"""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import lxml.html

from benchmarks.corpora import VERBS, sample, seven_verbs
from benchmarks.harness import data_folder, report, run, scratch_folder, seconds
from benchmarks.sites import command_apart, on_postgresql, served_site
from tests.servers import wait_for
from tests.sites import Site, local_session

LANGUAGES = {"source_language": "en", "target_language": "pt"}
Step = Callable[[], Any] | None


def files(**paths: Path) -> dict[str, tuple[str, bytes]]:
    return {field: (path.name, path.read_bytes()) for field, path in paths.items()}


class Browser:
    """Signs in, and then works on the corpus named "page"."""

    def __init__(self, site: Site) -> None:
        password = "from wsdreview.accounts.models import User; u = User.objects.get(); u.set_password('x'); u.save()"
        site.command("shell", "-v0", "-c", password)
        self.url, self.session = site.url, local_session()
        self("/sign-in/")
        self("/sign-in/", username="admin", password="x")

    def __call__(self, path: str, files: Any = None, **form: Any) -> Any:
        url = self.url + (path if path.startswith("/") else f"/c/page/{path}")
        headers = {"X-CSRFToken": self.session.cookies.get("csrftoken", "")}
        answer = self.session.request("POST" if form or files else "GET", url, data=form, files=files, headers=headers)
        answer.raise_for_status()
        return answer

    def upload(self, path: Path) -> None:
        preview = lxml.html.fromstring(self("upload/preview/", files(file=path)).text)
        self("upload/import/", uploads=preview.xpath("//input[@name='uploads']/@value"))

    def align(self, source: Path, target: Path) -> None:
        preview = self("/c/page-pairs/align/", files(source=source, target=target), **LANGUAGES)
        self(preview.url.removeprefix(self.url), name="page", words=VERBS)

    def induce(self) -> None:
        (form,) = lxml.html.fromstring(self("runs/").text).xpath("//form[.//*[@name='feature_settings']]")
        fields = form.form_values()
        self("runs/", **{name: [value for key, value in fields if key == name] for name, _ in fields})


def features(site: Site) -> dict[str, tuple[Step, Step, Step]]:
    """In order, by page, API and command. Each works on a corpus of its own, since a second run has less to store."""
    corpus, text, release = sample(seven_verbs(), 200, 50), scratch_folder() / "news.txt", scratch_folder() / "1.json"
    source, target = sorted((data_folder() / "parallel-en-pt").glob("tatoeba*"))
    news = "".join((source.parent / "newstest2019-src.eng.txt").read_text("utf-8").splitlines(keepends=True)[:200])
    text.write_text(news, "utf-8")
    page, client, cli = Browser(site), site.client(), partial(command_apart, **site.environment)
    for name in ("page", "page-pairs", "api", "api-pairs"):
        client("POST", "corpora/", json={"name": name, "language": "en"})

    def api(path: str, **body: Any) -> Any:
        return client("POST" if body else "GET", f"corpora/api/{path}", json=body or None)

    def download(path: str) -> None:
        client.session.get(f"{client.url}corpora/api/{path}").raise_for_status()

    def word(name: str) -> int:
        query = "SELECT w.id FROM corpus_word w JOIN corpus_corpus c ON c.id = corpus_id WHERE w.name = 'come.v'"
        return site.rows(f"{query} AND c.name = '{name}'")[0][0]

    draft = 'IF bwr_1 = back AND bwl_1 != the THEN "come%2:38:00::"'
    pairs = {"files": files(file=source, translations=target), "data": {"name": "api", "words": VERBS, **LANGUAGES}}
    return {
        "Import 1,750 parsed instances": (
            lambda: page.upload(corpus),
            lambda: client.upload("api", [corpus]),
            lambda: cli("import_corpus", "cli", corpus),
        ),
        "Align 13,222 pairs": (
            lambda: page.align(source, target),
            lambda: client("POST", "corpora/api-pairs/parallel-texts/", **pairs),
            lambda: cli("align", "cli-pairs", source, target, "--from", "en", "--to", "pt", "--words", VERBS),
        ),
        "Induce": (page.induce, lambda: client.induce("api"), lambda: cli("induce", "cli")),
        "Review queue": (lambda: page(f"review/{word('page')}/"), lambda: api(f"words/{word('api')}/queue/"), None),
        "Preview an edit": (
            lambda: page(f"review/{word('page')}/preview/", typed_in="notation", notation=draft),
            lambda: client("POST", "rules/preview/", json={"corpus": "api", "word": "come.v", "text": draft}),
            None,
        ),
        "Report": (lambda: page("reports/funnel/"), lambda: api("reports/funnel/"), None),
        "Publish": (
            lambda: page("releases/publish/", status="selected"),
            lambda: api("releases/", status="selected"),
            lambda: cli("release", "cli", "--status", "selected"),
        ),
        "Fetch the release": (
            lambda: page("releases/1/"),
            lambda: download("releases/1/"),
            lambda: cli("export_rules", "cli", "--release", "1", "--output", release),
        ),
        "Disambiguate 200 lines": (
            lambda: page("releases/1/try/", text=news),
            lambda: api("releases/1/disambiguate/", text=news),
            lambda: cli("disambiguate", release, text),
        ),
        # The pages' download links are the API's addresses.
        "Export every rule": (
            lambda: page("/api/v1/corpora/page/rules/export/"),
            lambda: download("rules/export/"),
            lambda: cli("export_rules", "cli", "--output", os.devnull),
        ),
        "Export the corpus": (
            lambda: page("/api/v1/corpora/page/export/"),
            lambda: download("export/"),
            lambda: cli("export_corpus", "cli", "--output", os.devnull),
        ),
        "Evaluate the release": (
            lambda: page("evaluations/run/", systems="release"),
            lambda: api("evaluations/", systems=["release"]),
            lambda: cli("evaluate", "cli", "--system", "release"),
        ),
    }


def measure(site: Site, name: str, step: Callable[[], Any]) -> None:
    jobs, results = site.count("jobs_job"), []
    taken = seconds(lambda: results.append(step()))
    if megabytes := getattr(results[0], "megabytes", None):
        name, taken = f"{name} ({megabytes:.0f} MB)", results[0].seconds
    elif site.count("jobs_job") > jobs:
        active = partial(site.count, "jobs_job", "status IN ('queued', 'running')")
        taken += seconds(lambda: wait_for(lambda: not active(), "the jobs", 600))
    if errors := site.rows("SELECT error FROM jobs_job WHERE status <> 'done'"):
        raise RuntimeError(f"{name} failed: {errors}")
    report(name, taken, "s")


def main() -> None:
    with served_site(production=on_postgresql()) as site:
        site.start(workers=2)
        for feature, steps in features(site).items():
            for way, step in zip(("page", "API", "command"), steps, strict=True):
                if step:
                    measure(site, f"{feature}, by {way}", step)


if __name__ == "__main__":
    run(main)

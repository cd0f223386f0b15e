"""The corpus pages on all of SemCor, then its dev split and its deletion."""

import os
from functools import partial
from typing import Any

from benchmarks.harness import data_folder, p95, peak_mb, report, seconds, start_site

PAGE_MS = 100
REQUESTS = 20


def fetch(client: Any, url: str) -> None:
    response = client.get(url)
    if response.status_code != 200:
        raise RuntimeError(f"{url} answered {response.status_code}")


def time_pages(corpus: Any) -> None:
    from django.test import Client
    from django.urls import reverse

    from wsdreview.accounts.models import User

    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.get_or_create(username="benchmark", is_superuser=True)[0])
    word = corpus.words.order_by("-size").first()
    front, concordance = corpus.get_absolute_url(), reverse("word", args=[corpus.name, word.pk])
    pages = {
        "home": reverse("home"),
        f"corpus, {corpus.words.count():,} words": front,
        "corpus, searched": f"{front}?search=co",
        "corpus, last page by name": f"{front}?order=name&page=9999",
        f"word, {word.size:,} instances": concordance,
        "word, searched": f"{concordance}?search=house",
        "word, sorted by context": f"{concordance}?order=right&page=50",
        "instance": reverse("instance", args=[word.instances.first().pk]),
        "settings": reverse("corpus-settings", args=[corpus.name]),
    }
    for name, url in pages.items():
        first, *later = (1000 * seconds(partial(fetch, client, url)) for _ in range(REQUESTS + 1))
        report(f"Page: {name}, first view", first, "ms")
        report(f"Page: {name}, p95", p95(later), "ms", at_most=PAGE_MS)


def time_changes(corpus: Any) -> None:
    from corpus.services.corpora import delete_corpus
    from corpus.services.splits import put_dev_back, set_dev_aside

    report("Set a dev split aside", seconds(partial(set_dev_aside, corpus=corpus)), "s")
    report("Put it back", seconds(partial(put_dev_back, corpus=corpus)), "s")
    report("Delete the corpus", seconds(partial(delete_corpus, corpus=corpus, typed_name=corpus.name)), "s")
    report("Peak memory, import included", peak_mb(), "MB", at_most=1000)


def main() -> None:
    # SemCor has its own tags, and parsing it would only lengthen the set-up.
    os.environ["WSDREVIEW_MODELS"] = "en="
    start_site()
    from corpus.services.corpora import create_corpus
    from corpus.services.imports import start_import
    from wsdreview.jobs.inline import holding_jobs

    corpus = create_corpus(name="semcor")
    with holding_jobs():
        start_import(corpus=corpus, files=[data_folder() / "semcor3.zip"])
    time_pages(corpus)
    time_changes(corpus)


if __name__ == "__main__":
    main()

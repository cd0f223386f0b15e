"""How fast a running site refuses a request past each limit, with its processes' memory capped at 1 GB."""

import gzip
import json
import resource
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection
from typing import Any

from benchmarks.harness import report, run
from benchmarks.sites import (
    NO_MODEL,
    served_site,
)
from tests.sites import DEMO, Client, Site

MB = 2**20
RATE = 200
DISAMBIGUATE = "corpora/c/releases/1/disambiguate/"
#: The limit, a word of its refusal, and a request past it: the method, the path and what to send.
Case = tuple[str, str, str, str, dict[str, Any]]


def raw(body: str, media_type: str = "application/json") -> dict[str, Any]:
    return {"data": body, "headers": {"Content-Type": media_type}}


def posted(rule: int) -> Iterator[tuple[str, str, str, dict[str, Any]]]:
    form, edit = "application/x-www-form-urlencoded", f"rules/{rule}/edit/"
    condition = {"feature": "bwr_1", "values": ["a"]}
    yield "JSON size", "larger", "rules/", raw(json.dumps("x" * 100 * MB))
    yield "JSON depth", "nested", "rules/", raw("[" * 2_000_000)
    yield "JSON values", "values", "rules/merge/", {"json": {"rules": [0] * 800_000}}
    yield "integer size", "digits", "rules/", raw(f"[{'9' * 2_000_000}]")
    yield "form size", "larger", "rules/", raw("a=" + "x" * 100 * MB, form)
    yield "form fields", "fields", "rules/", raw("a=1&" * 500_000, form)
    yield "rule length", "20000", edit, {"json": {"text": "IF " + "bwr_1 = a AND " * 150_000}}
    yield "conditions", "60", edit, {"json": {"conditions": [condition] * 4_000}}
    yield "values", "200", edit, {"json": {"conditions": [condition | {"values": ["a"] * 19_000}]}}
    yield "rules judged at once", "500", "rules/bulk-verdict/", {"json": {"rules": [1] * 19_000, "useful": True}}
    yield "rules merged at once", "100", "rules/merge/", {"json": {"rules": [1] * 19_000}}
    yield "comment length", "4000", "rules/bulk-verdict/", {"json": {"rules": [rule], "comment": "x" * 2_000_000}}
    yield "words of a run", "1000", "corpora/c/runs/", {"json": {"words": ["a"] * 19_000}}
    yield "texts to disambiguate", "1000", DISAMBIGUATE, {"json": {"texts": ["a"] * 19_000}}
    yield "lines to disambiguate", "1,000", DISAMBIGUATE, {"json": {"text": "a\n" * 800_000}}
    yield "characters to disambiguate", "100,000", DISAMBIGUATE, {"json": {"text": "come " * 450_000}}
    yield "sentence to disambiguate", "10,000", DISAMBIGUATE, {"json": {"text": "come " * 19_000}}
    yield "files in a request", "files", "corpora/c/uploads/", {"files": [("file", ("a.csv", b"a"))] * 30_000}
    bomb = {"files": {"file": ("a.csv.gz", gzip.compress(b" " * MB) * 20_000)}}
    yield "unpacked size of a preview", "unpacked", "corpora/c/uploads/preview/", bomb
    pairs = {"file": ("a.tsv.gz", gzip.compress(b"Come back.\tVolte.\n" * 5_000_000))}
    text = {"files": pairs, "data": {"source_language": "en", "target_language": "pt"}}
    yield "sentence pairs", "2,000,000", "corpora/c/parallel-texts/preview/", text


def cases(rule: int) -> Iterator[Case]:
    yield from ((name, expected, "POST", path, sent) for name, expected, path, sent in posted(rule))
    yield "page size", "1000", "GET", "rules/", {"params": {"page_size": 10**9}}
    yield "evaluations compared", "20", "GET", "corpora/c/comparison/", {"params": {"id": list(range(1, 900))}}


def refused(name: str, start: float, text: str, expected: str) -> None:
    taken = time.perf_counter() - start
    if expected not in text:
        sys.exit(f"{name} was not refused as expected: {text[:500]}")
    report(f"Refuse a request past the limit on {name}", taken, "s", at_most=2)


def send_each(client: Client, rule: int) -> None:
    for name, expected, method, path, sent in cases(rule):
        start = time.perf_counter()
        answer = client.session.request(method, client.url + path, **sent)
        refused(name, start, answer.text, expected)


def announce_a_huge_upload(site: Site) -> None:
    """The answer must come without the body."""
    with closing(HTTPConnection("127.0.0.1", site.port, timeout=30)) as connection:
        start = time.perf_counter()
        headers = {"Content-Length": str(5000 * MB), "Authorization": f"Token {site.tokens['admin']}"}
        connection.request("POST", "/api/v1/corpora/c/uploads/", headers=headers)
        refused("upload size", start, str(connection.getresponse().status), "413")


def exceed_the_rate(client: Client) -> None:
    # The count starts again with each minute of the clock.
    for _ in range(2 * RATE + 1):
        start = time.perf_counter()
        if (status := client.session.get(f"{client.url}corpora/").status_code) != 200:
            break
    refused("requests a minute", start, str(status), "429")


def main() -> None:
    environment = NO_MODEL | {"WSDREVIEW_API_RATE": str(RATE), "OPENBLAS_NUM_THREADS": "1"}
    with served_site(production=False, **environment) as site:
        site.command("import_corpus", "c", str(DEMO[0]))
        uncapped = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, uncapped[1]))
        site.start()
        resource.setrlimit(resource.RLIMIT_DATA, uncapped)
        client = site.client()
        rule = client("POST", "rules/", json={"corpus": "c", "word": "come.v", "text": "IF bwr_1 = back THEN voltar"})
        client("POST", "corpora/c/releases/")
        # The first use loads the tokeniser and the readers.
        client("POST", DISAMBIGUATE, json={"text": "We come back."})
        client("POST", "corpora/c/uploads/preview/", files={"file": DEMO[0].read_bytes()})
        send_each(client, rule["id"])
        announce_a_huge_upload(site)
        exceed_the_rate(client)


if __name__ == "__main__":
    run(main)

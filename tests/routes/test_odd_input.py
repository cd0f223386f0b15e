"""Each field that a view reads is given odd values, in a request that is otherwise right."""

import random
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import pytest
from django.http import QueryDict
from django.urls import reverse

from corpus.models import Corpus
from rules.reports.catalogue import REPORTS
from tests.routes.conftest import EFFORT
from tests.routes.table import CALLS

ODD = [
    *["", " ", "0", "-1", "1", "2", "1.5", "1e400", "nan", "-inf", "²", "٣", str(2**31), str(2**63), "9" * 5000, "1,2"],
    *[
        "\0",
        "a\nb",
        "a\rb",
        "\u2028",
        "回来",
        "İß",
        "%",
        "\\",
        '"',
        "'",
        "{}",
        "<b>",
        "../..",
        "-",
        ",",
        ";",
        "=",
        ":",
        ".",
    ],
    *["x" * 300, "x" * 30_000, "[", "[" * 5000, "[1]", '["\\u0000"]', '["\\ud800"]', "null", "true", "error<nan"],
    *["csv", "latex", "latest", "all", "test", "dev", "undo", "merge", "hex", "utf-16", "idna", "come.v", "bwr_1"],
    *["IF", "IF bwr_1 = {} THEN vir", "@output.txt", "@pairs.tsv"],
]


@contextmanager
def fields_read():
    """The names that are looked up in any query or form."""
    names = set()

    def spy(method):
        def look_up(self, key, *rest, **options):
            if key:
                names.add(key)
            return method(self, key, *rest, **options)

        return look_up

    with ExitStack() as stack:
        for name in ("__getitem__", "__contains__", "getlist"):
            stack.enter_context(patch.object(QueryDict, name, spy(getattr(QueryDict, name))))
        yield names


def changed(fields, name, values):
    return [field for field in fields if field[0] != name] + [(name, value) for value in values]


@pytest.mark.parametrize("call", CALLS, ids=str)
def test_odd_input_is_no_server_error(site, call):
    """The test client raises whatever a view does not handle."""
    role, chance = "stranger" if call.role == "stranger" else "admin", random.Random(f"{call} {EFFORT}")
    path, *right = site.request(call, role)
    ids = [str(value) for value in site.ours.values() if isinstance(value, int)]
    with fields_read() as names:
        site.send(role, call.method, path, *right, headers={"HX-Request": "true"})
        for _ in range(EFFORT * min(2 * len(names), 8)):
            query, form = right
            for name in chance.sample(sorted(names), min(len(names), chance.choice([1, 1, 2]))):
                values = chance.choices(chance.choice([ODD, ODD, ODD, ids]), k=chance.choice([0, 1, 1, 1, 1, 2]))
                if call.method == "GET" or name in dict(query) or chance.random() < 0.1:
                    query = changed(query, name, values)
                else:
                    form = changed(form, name, values)
            headers = chance.choice([{}, {"HX-Request": "true"}])
            assert site.send(role, call.method, path, query, form, headers).status < 500


@pytest.mark.parametrize("text", ["²", "9" * 5000, "\0", "a\nb", "回来"], ids=range(5))
def test_an_odd_part_of_a_path_is_refused(site, text):
    for route, name in (("corpus", "name"), ("api:release", "number"), ("api:member", "username"), ("join", "secret")):
        call = next(call for call in CALLS if call.route == route)
        assert site.ask(call, "admin", **{name: text}).status in (400, 404), call


@pytest.mark.parametrize("typed", ["9" * 5000, "[" * 5000, '["\\u0000"]', '["\\ud800"]'], ids=range(4))
def test_labels_that_cannot_be_stored_are_refused(site, typed):
    path = reverse("instance-tag", args=[site.ours["instance_id"]])
    answer = site.send("annotator", "POST", path, form=[("senses", typed), ("seen", '["voltar"]')])
    assert (answer.status, answer.written) == (400, set())


def test_an_empty_corpus_is_no_server_error(site):
    name = Corpus.objects.create(name="empty").name
    for call in CALLS:
        if "name" in site.named(call) and set(site.parameters[call.route]) <= {"name", "key", "table"}:
            for key in REPORTS if "key" in site.named(call) else [""]:
                assert site.ask(call, "admin", name=name, key=key).status < 500

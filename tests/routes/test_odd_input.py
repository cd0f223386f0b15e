"""Each field that a view reads is given odd values, in a request that is otherwise right."""

import random
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import pytest
from django.http import QueryDict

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
    role, chance = "stranger" if call.role == "stranger" else "admin", random.Random(str(call))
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

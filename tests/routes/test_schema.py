"""The API against its own OpenAPI document."""

import io
from functools import cache

import pytest
import requests
import schemathesis
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.urls import resolve
from drf_spectacular.generators import SchemaGenerator
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.routes.conftest import EFFORT
from tests.routes.table import CALLS
from tests.routes.visiting import rolled_back

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
API_CALLS = [call for call in CALLS if call.route.startswith("api:")]


@cache
def schema():
    loaded = schemathesis.openapi.from_dict(SchemaGenerator().get_schema(public=True))
    loaded.app = get_wsgi_application()
    return loaded


@pytest.fixture(autouse=True)
def _keep_the_connection(monkeypatch):
    """It holds the filled site's transaction, and the end of a real request would close it."""
    monkeypatch.setattr(connections["default"], "close_if_unusable_or_obsolete", lambda: None)


def test_the_schema_is_valid_and_gives_no_warning():
    call_command("spectacular", "--fail-on-warn", "--validate", stdout=(document := io.StringIO()))
    assert "/api/v1/rules/" in document.getvalue()


def as_response(answer, method, path):
    request = requests.Request(method, f"http://localhost{path}").prepare()
    headers = {name: [value] for name, value in answer.headers.items()}
    return schemathesis.Response(answer.status, headers, answer.text.encode(), request, elapsed=0, verify=False)


def with_real_values(generated, real):
    """Random ids and names would hardly ever name anything."""
    if not isinstance(generated, dict):
        return generated
    return generated | {
        name: values if isinstance(generated[name], list) else values[0]
        for name, values in real.items()
        if name in generated
    }


@pytest.mark.parametrize("call", API_CALLS, ids=str)
def test_every_answer_fits_the_schema(site, call):
    path, query, form = site.request(call, "admin")
    operation, in_path = schema().find_operation_by_path(call.method, path), resolve(path).kwargs
    real = {name: [value for key, value in query + form if key == name] for name, _ in query + form}
    right = site.send("admin", call.method, path, query, form)
    operation.Case(path_parameters=in_path).validate_response(as_response(right, call.method, path), checks=CHECKS)

    modes = [operation.as_strategy(mode, path_parameters=in_path) for mode in GenerationMode]

    @settings(max_examples=8 * EFFORT, phases=[Phase.generate])
    @given(st.one_of(modes), st.sets(st.sampled_from(["", *real])))
    def fuzz(case, made_up):
        kept = {name: values for name, values in real.items() if name not in made_up and values[0][:1] != "@"}
        case.path_parameters = in_path
        case.query, case.body = with_real_values(case.query, kept), with_real_values(case.body, kept)
        with rolled_back():
            case.call_and_validate(headers={"Authorization": f"Token {site.own['admin']['token']}"}, checks=CHECKS)

    fuzz()

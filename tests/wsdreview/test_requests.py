"""Paging, limits and errors, on a small site of their own."""

import json

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.db.models import Count
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import path
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from hypothesis import given
from hypothesis import strategies as st
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.response import Response

from corpus.models import Corpus, Word
from wsdreview import urls
from wsdreview.errors import ConflictError, InputError, Problem
from wsdreview.rest import paged

pytestmark = pytest.mark.urls(__name__)

ERRORS = {
    "input": InputError("Not <b>so</b>."),
    "file": InputError("Bad file.", [Problem("a.csv", 7, "no sense")]),
    "conflict": ConflictError("Too late."),
    "role": PermissionDenied("Managers only."),
    "bug": KeyError("secret detail"),
}
LISTS = {
    "tied": lambda: Corpus.objects.order_by("language"),
    "descending": lambda: Corpus.objects.order_by("-name"),
    "grouped": lambda: Corpus.objects.values("language").annotate(n=Count("pk")).order_by("language"),
    "plain": lambda: [{"name": name} for name in "abcde"],
}


class Named(serializers.Serializer):
    name = serializers.CharField(required=False)


class Body(serializers.Serializer):
    items = Named(many=True)


@extend_schema(responses=Named(many=True))
@api_view(["GET"])
def listing(request, kind):
    return paged(request, LISTS[kind](), Named)


@api_view(["POST"])
def echo(request):
    if "validate" in request.query_params:
        Body(data=request.data).is_valid(raise_exception=True)
    return Response(request.data)


@api_view(["GET"])
def words(request):
    return Response(Word.objects.filter(corpus__in=[int(request.query_params["corpus"])]).count())


def fail(request, kind, **_):
    raise ERRORS[kind]


urlpatterns = [
    path("api/v1/list/<kind>/", listing),
    path("api/v1/echo/", echo),
    path("api/v1/count/", words),
    path("api/v1/fail/<kind>/", api_view(["GET"])(fail)),
    path("fail/<kind>/", fail),
    path("fail/<kind>/<int:number>/", fail),
    *urls.urlpatterns,
]


@pytest.fixture
def user(outsider):
    client = Client(raise_request_exception=False)
    client.force_login(outsider)
    return client


def send(user, body, query=""):
    return user.post(f"/api/v1/echo/{query}", body, content_type="application/json")


@pytest.mark.parametrize(("kind", "expected"), [("tied", "cabed"), ("descending", "edcba"), ("plain", "abcde")])
def test_following_next_gives_each_item_once_without_counting(user, kind, expected):
    Corpus.objects.bulk_create(Corpus(name=name) for name in "cabed")
    url, pages = f"/api/v1/list/{kind}/?page_size=2", []
    with CaptureQueriesContext(connection) as queries:
        while url:
            body = user.get(url).json()
            assert set(body) == {"next", "results"}
            url = body["next"]
            pages.append("".join(item["name"] for item in body["results"]))
    assert pages == [expected[:2], expected[2:4], expected[4:]]
    assert not any("COUNT" in query["sql"] for query in queries)


def test_paging_keeps_groups_whole(user):
    Corpus.objects.bulk_create(Corpus(name=name) for name in "abc")
    assert len(user.get("/api/v1/list/grouped/").json()["results"]) == 1


@pytest.mark.parametrize("query", ["page=0", "page=x", f"page={10**30}", "page_size=1001", "q=%00"])
def test_bad_parameters_are_refused(user, query):
    assert user.get(f"/api/v1/list/tied/?{query}").status_code == 400


def test_the_schema_describes_pages_and_errors():
    schema = SchemaGenerator(patterns=urlpatterns[:1]).get_schema(public=True)
    operation = schema["paths"]["/api/v1/list/{kind}/"]["get"]
    assert {parameter["name"] for parameter in operation["parameters"]} == {"kind", "page", "page_size"}
    assert set(operation["responses"]) == {"200", "400", "401", "403", "404", "429"}
    assert schema["components"]["schemas"]["PaginatedNamedList"]["required"] == ["next", "results"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        pytest.param('"' + "a" * 2_500_000 + '"', 413, "2.5 MB", id="large"),
        pytest.param("[" * 100_000, 400, "nested", id="bottomless"),
        pytest.param(json.dumps([[0] * 10_000] * 2), 400, "20,000 values", id="many"),
        ("[" * 21 + "1" + "]" * 21, 400, "nested"),
        ('{"a": ["\\u0000"]}', 400, "NUL"),
        ('{"\\ud800": 1}', 400, "surrogate"),
        (f"[{2**63}]", 400, "too large"),
        ("[1e999]", 400, "too large"),
        ("[NaN]", 400, "parse error"),
        (b"\xff", 400, "parse error"),
    ],
)
def test_json_past_a_limit_is_refused_with_its_cause(user, body, status, cause):
    response = send(user, body)
    assert response.status_code == status
    assert cause in response.json()["detail"]


@pytest.mark.parametrize("url", ["/api/v1/echo/", "/account/"])
def test_an_oversized_upload_is_refused_unread(user, url):
    """The test client fails on an attempt to read more than was sent."""
    response = user.post(url, {"name": "a"}, CONTENT_LENGTH=str(5 * 2**30))
    assert response.status_code == 413 and "at most 200 MB" in response.text


def test_json_within_the_limits_passes_unchanged(user):
    leaves = st.none() | st.integers(-(2**62), 2**62) | st.text(st.characters(codec="utf-8", min_codepoint=1))

    @given(st.recursive(leaves, lambda inner: st.lists(inner) | st.dictionaries(st.just("k"), inner), max_leaves=8))
    def check(document):
        assert send(user, json.dumps([document])).json() == [document]

    check()
    assert send(user, "[" * 20 + "1" + "]" * 20).status_code == 200


@pytest.mark.parametrize("url", ["/api/v1/echo/", "/account/"])
def test_nul_in_a_form_is_refused(user, url):
    assert user.post(url, {"name": "a\0b"}).status_code == 400
    assert user.post(url, "name=a%00b", content_type="application/x-www-form-urlencoded").status_code == 400


def test_an_id_that_no_row_can_have_is_no_server_error(user):
    assert user.get(f"/fail/bug/{2**63}/").status_code == 404
    assert user.get(f"/api/v1/count/?corpus={2**70}").status_code in (200, 400)


def test_the_api_has_one_shape_of_error(user):
    problem = {"file": "a.csv", "line": 7, "reason": "no sense"}
    assert user.get("/api/v1/fail/file/").json() == {"detail": "Bad file.", "problems": [problem]}
    assert [user.get(f"/api/v1/fail/{kind}/").status_code for kind in ERRORS] == [400, 400, 409, 403, 500]
    assert user.get("/api/v1/fail/role/").json() == {"detail": "Managers only."}
    assert "detail" in user.get("/api/v1/nowhere/").json()
    body = send(user, {"items": [{}, {"name": []}]}, "?validate").json()
    assert body["fields"] == {"items.1.name": ["Not a valid string."]}
    assert body["detail"] == "items.1.name: Not a valid string."


def test_a_form_that_is_refused_leads_back_with_the_message(user):
    response = user.post("/fail/input/", headers={"Referer": "http://testserver/account/"}, follow=True)
    assert response.redirect_chain == [("http://testserver/account/", 302)]
    assert "Not &lt;b&gt;so&lt;/b&gt;." in response.text
    assert user.post("/fail/input/", headers={"Referer": "http://elsewhere.example/"}).status_code == 400


@pytest.mark.parametrize(("kind", "status"), [("input", 400), ("conflict", 409), ("role", 403)])
def test_htmx_gets_the_message_as_plain_text(user, kind, status):
    response = user.post(f"/fail/{kind}/", headers={"HX-Request": "true"})
    assert (response.status_code, response.text) == (status, str(ERRORS[kind]))
    assert response["Content-Type"].startswith("text/plain")


@pytest.mark.parametrize(
    ("url", "status", "text"),
    [
        ("/fail/file/", 400, "a.csv, line 7: no sense"),
        ("/fail/role/", 403, "Managers only."),
        ("/nowhere/", 404, "nothing here"),
        ("/fail/bug/", 500, "Something went wrong"),
    ],
)
def test_error_pages_explain_and_keep_the_policy(user, url, status, text):
    response = user.get(url)
    assert response.status_code == status
    assert text in response.text and "secret detail" not in response.text
    assert "default-src 'none'" in response["Content-Security-Policy"]


def test_an_unknown_host_is_told_the_remedy(user):
    assert "WSDREVIEW_URL" in user.get("/account/", headers={"Host": "unknown.example"}).text


def test_a_session_needs_its_csrf_token_on_pages_and_in_the_api(outsider):
    client = Client(enforce_csrf_checks=True)
    client.force_login(outsider)
    assert "This form has expired" in client.post("/account/", {"name": "script"}).text
    assert send(client, {}).status_code == 403

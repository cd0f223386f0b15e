import re

import pytest
from django.urls import reverse

from corpus.models.parallel import ParallelText
from rules.exports import FORMATS
from rules.reports.catalogue import REPORTS
from tests.routes.filling import HELD_OUT
from tests.routes.table import CALLS, ROLES, Call
from tests.routes.visiting import OURS, THEIRS, all_routes

#: Only those who may use a parallel text can tell that it exists.
HIDDEN_FROM_MEMBERS = {"api:parallel-text", "api:parallel-pairs"}
WRITE_NOTHING = re.compile(r"preview|suggestions|try-release|disambiguate|sign-out")
#: Values that say nothing about which corpus is meant.
GENERAL = {"key", "table", "number", "username"}


def refusal(call, role):
    if role == "stranger":
        return 401 if call.is_api else 302
    hidden = (role == "outsider" and call.role != "admin") or call.route in HIDDEN_FROM_MEMBERS
    return 404 if hidden else 403


def test_the_table_lists_every_route():
    assert sorted(name for name, _ in all_routes()) == sorted({call.route for call in CALLS})


def test_the_table_lists_every_method(site):
    listed = {(call.route, call.method) for call in CALLS}
    for call in {call.route: call for call in CALLS}.values():
        path, _, _ = site.request(call, "admin")
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE"):
            if (call.route, method) not in listed:
                assert site.send("admin", method, path).status == 405, (method, call.route)


@pytest.mark.parametrize("call", CALLS, ids=str)
def test_only_the_role_and_those_above_it_get_in(site, call):
    for role in ROLES:
        answer = site.ask(call, role)
        to_sign_in = answer.location.startswith(f"{reverse('sign-in')}?next=")
        if call.allows(role):
            assert answer.status < 400 and not to_sign_in, (role, answer.status, answer.text[-1500:])
            assert answer.written or call.method == "GET" or WRITE_NOTHING.search(call.route), role
        else:
            assert (answer.status, answer.written) == (refusal(call, role), set()), role
            assert to_sign_in == (answer.status == 302)
        assert role in ("manager", "admin") or HELD_OUT not in answer.text, role
        assert role in ("outsider", "admin") or THEIRS not in answer.text, role


def absent(value):
    return 10**6 if isinstance(value, int) else "nothing"


def comparable(answer):
    """Without the CSRF token, and numbers that may be echoes of the request."""
    return answer.status, re.sub(r"\b(\w{64}|\d+)\b", "", answer.location + answer.text)


@pytest.mark.parametrize("call", [call for call in CALLS if call.role != "stranger"], ids=str)
def test_a_non_member_cannot_tell_that_the_corpus_exists(site, call):
    missing = {name: absent(value) for name, value in site.ours.items()}
    real, unreal = site.ask(call, "outsider"), site.ask(call, "outsider", **missing)
    assert OURS not in real.text
    if site.named(call).keys() & missing.keys():
        assert comparable(real) == comparable(unreal)


def test_a_shared_parallel_text_does_not_name_its_corpus(site):
    ParallelText.objects.filter(pk=site.ours["text_id"]).update(name="for all", shared=True)
    for path in (reverse("api:parallel-texts"), reverse("align", args=[THEIRS])):
        text = site.send("outsider", "GET", path).text
        assert "for all" in text and OURS not in text


@pytest.mark.parametrize("call", [call for call in CALLS if call.role in ("reader", "annotator", "manager")], ids=str)
def test_a_part_of_another_corpus_cannot_be_put_in(site, call):
    for name, in_path in site.named(call).items():
        if name in site.theirs.keys() - GENERAL:
            answer = site.ask(call, "manager", **{name: site.theirs[name]})
            assert comparable(answer) == comparable(site.ask(call, "manager", **{name: absent(site.theirs[name])})), (
                name
            )
            assert not answer.written and (answer.status == 404 or not in_path), name


def test_a_member_of_two_corpora_cannot_reach_one_through_the_other(site):
    # A parallel text is for its managers to use in any of their corpora.
    for call in CALLS:
        parts = site.named(call).keys() & site.theirs.keys() - GENERAL - {"name", "undivided", "text_id", "text"}
        if parts and "name" in site.parameters[call.route]:
            answer = site.ask(call, "admin", **{name: site.theirs[name] for name in parts})
            assert answer.status in (400, 404, 409) and not answer.written, call


def test_tokens_and_uploads_are_their_owner_s_alone(site):
    belongings = {name: site.own["manager"][name] for name in ("token_id", "upload", "pairs")}
    calls = [call for call in CALLS if site.named(call).keys() & belongings.keys()]
    assert len(calls) >= 5
    for call in calls:
        answer = site.ask(call, "admin", **belongings)
        assert answer.status in (400, 404) and not answer.written, call


def test_a_test_instance_cannot_be_opened_or_retagged(site):
    calls = [call for call in CALLS if "instance_id" in site.named(call)]
    assert {site.ask(call, "annotator", instance_id=site.ours["test_instance"]).status for call in calls} == {404}


def test_only_managers_see_test_sentences_whatever_the_query(site):
    asked = [
        *[(route, "key", key) for route in ("report", "api:report") for key in REPORTS],
        *[("api:rule-export", "format", format) for format in FORMATS],
        *[(route, "split", split) for route in ("word", "api:instances") for split in ("test", "")],
        *[(route, "group", group) for route in ("rule-sentences", "api:rule-examples") for group in ("test", "dev")],
        *[(route, "search", HELD_OUT[:5]) for route in ("word", "api:instances")],
    ]
    for route, *field in asked:
        assert HELD_OUT not in site.ask(Call("reader", "GET", route, [field], []), "annotator").text, (route, field)
    for route in ("api:corpus-export", "source-text", "evaluation-sentences", "api:evaluation-sentences"):
        assert HELD_OUT in site.ask(Call("manager", "GET", route, [], []), "manager").text

"""A filled site on which any request can be made as anyone, and leaves no trace."""

import re
from contextlib import contextmanager
from dataclasses import dataclass
from http.cookies import SimpleCookie
from urllib.parse import urlencode

from django.conf import settings
from django.db import connection, transaction
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import get_resolver, reverse
from django.utils.datastructures import MultiValueDict

from corpus.columns import forget_cached
from corpus.models import Corpus
from corpus.services.uploads import receive
from rules.models import Rule
from rules.services.verdicts import Marks, judge
from tests.factories import PASSWORD, make_user
from tests.routes.filling import FILES, file, fill
from tests.routes.table import ROLES
from wsdreview.accounts.services.links import invite
from wsdreview.accounts.services.users import create_token
from wsdreview.jobs.liveness import report_alive

OURS, THEIRS = "alpha-verbs", "omega-verbs"
_WRITE = re.compile(r'(?:INSERT.*? INTO|UPDATE|DELETE FROM) "(\w+)"')
#: Reading may fill the cache of feature columns.
_BOOKKEEPING = {"corpus_storedcolumn"}


def _routes(patterns, namespace=""):
    for each in patterns:
        if hasattr(each, "url_patterns"):
            yield from _routes(each.url_patterns, f"{each.namespace}:" if each.namespace else namespace)
        else:
            yield f"{namespace}{each.name}", list(each.pattern.regex.groupindex)


def all_routes():
    """Each route's name with its path parameters."""
    return list(_routes(get_resolver().url_patterns))


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    forget_cached()


@dataclass
class Answer:
    status: int
    headers: dict[str, str]
    text: str
    #: The tables that the request wrote to.
    written: set[str]

    @property
    def location(self):
        return self.headers.get("Location", "")


class FilledSite:
    def __init__(self):
        users = {role: make_user(role, is_superuser=role == "admin") for role in ROLES[1:]}
        members = {role: users[role] for role in ("reader", "annotator", "manager")}
        others = {role: make_user(f"their-{role}") for role in ("reader", "annotator")}
        self.theirs = fill(THEIRS, manager=users["outsider"], **others)
        self.ours = fill(OURS, **members)
        judge(rules=[Rule.objects.get(pk=self.ours["rule_id"])], user=users["admin"], marks=Marks(True, False))
        link = invite(issuer=users["admin"])
        self.common = {"password": PASSWORD, "link_id": link.pk, "welcome": link.secret}
        self.client, self.parameters = Client(), dict(all_routes())
        self.own = {role: self._belongings(user) for role, user in users.items()}
        self.own["stranger"] = self.own["manager"] | {"session": "", "token": ""}

    def _belongings(self, user):
        self.client.cookies = SimpleCookie()
        self.client.force_login(user)
        token = create_token(user=user, name="Test")
        session = self.client.cookies[settings.SESSION_COOKIE_NAME].value
        # Its first use of the day writes to the database.
        self.client.get(reverse("api:corpora"), headers={"Authorization": f"Token {token.secret}"})
        sent = [file("more.csv"), file("pairs.tsv")]
        upload, pairs = receive(corpus=Corpus.objects.get(name=OURS), files=sent, user=user)
        return {"session": session, "token": token.secret, "token_id": token.pk, "upload": upload.pk, "pairs": pairs.pk}

    def values(self, role):
        return self.common | self.ours | self.own[role]

    def named(self, call):
        """The values that the call takes, each with whether it goes in the path."""
        parameters = {name: f"{{{name}}}" for name in self.parameters[call.route]}
        fields = [*(parameters | dict(call.query)).items(), *call.query]
        found = [(text, key in parameters) for key, text in fields] + [(text, False) for _, text in call.form]
        return {text[1:-1]: in_path for text, in_path in reversed(found) if text.startswith("{")}

    def request(self, call, role, **changed):
        """The call's path, query and form with their values put in."""
        values = self.values(role) | changed
        query, form = ([(key, text.format(**values)) for key, text in fields] for fields in (call.query, call.form))
        given = values | dict(query)
        path = {name: given[name] for name in self.parameters[call.route]}
        return reverse(call.route, kwargs=path), [field for field in query if field[0] not in path], form

    def ask(self, call, role, **changed):
        return self.send(role, call.method, *self.request(call, role, **changed))

    def send(self, role, method, path, query=(), form=(), headers=None):
        """Pages are asked with a session and the API with a token."""
        headers, own = dict(headers or {}), self.own[role]
        self.client.cookies = SimpleCookie()
        if own["token"] and path.startswith("/api/"):
            headers["Authorization"] = f"Token {own['token']}"
        elif own["session"]:
            self.client.cookies[settings.SESSION_COOKIE_NAME] = own["session"]
        written = set()

        def note_writes(execute, sql, *arguments):
            written.update(_WRITE.findall(sql))
            return execute(sql, *arguments)

        with rolled_back():
            if path == reverse("health"):
                report_alive("test", 1)
            with connection.execute_wrapper(note_writes):
                response = self.client.generic(method, f"{path}?{urlencode(query)}", *encoded(form), headers=headers)
                text = response.getvalue().decode(errors="replace")
        return Answer(response.status_code, dict(response.headers), text, written - _BOOKKEEPING)


def encoded(form):
    fields = MultiValueDict()
    for key, text in form:
        fields.appendlist(key, file(text[1:]) if text[:1] == "@" and text[1:] in FILES else text)
    if all(isinstance(value, str) for _, values in fields.lists() for value in values):
        return urlencode(form), "application/x-www-form-urlencoded"
    return encode_multipart(BOUNDARY, dict(fields.lists())), MULTIPART_CONTENT

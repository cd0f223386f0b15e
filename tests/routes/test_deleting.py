from django.apps import apps
from django.db import connection

from corpus.models import Corpus, Import
from corpus.services.corpora import delete_corpus
from corpus.services.removal import remove_import
from tests.harness import run_ready_jobs
from tests.routes.table import CALLS
from tests.routes.visiting import encoded
from wsdreview.accounts.models import User


def test_nothing_is_left_of_deleted_corpora_whatever_was_done_in_them(site):
    site.client.force_login(User.named("manager"))
    for call in CALLS:
        if any(text.startswith("@") for _, text in call.form):
            path, _, form = site.request(call, "manager")
            assert site.client.generic("POST", path, *encoded(form)).status_code < 400

    for corpus in Corpus.objects.all():
        delete_corpus(corpus=corpus, typed_name=corpus.name)

    connection.check_constraints()
    left = {model._meta.label_lower for model in apps.get_models() if model._base_manager.exists()}
    assert not {label for label in left if not label.startswith(("accounts.", "auth.", "contenttypes.", "sessions."))}


def test_every_page_still_answers_as_imports_are_removed(site):
    run_ready_jobs()
    for source in Import.objects.filter(corpus__name=site.ours["name"]).order_by("pk"):
        remove_import(source=source)
        connection.check_constraints()
        statuses = {call.route: site.ask(call, "admin").status for call in CALLS if call.method == "GET"}
        assert not {route for route, status in statuses.items() if status >= 500}
        assert {statuses[route] for route in ("corpus", "review", "rules", "reports", "evaluation")} == {200}

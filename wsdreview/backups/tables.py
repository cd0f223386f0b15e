"""Which tables make up a site, as they stood at some set of migrations."""

from collections.abc import Iterable
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Field, Model

from wsdreview.errors import InputError

#: An app's label and a migration's name.
Migration = tuple[str, str]
Table = type[Model]

#: Derived or short-lived rows. Sessions and lockouts belong to other packages' apps, so are left out as well.
TRANSIENT = {"corpus.storedcolumn", "jobs.worker", "rules.stamp"}
#: No worker of the old site will renew its lease, and no message of its broker will arrive.
REPLACED: dict[str, dict[str, object]] = {"jobs.job": {"leased_until": None, "held_until": None, "sent": False}}
#: Their rows may take megabytes each.
BULKY = {"corpus.pairbatch", "jobs.uploadchunk", "rules.release"}


def project_labels() -> set[str]:
    return {config.label for config in apps.get_app_configs() if config.name in settings.PROJECT_APPS}


def applied_migrations() -> list[Migration]:
    labels = project_labels()
    return sorted(key for key in MigrationRecorder(connection).applied_migrations() if key[0] in labels)


def tables_at(migrations: Iterable[Migration]) -> list[Table]:
    """The project's models as those migrations left them. Each call builds classes of its own."""
    loader, nodes = MigrationLoader(None), list(migrations)
    if unknown := [".".join(node) for node in nodes if node not in loader.graph.nodes]:
        raise InputError(f"The data is from a later version of wsdreview, which has {unknown[0]}. Upgrade first.")
    labels = project_labels()
    models = loader.project_state(nodes).apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.app_label in labels and not model._meta.proxy]


def lasting(tables: Iterable[Table]) -> dict[str, Table]:
    """The tables that an archive holds, by label."""
    return {table._meta.label_lower: table for table in tables if table._meta.label_lower not in TRANSIENT}


def stored_fields(table: Table) -> list[Field[Any, Any]]:
    return [field for field in table._meta.local_concrete_fields if not field.generated]

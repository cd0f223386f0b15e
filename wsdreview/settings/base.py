import gc
from pathlib import Path
from typing import Any

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

env = environ.Env()
# With Python's defaults each batch of rows outlives the young collections and brings on full ones, which took a
# third of a large export's time. The middle generation is collected often, so that no one request waits long for it.
gc.set_threshold(10_000, 1, 50)


def _count(name: str, default: int) -> int:
    text = env.str(name, "").strip() or str(default)
    if not text.isdecimal() or not int(text):
        raise ImproperlyConfigured(f"{name} should be a whole number above 0, not {text}")
    return int(text)


def _choice(name: str, default: str, *others: str) -> str:
    text = env.str(name, "").lower() or default
    if text not in (default, *others):
        raise ImproperlyConfigured(f"{name} should be one of {', '.join((default, *others))}, not {text}")
    return text


def _url(name: str, *schemes: str) -> str:
    url = env.str(name, "")
    if url and url.partition("://")[0] not in schemes:
        raise ImproperlyConfigured(f"{name} should start with {schemes[0]}://, or be unset for the embedded set-up")
    return url


HOME = Path(env.str("WSDREVIEW_HOME", "") or platformdirs.user_data_dir("wsdreview")).expanduser().resolve()
try:
    HOME.mkdir(parents=True, exist_ok=True, mode=0o700)
except OSError as error:
    raise ImproperlyConfigured(f"{HOME} cannot be the data folder ({error.strerror}). Set WSDREVIEW_HOME.") from error

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds the templates and static files inside the package; a checkout has them beside it.
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DEBUG = False
PROJECT_APPS = ["wsdreview.accounts", "wsdreview.jobs", "wsdreview.operations", "corpus", "rules", "evaluation"]
INSTALLED_APPS = [
    *PROJECT_APPS,
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django.forms",
    "axes",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
ROOT_URLCONF = "wsdreview.urls"
FORM_RENDERER = "wsdreview.forms.FormRenderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

_SQLITE = {
    "ENGINE": "wsdreview.sqlite",
    "NAME": HOME / "db.sqlite3",
    # A deferred transaction that goes on to write fails at once if another has written; an immediate one waits.
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32000; PRAGMA journal_size_limit=67108864; "
        # A run rewrites the same index pages again and again, and each checkpoint holds up every writer.
        "PRAGMA wal_autocheckpoint=10000",
    },
}
_DATABASE: dict[str, Any] = _SQLITE
if _url("DATABASE_URL", "postgres", "postgresql"):
    _DATABASE = env.db_url()
    _DATABASE["OPTIONS"] = {"connect_timeout": 10, **_DATABASE.get("OPTIONS", {})}
DATABASES = {"default": {**_DATABASE, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
TIME_ZONE = "UTC"
USE_I18N = False

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

#: Without Redis, job messages travel as files in the spool.
REDIS_URL = _url("REDIS_URL", "redis", "rediss", "redis+socket")
JOB_SPOOL = HOME / "spool"
#: A job whose lease has not been renewed for this long is taken to have lost its worker.
JOB_LEASE_SECONDS = _count("WSDREVIEW_LEASE_SECONDS", 20)
JOB_TIME_LIMIT_SECONDS = _count("WSDREVIEW_TIME_LIMIT_SECONDS", 3600)
#: For each kind of scope, the function that says what a user may do with its jobs.
JOB_SCOPES = {"corpus": "corpus.job_access.find_place"}
MAX_UPLOAD_BYTES = _count("WSDREVIEW_MAX_UPLOAD_MB", 200) * 2**20

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "wsdreview.logs.JsonFormatter"}, "text": {"()": "wsdreview.logs.TextFormatter"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": _choice("WSDREVIEW_LOG_FORMAT", "text", "json")}
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "wsdreview": {"level": _choice("WSDREVIEW_LOG_LEVEL", "warning", "info", "error").upper()},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}

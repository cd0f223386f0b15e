from pathlib import Path

import environ
import platformdirs

env = environ.Env()

HOME = Path(env.str("WSDREVIEW_HOME", "") or platformdirs.user_data_dir("wsdreview")).resolve()
HOME.mkdir(parents=True, exist_ok=True, mode=0o700)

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
    "django_filters",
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
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": HOME / "db.sqlite3",
    # A deferred transaction that goes on to write fails at once if another has written; an immediate one waits.
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32000; PRAGMA journal_size_limit=67108864",
    },
}
_DATABASE = env.db_url() if env.str("DATABASE_URL", "") else _SQLITE
DATABASES = {"default": {**_DATABASE, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

#: The spaCy model of each language, by name or path.
SPACY_MODELS: dict[str, str] = {"en": "en_core_web_sm"} | {
    language.strip(): model.strip()
    for language, _, model in (entry.partition("=") for entry in env.list("WSDREVIEW_MODELS", default=[]))
}

#: Without Redis, job messages travel as files in the spool.
REDIS_URL = env.str("REDIS_URL", "")
JOB_SPOOL = HOME / "spool"
#: A job whose lease has not been renewed for this long is taken to have lost its worker.
JOB_LEASE_SECONDS = env.float("WSDREVIEW_LEASE_SECONDS", 20)
JOB_TIME_LIMIT_SECONDS = env.int("WSDREVIEW_TIME_LIMIT_SECONDS", 3600)
#: For each kind of scope, the function that says what a user may do with its jobs.
JOB_SCOPES = {"corpus": "corpus.job_access.find_place"}
MAX_UPLOAD_BYTES = env.int("WSDREVIEW_MAX_UPLOAD_MB", 200) * 2**20

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "wsdreview.logs.JsonFormatter"}, "text": {"()": "wsdreview.logs.TextFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": env.str("WSDREVIEW_LOG_FORMAT", "text")}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "wsdreview": {"level": env.str("WSDREVIEW_LOG_LEVEL", "WARNING").upper()},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}

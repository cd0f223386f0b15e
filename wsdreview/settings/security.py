"""Who may make a request, and how it is checked."""

import os
import secrets
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from django.utils.csp import CSP

from wsdreview.settings.base import HOME, env


def stored_key(path: Path) -> str:
    """Processes that start together may each append a key. All of them use the first."""
    if not path.exists() or not path.stat().st_size:
        with open(path, "a", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(secrets.token_urlsafe(48) + "\n")
    return path.read_text().partition("\n")[0]


SECRET_KEY = env.str("WSDREVIEW_SECRET_KEY", "") or stored_key(HOME / "secret-key")

#: The address that people type, when it is not the server's own. https means that a proxy in front ends TLS.
SITE_URL = env.str("WSDREVIEW_URL", "").rstrip("/")
_site = urlsplit(SITE_URL)
if SITE_URL and (_site.scheme not in ("http", "https") or not _site.hostname or _site.path):
    raise ImproperlyConfigured(f"WSDREVIEW_URL should look like https://wsd.example.org, not {SITE_URL}")
_tls = _site.scheme == "https"

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("WSDREVIEW_HOSTS", default=[])]
if _site.hostname:
    ALLOWED_HOSTS.append(f"[{_site.hostname}]" if ":" in _site.hostname else _site.hostname)
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
#: How many proxies stand in front, each adding its caller to X-Forwarded-For.
TRUSTED_PROXIES = int(env.str("WSDREVIEW_PROXIES", "") or _tls)

SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if _tls else None
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _tls
SECURE_SSL_HOST = _site.netloc or None
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _tls else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _tls
# Cookies ignore the port, so the default name would clash with other Django sites on localhost.
SESSION_COOKIE_NAME = "wsdreview_session"
SECURE_CSP = {
    "default-src": [CSP.NONE],
    "script-src": [CSP.SELF],
    "style-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "font-src": [CSP.SELF],
    "connect-src": [CSP.SELF],
    "form-action": [CSP.SELF],
    "base-uri": [CSP.NONE],
    "frame-ancestors": [CSP.NONE],
}

#: Bytes in a JSON or form body. Uploaded files do not count.
DATA_UPLOAD_MAX_MEMORY_SIZE = 2_500_000
API_REQUESTS_A_MINUTE = int(env.str("WSDREVIEW_API_RATE", "") or 12_000)

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "wsdreview.middleware.SlashMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    # Before the CSRF check, which reads the body: a stranger's upload is turned away unread.
    "wsdreview.middleware.SignInRequiredMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "wsdreview.middleware.BadInputMiddleware",
    "axes.middleware.AxesMiddleware",
]

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "/"

# A name is locked at one address only, so nobody can lock out a colleague elsewhere or a whole campus.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_CLIENT_IP_CALLABLE = "wsdreview.accounts.lockout.client_address"
AXES_USERNAME_CALLABLE = "wsdreview.accounts.lockout.attempted_name"
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "wsdreview.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["wsdreview.accounts.throttling.UserThrottle"],
    "DEFAULT_PARSER_CLASSES": [
        "wsdreview.limits.JSONParser",
        "wsdreview.limits.FormParser",
        "wsdreview.limits.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "wsdreview.rest.Pagination",
    "DEFAULT_SCHEMA_CLASS": "wsdreview.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "wsdreview.rest.handle_exception",
    # The schema's view would otherwise copy any ?version= into a header.
    "ALLOWED_VERSIONS": ["1"],
    # Exports use ?format= for their own formats.
    "URL_FORMAT_OVERRIDE": None,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "wsdreview",
    "DESCRIPTION": "Upload sense-tagged corpora, induce and review word-sense rules, and fetch and apply releases. "
    "Make a token on your account page and send it as `Authorization: Token …`.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
    "ENUM_NAME_OVERRIDES": {"ReleaseStatusEnum": "rules.models.releases.Release.Scope"},
    "POSTPROCESSING_HOOKS": ["drf_spectacular.hooks.postprocess_schema_enums", "wsdreview.openapi.document_errors"],
}

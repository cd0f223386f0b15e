"""Tests get a site of their own: embedded, or on new servers if WSDREVIEW_TEST_DATABASE is `postgresql`."""

import atexit
import os
import shutil
import tempfile

from tests import servers

_home = os.environ["WSDREVIEW_HOME"] = tempfile.mkdtemp(prefix="wsdreview-test-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)

os.environ.update(DATABASE_URL="", REDIS_URL="")
if os.environ.pop("WSDREVIEW_TEST_DATABASE", "") == "postgresql":
    _postgres = servers.Postgres()
    atexit.register(_postgres.close)
    _redis = servers.Redis()
    atexit.register(_redis.close)
    os.environ.update(DATABASE_URL=_postgres.create_database("wsdreview"), REDIS_URL=_redis.url)

from wsdreview.settings import *  # noqa: E402, F403
from wsdreview.settings import DATABASES, HOME  # noqa: E402

# A command that a test starts as a process gets an embedded site, unless the test says otherwise.
del os.environ["DATABASE_URL"], os.environ["REDIS_URL"]

_database = DATABASES["default"]
_database["CONN_MAX_AGE"] = 0
if "sqlite" in _database["ENGINE"]:
    # A file, since threads cannot share a database in memory as they do a real one.
    _database["TEST"] = {"NAME": HOME / "test.sqlite3"}
    _database["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

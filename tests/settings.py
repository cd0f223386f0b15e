import os
import tempfile

os.environ["WSDREVIEW_HOME"] = tempfile.mkdtemp(prefix="wsdreview-test-")

from wsdreview.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "wsdreview.settings")
application = get_wsgi_application()
get_resolver().reverse_dict  # noqa: B018 (It imports the views, which the first request would otherwise wait for.)
# All that is loaded so far stays for good, and walking it at each full collection would hold a request up.
gc.freeze()

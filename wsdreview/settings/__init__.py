from wsdreview.settings.base import *  # noqa: F403
from wsdreview.settings.security import *  # noqa: F403

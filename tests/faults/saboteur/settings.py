"""The real site, with one more app that lets a test hold a job at a known point or start one that never ends."""

from wsdreview.settings import *  # noqa: F403
from wsdreview.settings import PROJECT_APPS

PROJECT_APPS.append("tests.faults.saboteur")

"""The learners that a run can use. Each module here that defines `LEARNER` adds one to the page, API and command."""

from functools import cache

from rules.learners.base import Learner
from wsdreview.discovery import modules
from wsdreview.errors import InputError

DEFAULT_LEARNER = "c45"


@cache
def learners() -> dict[str, Learner]:
    return {module.LEARNER.name: module.LEARNER for module in modules("learners") if hasattr(module, "LEARNER")}


def get_learner(name: str) -> Learner:
    if name not in learners():
        raise InputError(f"There is no learner “{name[:40]}”. Choose {' or '.join(learners())}.")
    return learners()[name]

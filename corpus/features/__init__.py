"""Every feature that a rule can test, by name."""

from difflib import get_close_matches

from corpus.features.base import Feature
from corpus.features.paper import ALIASES, PAPER_FEATURES, SETTINGS
from corpus.features.relational import RELATIONAL_FEATURES
from wsdreview.errors import InputError

__all__ = ["ALIASES", "FEATURES", "SETTINGS", "Feature", "get_feature"]

FEATURES: dict[str, Feature] = {feature.name: feature for feature in [*PAPER_FEATURES, *RELATIONAL_FEATURES]}


def get_feature(name: str) -> Feature:
    """The feature that a user named, under its own name or the paper's other one."""
    key = name.strip().lower()
    if feature := FEATURES.get(ALIASES.get(key, key)):
        return feature
    close = get_close_matches(key[:40], [*FEATURES, *ALIASES], n=1)
    raise InputError(f"There is no feature “{name[:40]}”." + (f" Did you mean “{close[0]}”?" if close else ""))

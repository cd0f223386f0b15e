from rules.models import demo, releases, runs
from rules.models.review import Event, Verdict
from rules.models.rules import Kind, Rule, Status

__all__ = ["Event", "Kind", "Rule", "Status", "Verdict", "demo", "releases", "runs"]

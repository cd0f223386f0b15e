"""The tree that a rule came from, a few nodes at a time: one can have thousands."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.http import Http404

from rules.engine.outline import Outline, Step
from rules.models import Rule
from rules.models.runs import Origin, Tree

#: Branches shown beside the rule's own, and then each time that the user asks for more.
BESIDE, MORE = 3, 25


class Fork(NamedTuple):
    """Some of a node's branches."""

    number: int
    feature: str
    shown: list[Shown]
    #: How many branches off the rule's path have been shown so far, and how many are left.
    seen: int
    left: int


class Shown(NamedTuple):
    number: int
    step: Step
    on_path: bool
    #: Its branches, if it is on the path. Those of other nodes are fetched when opened.
    fork: Fork | None


@dataclass(frozen=True)
class SourceTree:
    origins: list[Origin]
    origin: Origin
    outline: Outline
    #: The numbers of the nodes from the root to the rule's leaf.
    path: list[int]

    @property
    def leaves(self) -> int:
        return sum(step.feature is None for step in self.outline.steps)

    @cached_property
    def dropped(self) -> int:
        """The training sentences that the study left out because their senses are rare."""
        return self.origin.study.initial_instances - self.origin.study.instances

    def fork(self, number: int = 0, skip: int = 0) -> Fork:
        """A node's branch on the rule's path, and then its heaviest others after the first `skip`."""
        steps, children = self.outline.steps, self.outline.children.get(number)
        if not children:
            raise Http404("The tree has no such fork.")
        own = [] if skip else [child for child in children if child in self.path]
        others = sorted(set(children) - set(self.path), key=lambda child: (-steps[child].weight, child))
        seen = min(len(others), skip + (BESIDE if own else MORE))
        shown = [Shown(child, steps[child], True, self.fork(child) if steps[child].feature else None) for child in own]
        shown += [Shown(child, steps[child], False, None) for child in others[skip:seen]]
        return Fork(number, steps[number].feature or "", shown, seen, len(others) - seen)


def source_tree(rule: Rule, origin_id: int | None = None) -> SourceTree | None:
    """The tree of one origin, by default one that selected the rule. None if the rule came from no tree."""
    origins = list(Origin.objects.visible().filter(rule=rule).exclude(setting=""))
    wanted = [origin for origin in origins if origin_id in (None, origin.pk)]
    if not wanted:
        if origin_id is None:
            return None
        raise Http404("The rule has no such origin. A new run may have replaced it.")
    origin = max(wanted, key=lambda origin: origin.selected)
    variant = {name: getattr(origin, name) for name in ("study_id", "setting", "min_count", "confidence")}
    outline = Outline.unpack(Tree.objects.get(**variant).structure)
    return SourceTree(origins, origin, outline, outline.path(rule.tests))

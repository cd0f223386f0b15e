"""C4.5 written the slow and obvious way, to check the compiled one. A row is (values, class, weight)."""

from dataclasses import dataclass, field
from math import log2, sqrt

import numpy as np

TIE = 1e-9


@dataclass
class Node:
    label: int
    weight: float = 0.0
    classes: list = field(default_factory=list)
    attribute: int | None = None
    children: list = field(default_factory=list)


def total(rows):
    return sum(weight for _, _, weight in rows)


def entropy(weights):
    return -sum(weight / sum(weights) * log2(weight / sum(weights)) for weight in weights if weight > 1e-12)


def first_best(scores):
    return next(at for at, score in enumerate(scores) if score >= max(scores) - TIE)


class Oracle:
    def __init__(self, columns, value_counts, labels, min_cases=2):
        self.rows = [([column[at] for column in columns], label, 1.0) for at, label in enumerate(labels)]
        self.value_counts, self.classes, self.min_cases = value_counts, max(labels) + 1, min_cases

    def distribution(self, rows):
        return [total([row for row in rows if row[1] == label]) for label in range(self.classes)]

    def known_groups(self, rows, attribute):
        return [[row for row in rows if row[0][attribute] == value] for value in range(self.value_counts[attribute])]

    def route(self, rows, attribute):
        groups = self.known_groups(rows, attribute)
        known = sum(map(total, groups))
        unknown = [row for row in rows if row[0][attribute] == -1]
        return [
            group and group + [(values, label, weight * total(group) / known) for values, label, weight in unknown]
            for group in groups
        ]

    def choose(self, rows, tested):
        rated = {}
        for attribute in range(len(self.value_counts)):
            groups = self.known_groups(rows, attribute)
            weights = [total(group) for group in groups]
            if attribute not in tested and sum(weight >= self.min_cases - TIE for weight in weights) >= 2:
                before = entropy(self.distribution([row for group in groups for row in group]))
                after = sum(total(group) / sum(weights) * entropy(self.distribution(group)) for group in groups)
                gain = sum(weights) / total(rows) * (before - after)
                rated[attribute] = gain, entropy([*weights, total(rows) - sum(weights)])
        few = [10 * count < 3 * len(self.rows) for count in self.value_counts]
        gains = [gain for attribute, (gain, _) in rated.items() if few[attribute] or not any(few)]
        ratios = {
            attribute: gain / info
            for attribute, (gain, info) in rated.items()
            if gains and gain >= sum(gains) / len(gains) - 0.001 and info > 0.001
        }
        return list(ratios)[first_best(list(ratios.values()))] if ratios else None

    def grow(self, rows, tested=()):
        classes = self.distribution(rows)
        leaf = Node(first_best(classes), total(rows), classes)
        if errors(leaf) < TIE or leaf.weight < 2 * self.min_cases - TIE:
            return leaf
        if (attribute := self.choose(rows, tested)) is None:
            return leaf
        groups = self.route(rows, attribute)
        children = [self.grow(group, (*tested, attribute)) if group else Node(leaf.label) for group in groups]
        tree = Node(leaf.label, leaf.weight, classes, attribute, children)
        return leaf if errors(tree) >= errors(leaf) - 0.001 else tree

    def estimate(self, node, rows, confidence):
        if not rows:
            return 0
        if node.attribute is None:
            wrong = total(rows) - max(self.distribution(rows))
            return wrong + extra(total(rows), wrong, confidence)
        groups = self.route(rows, node.attribute)
        return sum(self.estimate(child, group, confidence) for child, group in zip(node.children, groups, strict=True))

    def prune(self, node, rows, confidence):
        if not rows:
            return node
        classes = self.distribution(rows)
        label = node.label if classes[node.label] >= max(classes) - TIE else first_best(classes)
        leaf = Node(label, total(rows), classes)
        if node.attribute is None:
            return leaf
        groups = self.route(rows, node.attribute)
        children = [self.prune(child, group, confidence) for child, group in zip(node.children, groups, strict=True)]
        tree = Node(label, leaf.weight, classes, node.attribute, children)
        largest = children[-1 - first_best([total(group) for group in self.known_groups(rows, node.attribute)][::-1])]
        as_leaf, as_tree, raised = (self.estimate(choice, rows, confidence) for choice in (leaf, tree, largest))
        if as_leaf <= min(raised, as_tree) + 0.1 + TIE:
            return leaf
        return self.prune(largest, rows, confidence) if raised <= as_tree + 0.1 + TIE else tree

    def votes(self, node, values):
        if node.attribute is None:
            return np.array(node.classes) / node.weight if node.weight else np.eye(self.classes)[node.label]
        if values[node.attribute] != -1:
            return self.votes(node.children[values[node.attribute]], values)
        return sum(child.weight / node.weight * self.votes(child, values) for child in node.children)


def errors(node):
    if node.attribute is not None:
        return sum(map(errors, node.children))
    return node.weight - node.classes[node.label] if node.weight else 0


def extra(n, e, confidence):
    base = n * (1 - confidence ** (1 / n))
    if e < 1e-6:
        return base
    if e < 0.9999:
        return base + e * (extra(n, 1, confidence) - base)
    if e + 0.5 >= n - TIE:
        return 0.67 * (n - e)
    z, h = {0.05: 1.65, 0.25: 0.6925, 1: 0}[confidence], e + 0.5
    return n * (h + z * z / 2 + sqrt(z * z * (h * (1 - h / n) + z * z / 4))) / (n + z * z) - e


def leaves(node, path=()):
    if node.attribute is None:
        return [(path, node.label, node.weight)] if node.weight else []
    branches = enumerate(node.children)
    return [leaf for value, child in branches for leaf in leaves(child, (*path, (node.attribute, value)))]

"""Reads back what an import stored."""

import json

from tests.commands import command


def instances(corpus):
    return [json.loads(line) for line in command("export_corpus", corpus).splitlines()]

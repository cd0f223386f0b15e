"""Runs the import and export commands in tests."""

import io
import json

import pytest
from django.core.management import call_command


def command(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=io.StringIO())
    return output.getvalue()


def instances(corpus):
    return [json.loads(line) for line in command("export_corpus", corpus).splitlines()]


@pytest.fixture
def load(db, tmp_path, monkeypatch):
    """`load({name: text}, *options)` imports the files into the corpus c, with no model, and returns the summary."""
    monkeypatch.setenv("WSDREVIEW_MODELS", "en=,zh=,pt=")

    def run(files, *options, corpus="c"):
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        paths = [tmp_path / name for name in files]
        return json.loads(command("import_corpus", corpus, *paths, *options, "--json"))

    return run

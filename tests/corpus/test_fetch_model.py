import subprocess
import sys

import pytest

from corpus import fetch_model


@pytest.fixture
def downloads(monkeypatch, tmp_path):
    """The commands that were run, on a machine with neither the model nor a network."""
    commands = []

    def fail(command, **options):
        commands.append(command[1:])
        raise subprocess.TimeoutExpired(command, options["timeout"])

    monkeypatch.delenv("WSDREVIEW_MODELS", raising=False)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(fetch_model, "model_installed", lambda language: False)
    monkeypatch.setattr(subprocess, "run", fail)
    return commands


def test_a_failed_download_is_explained_and_not_repeated(downloads, capsys):
    fetch_model.fetch()
    fetch_model.fetch()
    assert downloads == [["-m", "spacy", "download", "en_core_web_sm"]]
    assert "the demo works without it" in capsys.readouterr().err


def test_nothing_is_downloaded_when_another_model_is_chosen(downloads, monkeypatch):
    monkeypatch.setenv("WSDREVIEW_MODELS", "en=en_core_web_lg")
    fetch_model.fetch()
    assert downloads == []

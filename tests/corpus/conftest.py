import pytest

from tests.commands import result_of


@pytest.fixture
def load(db, tmp_path, monkeypatch):
    """`load({name: text}, *options)` imports the files into the corpus c, with no model, and returns the summary."""
    monkeypatch.setenv("WSDREVIEW_MODELS", "en=,zh=,pt=")

    def run(files, *options, corpus="c"):
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        paths = [tmp_path / name for name in files]
        return result_of("import_corpus", corpus, *paths, *options)

    return run

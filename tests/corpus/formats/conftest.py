import pytest

from corpus.formats.options import Options
from corpus.formats.reading import Reading


@pytest.fixture
def read(tmp_path, monkeypatch):
    """`read({name: content}, **options)` is the finished Reading of those files, with `.found` passages."""
    monkeypatch.setenv("WSDREVIEW_MODELS", "en=,zh=,pt=")

    def reading_of(files, **options):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        reading = Reading([tmp_path / name for name in files], options=Options(**options))
        reading.found = [passage for _, passage in reading.passages()]
        reading.targets = [target for passage in reading.found for target in passage.targets]
        reading.faults = [(problem.line, problem.reason) for problem in reading.fatal + reading.problems]
        return reading

    return reading_of

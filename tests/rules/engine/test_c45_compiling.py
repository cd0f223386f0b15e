import runpy

import pytest

SOURCE = "from rules.engine.c45.compiling import entry\n\n@entry\ndef double(number):\n    return 2 * number\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Loads a kernel afresh from an install where nothing can be written, even by root."""
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    (tmp_path / "kernel.py").write_text(SOURCE)
    (tmp_path / "__pycache__").touch()
    return lambda: runpy.run_path(str(tmp_path / "kernel.py"), run_name="tests")["double"]


@pytest.mark.parametrize(("cache_home", "hits"), [("cache", 1), ("kernel.py/unwritable", 0)])
def test_a_read_only_install_caches_for_the_user_or_else_just_compiles(load, tmp_path, monkeypatch, cache_home, hits):
    for name in ("XDG_CACHE_HOME", "HOME"):
        monkeypatch.setenv(name, str(tmp_path / cache_home))
    assert load()(2) == 4
    again = load()
    assert again(3) == 6
    assert again.stats.cache_hits.total() == hits

import tempfile

import pytest


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    """Each test works in an empty folder, and must leave no temporary file behind."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TIDEMARK_REPO", raising=False)
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    yield folder
    assert list(folder.iterdir()) == []

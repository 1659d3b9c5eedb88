import pytest
from tiny_voice import write_voice


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OLSANIM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def voice(tmp_path):
    return str(write_voice(tmp_path / "hum.onnx"))

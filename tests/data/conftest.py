import pytest

from olsanim.data import Dataset


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file, and read it."""

    def read(content, x="x", y="y", **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Dataset.read(path, x, y, **options)

    return read

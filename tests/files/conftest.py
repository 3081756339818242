import pytest


@pytest.fixture
def saved(tmp_path):
    def saved(text, name="table.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return saved

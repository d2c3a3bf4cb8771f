import pytest

from fraudmart_warehouse.workspace import Workspace


@pytest.fixture
def workspace(tmp_path):
    return Workspace.create(tmp_path / "bank")

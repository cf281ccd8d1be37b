import pytest


@pytest.fixture
def model(any_store):
    return any_store.models.create("m")

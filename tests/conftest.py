import uuid
from pathlib import Path

import fakeredis
import pytest
from hypothesis import HealthCheck, settings

from core.settings import Settings
from core.store import Store

pytest.register_assert_rewrite("tests.fixtures")  # They import one another.
pytest_plugins = [f"tests.fixtures.{file.stem}" for file in sorted(Path(__file__).parent.glob("fixtures/[a-z]*.py"))]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def store():
    return Store(fakeredis.FakeRedis(server=fakeredis.FakeServer(), protocol=2), "xiawen")


@pytest.fixture
def real_store(real_redis_url):
    store = Store.open(Settings(redis_url=real_redis_url, key_prefix=uuid.uuid4().hex))
    yield store
    store.client.close()


@pytest.fixture(params=["store", "real_store"])
def any_store(request):
    return request.getfixturevalue(request.param)

import pytest

from core.store import pacing


@pytest.mark.parametrize(("requests_a_step", "rests"), [(0, False), (30, True)])
def test_long_work_rests_only_while_others_use_the_server(real_store, monkeypatch, requests_a_step, rests):
    slept = []
    monkeypatch.setattr(pacing.time, "sleep", slept.append)
    pacer = pacing.Pacer(real_store.client, "any")
    for _ in range(20):
        for _ in range(requests_a_step):
            real_store.client.ping()
        pacer.step()
    assert bool(slept) == rests

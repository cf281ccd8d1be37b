import json
import os
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from itertools import count
from urllib.request import Request, urlopen

import pytest

from core.models.starter import install_starter
from core.settings import Settings
from core.store import Store
from core.store.embedded.folder import Folder, is_locked
from tests.fixtures.servers import wait_until
from tests.fixtures.stored import faults, random_lines, texts
from tests.fixtures.web import FEW_STARTER_LINES, TOKEN, serving

KILLS = 50


@pytest.fixture
def settings(tmp_path):
    return Settings(data_dir=tmp_path / "data")


@pytest.fixture
def embedded(settings):
    store = Store.open(settings)
    install_starter(store, FEW_STARTER_LINES)
    store.models.create("m")
    with store.client:
        yield store


def test_fifty_kills_in_the_middle_of_writes_lose_nothing(embedded, settings, writers):
    chance, writer = random.Random(0), writers.start(settings, ["m"])

    def wait_for_an_answer():
        so_far = writers.answered(writer)
        wait_until(lambda: writers.answered(writer) > so_far + 1)

    for round_number in range(KILLS):
        victims = [["app"], ["server"], ["server", "app"]][round_number % 3]
        wait_for_an_answer()
        server = embedded.client.info()["process_id"]
        time.sleep(chance.random() / 50)
        if "server" in victims:
            os.kill(server, signal.SIGKILL)
        if "app" in victims:
            writers.kill(writer)
            writer = writers.start(settings, ["m"])
    wait_for_an_answer()
    writers.kill(writer)
    writers.assert_nothing_lost(embedded)


def test_many_processes_that_teach_and_forget_at_once_end_with_exact_counts(embedded, settings, writers):
    processes, model = [writers.start(settings, ["m"], requests=25) for _ in range(6)], embedded.models.get("m")
    wait_until(lambda: all(map(writers.answered, processes)))
    assert not faults(embedded, model, repair=True)
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0] * 6
    writers.assert_nothing_lost(embedded)


def test_serve_and_its_server_killed_together_come_back_with_all_that_they_acknowledged(embedded, settings):
    redis_id, acknowledged = embedded.client.info()["process_id"], []

    def teach(server, number):
        body = json.dumps({"sentences": random_lines(90, number)}).encode()
        headers = {"Authorization": f"Bearer {TOKEN}", "Idempotency-Key": str(number)}
        with urlopen(Request(f"{server.url}/api/models/m/sentences", body, headers)) as reply:
            return json.load(reply)

    def teach_until_cut_off(server):
        with suppress(OSError, HTTPException):
            for number in count():
                acknowledged.append(teach(server, number))

    environment = {"XIAWEN_DATA_DIR": str(settings.data_dir), "XIAWEN_TOKEN": TOKEN}
    with ThreadPoolExecutor() as pool, serving(**environment) as server:
        embedded.client.close()
        teaching = pool.submit(teach_until_cut_off, server)
        wait_until(lambda: len(acknowledged) > 3)
        server.process.kill()
        os.kill(redis_id, signal.SIGKILL)
        teaching.result()
    wait_until(lambda: not is_locked(Folder(settings.data_dir / "redis").server_lock))
    with serving(**environment) as server:
        model, sent = embedded.models.get("m"), len(acknowledged) + 1
        assert len(texts(embedded, model)) >= 90 * len(acknowledged)
        assert [teach(server, number) for number in range(sent)][:-1] == acknowledged
        assert texts(embedded, model) == [line for number in range(sent) for line in random_lines(90, number)]
        assert not faults(embedded, model)

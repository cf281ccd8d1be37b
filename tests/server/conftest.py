import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from core.server import config
from core.server.folder import Folder, is_locked
from core.settings import Settings
from tests.fixtures.servers import wait_until

CHILD_OPENING = """
import os, sys
from core.server.connection import connect
from core.settings import Settings
client = connect(Settings.from_environment())
"""


class Site:
    """A data folder, and the processes that a test starts on it."""

    def __init__(self, data_dir):
        self.settings = Settings(data_dir=data_dir)
        self.folder = Folder(data_dir / "redis")
        self.children = []

    def start(self, code="print(client.info()['process_id']); sys.stdin.read()"):
        """Runs Python that has a connected `client`. By default it prints the server's process id, and waits."""
        child = subprocess.Popen(
            [sys.executable, "-u", "-c", CHILD_OPENING + code],
            cwd=Path(__file__).parents[2],
            env={"PATH": os.environ["PATH"], "XIAWEN_DATA_DIR": str(self.settings.data_dir)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        self.children.append(child)
        return child

    def run(self, code):
        child = self.start(code)
        output, _ = child.communicate(timeout=60)
        assert child.returncode == 0
        return output.strip()

    def has_stopped(self):
        return not is_locked(self.folder.server_lock) and not is_locked(self.folder.keeper_lock)

    def wait_until_stopped(self):
        assert wait_until(self.has_stopped)

    def files_holding(self, text):
        found = []
        for file in self.settings.data_dir.rglob("*"):
            with suppress(FileNotFoundError):  # A rewrite may remove it meanwhile.
                if file.is_file() and text.encode() in file.read_bytes():
                    found.append(file.name)
        return found


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path / "data")
    yield site
    for child in site.children:
        if child.poll() is None:
            os.killpg(child.pid, signal.SIGKILL)
        child.wait()
        child.stdin.close()
        child.stdout.close()


@pytest.fixture
def server_options(monkeypatch):
    """Changes the options of embedded servers that this process starts."""
    monkeypatch.setattr(config, "OPTIONS", dict(config.OPTIONS))
    return config.OPTIONS

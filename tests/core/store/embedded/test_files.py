import os
import shutil

import pytest

from core.errors import Unavailable
from core.store.connection import connect
from core.store.embedded import log
from core.store.embedded.alerts import accept_lost_writes, standing_alerts
from core.store.embedded.rewriting import rewrite

LAST_WRITE = b"*3\r\n$3\r\nSET\r\n$1\r\nc\r\n$1\r\n3\r\n"


@pytest.fixture
def folder(site):
    """Stopped, with `a` in its snapshot, and `b` and `c` written since."""
    with connect(site.settings) as client:
        client.set("a", 1)
        rewrite(client)
        client.set("b", 2)
        client.set("c", 3)
    site.wait_until_stopped()
    return site.folder


def the(folder, pattern):
    (file,) = folder.append_only.glob(pattern)
    return file


def contents(folder):
    return {file: file.is_file() and file.read_bytes() for file in folder.path.rglob("*")}


DAMAGE = {
    "no manifest": lambda folder: folder.manifest.unlink(),
    "half a manifest": lambda folder: folder.manifest.write_text(folder.manifest.read_text().splitlines()[0] + "\n"),
    "no base": lambda folder: the(folder, "*.rdb").unlink(),
    "an empty base": lambda folder: the(folder, "*.rdb").write_bytes(b""),
    "no increment": lambda folder: the(folder, "*.incr.aof").unlink(),
    "a stale manifest": lambda folder: (folder.append_only / "appendonly.aof.9.incr.aof").write_bytes(LAST_WRITE),
    "no files at all": lambda folder: shutil.rmtree(folder.append_only),
    "only data files": lambda folder: [file.unlink() for file in (folder.manifest, folder.last_length)],
}


def test_an_incomplete_copy_is_refused_and_left_as_it_is(site, folder, tmp_path):
    whole = shutil.copytree(folder.path, tmp_path / "whole")
    for name, damage in DAMAGE.items():
        damage(folder)
        before = contents(folder)
        with pytest.raises(Unavailable, match="is incomplete: appendonlydir/"):
            connect(site.settings)
        assert contents(folder) == before, name
        shutil.rmtree(folder.path)
        shutil.copytree(whole, folder.path)
    assert connect(site.settings).mget("a", "b", "c") == [b"1", b"2", b"3"]
    assert standing_alerts(site.settings) == []


def test_what_a_crash_during_a_rewrite_leaves_is_no_fault(site, folder):
    (folder.append_only / "appendonly.aof.3.incr.aof").touch()
    shutil.copy(the(folder, "*.rdb"), folder.append_only / "appendonly.aof.3.base.rdb")
    folder.manifest.write_text("file appendonly.aof.1.incr.aof seq 1 type h\n" + folder.manifest.read_text())
    assert connect(site.settings).get("c") == b"3"
    assert standing_alerts(site.settings) == []


@pytest.mark.parametrize("between_writes", [True, False])
def test_a_file_cut_short_is_told_across_starts_until_it_is_accepted(site, folder, between_writes):
    file = the(folder, "*.incr.aof")
    os.truncate(file, file.stat().st_size - (len(LAST_WRITE) if between_writes else 5))
    if not between_writes:
        folder.last_length.unlink()  # So that the server's own word is all there is.
    for is_accepted in (False, False, True):
        if is_accepted:
            accept_lost_writes(site.settings)
        with connect(site.settings) as client:
            assert client.mget("b", "c") == [b"2", None]
            assert ("cut short" in " ".join(map(str, standing_alerts(site.settings)))) != is_accepted
        site.wait_until_stopped()


def test_the_log_is_kept_across_starts_and_bounded(site, folder):
    folder.log.write_text("an old line\n" * (log.MAX_BYTES // 10) + "the latest line\n")
    connect(site.settings)
    assert folder.log.read_text().startswith("an old line\n")
    assert "the latest line\n" in folder.log.read_text()
    assert folder.log.stat().st_size < log.MAX_BYTES

import json
import os
import signal
import subprocess
import sys
import uuid
from pathlib import Path
from urllib.request import Request, urlopen

import pytest
from click.testing import CliRunner

from core.models.starter import install_starter
from core.settings import Settings
from core.store import Store
from tests.fixtures.servers import wait_until
from tests.fixtures.stored import dump
from tests.fixtures.web import TOKEN, XIAWEN, scratch_environment, serving
from web.commands import main

FILES = Path(__file__).parents[2] / "core/importing/files/samples"
SAMPLES = json.loads((FILES / "expected.json").read_text("utf-8"))
TABLE = "role,text\nagent,How can I help?\ncustomer,Where is my order?\n\nagent,It has shipped.\n"
MANY = "".join(f"order {number} has shipped\n" for number in range(20_000))


@pytest.fixture
def environment(tmp_path, real_redis_url):
    environment = scratch_environment(tmp_path, XIAWEN_REDIS_URL=real_redis_url, XIAWEN_KEY_PREFIX=uuid.uuid4().hex)
    install_starter(Store.open(Settings.from_environment(environment)), ["hello there"])
    return environment


@pytest.fixture
def xiawen(environment):
    def run(*arguments, input=None, fails=False):
        result = CliRunner().invoke(main, list(map(str, arguments)), input, environment, catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result.stderr if fails else result.stdout

    return run


@pytest.fixture
def many(tmp_path):
    (path := tmp_path / "many.txt").write_text(MANY)
    return path


def run(environment, *arguments):
    return subprocess.run([*XIAWEN, *arguments], env=environment, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("sample", SAMPLES, ids=[sample["file"] for sample in SAMPLES])
def test_each_sample_file_goes_in_and_comes_out(xiawen, sample):
    xiawen("learn", FILES / sample["file"], "--model", "m", *sample["args"])
    assert xiawen("export", "--model", "m").splitlines() == sample["sentences"]


def test_the_summary_says_what_was_taught_and_skipped_and_for_whom(xiawen):
    summary = xiawen("learn", "-", "--model", "m", "--where", "role=agent", input=TABLE)
    assert "2 sentences (csv, UTF-8, column “text”); skipped 2 rows: 1 empty, 1 left out by the filter" in summary
    assert "m is private" in summary
    assert xiawen("export", "--model", "m") == "How can I help?\nIt has shipped.\n"


def test_the_same_text_again_changes_nothing_unless_forced(xiawen):
    xiawen("learn", "-", "--model", "m", input="one\n")
    assert "already taught" in xiawen("learn", "-", "--model", "m", input="one\r\n")
    xiawen("learn", "-", "--model", "m", "--force", input="one\n")
    assert xiawen("export", "--model", "m") == "one\none\n"


def test_a_bad_file_among_good_ones_makes_no_model(xiawen, tmp_path):
    assert "gone.txt cannot be read" in xiawen(
        "learn", FILES / "big5.txt", tmp_path / "gone.txt", "--model", "m", fails=True
    )
    assert "no model named m" in xiawen("export", "--model", "m", fails=True)


def test_an_unclear_column_is_asked_for(xiawen):
    table = "question,answer\nWhere is it?,On its way.\n"
    assert "question, answer. Name it with --column" in xiawen("learn", "-", "--model", "m", input=table, fails=True)


def test_an_import_is_listed_and_undone(xiawen):
    xiawen("learn", FILES / "big5.txt", "--model", "m")
    id, model, _, *rest = xiawen("imports", "--model", "m").rstrip().split("\t")
    assert (model, rest) == ("m", ["done", "5/5", "big5.txt", "guarded"])
    assert "in full" in xiawen("imports", "cancel", id, "--model", "m", fails=True)
    assert "5 sentences forgotten" in xiawen("imports", "--model", "m", "undo", id)
    assert xiawen("export", "--model", "m") == xiawen("imports", "--model", "m") == ""


def test_a_model_is_managed_from_first_to_last(xiawen):
    xiawen("models", "create", "m", "--teachable")
    xiawen("learn", "-", "--model", "m", input="请重启星云小盒\nsomething rude\n")
    xiawen("models", "set", "m", "--public")
    assert "m\tpublic\tvisitors teach\t2\n" in xiawen("models")
    assert xiawen("models", "search", "m", "RUDE") == "2\tsomething rude\n"
    xiawen("models", "forget", "m", "2")
    assert xiawen("models", "block", "m", "rude", "crude") == "rude\ncrude\n"
    assert xiawen("models", "block", "m", "rude", "--remove") == "crude\n"
    assert xiawen("models", "words", "m", "星云小盒") == "星云小盒\n"
    assert xiawen("export", "--model", "m", "--bigrams").splitlines()[1:] == ["请,重启,1,1.0", "重启,星云小盒,1,1.0"]
    xiawen("models", "delete", "m", input="n\n", fails=True)
    xiawen("models", "delete", "m", input="y\n")
    assert "m\t" not in xiawen("models")


def test_an_import_runs_on_a_cluster(xiawen, environment, cluster):
    environment.update(XIAWEN_REDIS_URL=cluster.url, XIAWEN_REDIS_CLUSTER="1")
    undo = xiawen("learn", "-", "--model", "m", input="请重启星云小盒\n").splitlines()[-1].split("xiawen ")[1]
    xiawen("models", "words", "m", "星云小盒")
    assert "重启,星云小盒,1" in xiawen("export", "--model", "m", "--bigrams")
    xiawen(*undo.split())
    assert xiawen("export", "--model", "m") == ""


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=["killed", "ctrl-c"])
def test_a_stopped_import_shows_as_interrupted_and_the_same_command_finishes_it(xiawen, environment, many, how):
    xiawen("models", "create", "m")
    with subprocess.Popen([*XIAWEN, "learn", many, "--model", "m"], env=environment) as learning:
        wait_until(lambda: xiawen("export", "--model", "m"))
        learning.send_signal(how)
    wait_until(lambda: "interrupted" in xiawen("imports", "--model", "m"))
    assert "before it was cut short" in xiawen("learn", many, "--model", "m")
    assert xiawen("export", "--model", "m") == MANY


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar(environment):
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    subprocess.run([*XIAWEN, "learn", FILES / "big5.txt", "--model", "m"], env=environment, stderr=terminal, check=True)
    assert b"Teaching:   0%|" in os.read(screen, 4096)
    os.close(screen), os.close(terminal)


def size_served(server):
    with urlopen(Request(f"{server.url}/api/models/m", headers={"Authorization": f"Bearer {TOKEN}"})) as reply:
        return json.load(reply)["sentences"]


def test_serve_starts_during_a_learn_and_outlives_it(tmp_path, many):
    environment = scratch_environment(tmp_path)
    run(environment, "models", "create", "m")
    with subprocess.Popen([*XIAWEN, "learn", many, "--model", "m"], env=environment) as learning:
        wait_until(lambda: run(environment, "export", "--model", "m"))
        learning.send_signal(signal.SIGSTOP)  # so that they overlap on any machine
        try:
            with serving(XIAWEN_DATA_DIR=environment["XIAWEN_DATA_DIR"], XIAWEN_TOKEN=TOKEN) as server:
                assert size_served(server) > 0
                learning.send_signal(signal.SIGCONT)
                assert learning.wait() == 0
                assert size_served(server) == 20_000
        finally:
            learning.kill()


def test_learn_starts_during_serve_and_outlives_it(tmp_path, many):
    with serving(XIAWEN_DATA_DIR=str(tmp_path / "data"), XIAWEN_TOKEN=TOKEN) as server:
        run(server.env, "models", "create", "m")
        learning = subprocess.Popen([*XIAWEN, "learn", many, "--model", "m"], env=server.env)
        wait_until(lambda: size_served(server))
    assert learning.wait() == 0
    assert run(server.env, "export", "--model", "m") == MANY


def test_conversations_are_guarded_until_they_are_approved(xiawen, environment, tmp_path):
    log = tmp_path / "log.csv"
    turns = ("customer,Where is my xylophone?", "agent,It is with Thessaly.", "agent,zebras gallop")
    log.write_text("ticket,role,text\n" + "".join(f"{ticket},{turn}\n" for ticket in (1, 2) for turn in turns))
    told = xiawen("learn", log, "--model", "m", "--me", "agent")
    assert "4 sentences" in told
    assert "2 turns of the other side in 2 conversations" in told
    assert "held back" in told
    assert xiawen("export", "--model", "m").splitlines() == ["It is with Thessaly.", "zebras gallop"] * 2
    assert "xylophone" not in repr(dump(Store.open(Settings.from_environment(environment))))
    assert "gallop" in xiawen("suggest", "zebras ", "--model", "m")
    assert "Thessaly" not in xiawen("suggest", "It is with ", "--model", "m")

    approve = next(line for line in told.splitlines() if "imports approve" in line).partition("xiawen ")[2]
    xiawen(*approve.split())
    assert "Thessaly" in xiawen("suggest", "It is with ", "--model", "m")
    assert xiawen("imports", "--model", "m").split()[-1] == "approved"
    assert "agree" in xiawen("check", "--model", "m")


def test_an_approved_file_is_offered_as_it_is(xiawen):
    assert "approved" in xiawen("learn", "-", "--model", "m", "--approved", input="It is with Thessaly.")
    assert "Thessaly" in xiawen("suggest", "It is with ", "--model", "m")

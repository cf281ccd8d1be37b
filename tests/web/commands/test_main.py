import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from tests.fixtures.web import XIAWEN, scratch_environment
from web.commands import main


@pytest.fixture
def environment(tmp_path, real_redis_url):
    return scratch_environment(tmp_path, XIAWEN_REDIS_URL=real_redis_url, XIAWEN_KEY_PREFIX="commands")


def test_help_lists_the_commands_without_loading_flask(environment):
    script = (
        "import sys; from web.commands import main; main(['-h'], standalone_mode=False); print('flask' in sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert {"serve", "login", "token", "suggest"} <= set(result.stdout.split())
    assert result.stdout.split()[-1] == "False"


def test_a_refusal_goes_to_standard_error(environment):
    result = CliRunner().invoke(main, ["token", "--rotate"], env=environment | {"XIAWEN_TOKEN": "given"})
    assert (result.exit_code, result.stdout) == (1, "")
    assert "XIAWEN_TOKEN" in result.stderr


def test_a_missing_redis_is_told_in_words(environment, tmp_path):
    result = CliRunner().invoke(main, ["token"], env=environment | {"XIAWEN_REDIS_URL": f"unix://{tmp_path}/none"})
    assert result.exit_code == 1
    assert "Redis is down" in result.stderr


def test_a_closed_pipe_is_quiet(environment):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*XIAWEN, "token"], env=environment, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert result.stderr == b""

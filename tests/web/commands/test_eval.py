import pytest
from click.testing import CliRunner

from core.models.starter import TEXTBOOK
from web.commands import main


@pytest.fixture
def evaluate(real_store, real_redis_url):
    real_store.sentences.teach(real_store.models.create("fruit"), TEXTBOOK, "owner")
    settings = {"XIAWEN_REDIS_URL": real_redis_url, "XIAWEN_KEY_PREFIX": real_store.keyspace.prefix}
    return lambda text, *more: CliRunner().invoke(
        main, ["eval", "-", "--model", "fruit", *more], input=text, env=settings
    )


def test_eval_reports_its_figures_and_changes_nothing(evaluate, real_store):
    before = set(real_store.client.scan_iter(f"{real_store.keyspace.prefix}:*"))
    report = dict(
        line.split(": ") for line in evaluate("我喜欢吃苹果\n她喜欢吃草莓\n".encode("gbk") * 3).stdout.splitlines()
    )
    assert list(report) == ["lines", "keys saved", "top-1 accuracy", "top-3 accuracy", "perplexity"]
    assert report["lines"] == "6"
    assert float(report["keys saved"].rstrip("%")) > 80
    assert report["top-3 accuracy"] == "100.0%"
    assert set(real_store.client.scan_iter(f"{real_store.keyspace.prefix}:*")) == before


def test_eval_refuses_text_with_no_words(evaluate):
    result = evaluate("sam@example.com\n")
    assert result.exit_code == 1
    assert "no words" in result.stderr


def test_eval_types_each_line_after_the_turns_before_it(evaluate):
    log = "role,text\ncustomer,I am Thessaly Brandvold\nagent,Hello Thessaly Brandvold\n"

    def saved(*options):
        return float(evaluate(log, *options).stdout.splitlines()[1].split()[-1].rstrip("%"))

    assert saved("--me", "agent") > saved("--where", "role=agent") + 30

from pathlib import Path

import pytest

from core.errors import Invalid
from core.settings import Settings


def read(**variables):
    return Settings.from_environment({f"XIAWEN_{name}": value for name, value in variables.items()})


def test_unset_and_empty_variables_give_the_defaults():
    assert read() == read(DATA_DIR="", TOKEN=" ", KEY_PREFIX="", TRUSTED_PROXIES="", REDIS_URL="") == Settings()


def test_every_variable_is_read():
    assert read(
        DATA_DIR="~/words",
        REDIS_URL="redis://db:6379",
        REDIS_CLUSTER="True",
        TOKEN="t0ken\n",
        SECRET="s3cret",
        HOSTS="Chat.Example.com., bücher.example other",
        TRUSTED_PROXIES="2",
        KEY_PREFIX="team:xiawen",
    ) == Settings(
        data_dir=Path.home() / "words",
        redis_url="redis://db:6379",
        redis_cluster=True,
        token="t0ken",
        secret="s3cret",
        hosts=("chat.example.com", "xn--bcher-kva.example", "other"),
        trusted_proxies=2,
        key_prefix="team:xiawen",
    )


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATA_DIR", "~no-such-user/words"),
        ("REDIS_URL", "db:6379"),
        ("REDIS_CLUSTER", "perhaps"),
        ("REDIS_CLUSTER", "1"),
        ("TOKEN", "two words"),
        *[("HOSTS", hosts) for hosts in ("https://example.com", "example.com:8000", "*", "a..b")],
        *[("TRUSTED_PROXIES", count) for count in ("-1", "10.0.0.1", "²")],
        *[("KEY_PREFIX", prefix) for prefix in ("{a}", "a*", "a?", "[a]", "a\\", "a b", "a" * 65)],
    ],
)
def test_a_bad_value_is_refused_by_name(name, value):
    with pytest.raises(Invalid, match=f"XIAWEN_{name}"):
        read(**{name: value})


def test_secrets_stay_out_of_repr_and_errors():
    assert "hunter2" not in repr(read(TOKEN="hunter2", SECRET="hunter2", REDIS_URL="redis://:hunter2@db"))
    for variables in ({"TOKEN": "hunter2 é"}, {"REDIS_URL": "http://:hunter2@db"}):
        with pytest.raises(Invalid) as refusal:
            read(**variables)
        assert "hunter2" not in str(refusal.value)

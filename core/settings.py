"""The settings, read from XIAWEN_* environment variables."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from platformdirs import user_data_path

from core.errors import Invalid

# Braces would pick a cluster slot, and glob characters would widen a scan to other people's keys.
_KEY_PREFIX = re.compile(r"[A-Za-z0-9_.:/@-]{1,64}")
_HOST_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*")
_HEADER_SAFE = re.compile(r"[!-~]+")
_SWITCH = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off"), False)


def _default_data_dir() -> Path:
    return user_data_path("xiawen", appauthor=False)


@dataclass(frozen=True)
class Settings:
    data_dir: Path = field(default_factory=_default_data_dir)
    redis_url: str | None = field(default=None, repr=False)  # It may hold a password.
    redis_cluster: bool = False
    token: str | None = field(default=None, repr=False)
    secret: str | None = field(default=None, repr=False)
    hosts: tuple[str, ...] = ()
    trusted_proxies: int = 0
    key_prefix: str = "xiawen"

    def __post_init__(self) -> None:
        if self.redis_url and not self.redis_url.lower().startswith(("redis://", "rediss://", "unix://")):
            raise Invalid("XIAWEN_REDIS_URL must start with redis://, rediss:// or unix://.")
        if self.redis_cluster and not (self.redis_url or "").lower().startswith("redis"):
            raise Invalid("XIAWEN_REDIS_CLUSTER needs XIAWEN_REDIS_URL to name a node, as in redis://host:6379.")
        if self.token and not _HEADER_SAFE.fullmatch(self.token):
            raise Invalid("XIAWEN_TOKEN travels in a header. Use only ASCII letters, digits and punctuation.")
        if not _KEY_PREFIX.fullmatch(self.key_prefix):
            raise Invalid(
                "XIAWEN_KEY_PREFIX cannot be {value}. Use 1 to 64 ASCII letters, digits and the marks _ . : / @ -",
                value=repr(self.key_prefix),
            )

    @property
    def signing_secret(self) -> bytes:
        return (self.secret or "").encode(errors="surrogateescape")

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        """A variable that is empty counts as unset."""

        def read(name: str) -> str:
            return environment.get(f"XIAWEN_{name}", "").strip()

        return cls(
            data_dir=_parse_folder(read("DATA_DIR")) if read("DATA_DIR") else _default_data_dir(),
            redis_url=read("REDIS_URL") or None,
            redis_cluster=_parse_cluster_switch(read("REDIS_CLUSTER") or "no"),
            token=read("TOKEN") or None,
            secret=read("SECRET") or None,
            hosts=tuple(_parse_host(name) for name in read("HOSTS").replace(",", " ").split()),
            trusted_proxies=_parse_proxy_count(read("TRUSTED_PROXIES") or "0"),
            key_prefix=read("KEY_PREFIX") or cls.key_prefix,
        )


def _parse_folder(value: str) -> Path:
    try:
        return Path(value).expanduser().absolute()
    except RuntimeError:
        raise Invalid("XIAWEN_DATA_DIR names an unknown home folder: {value}. Give a full path.", value=value) from None


def _parse_cluster_switch(value: str) -> bool:
    if value.lower() not in _SWITCH:
        raise Invalid("XIAWEN_REDIS_CLUSTER cannot be {value}. Use 1 or 0.", value=repr(value))
    return _SWITCH[value.lower()]


def _parse_proxy_count(value: str) -> int:
    if not re.fullmatch(r"[0-9]{1,2}", value):
        raise Invalid(
            "XIAWEN_TRUSTED_PROXIES cannot be {value}. Give the number of proxies, such as 1.", value=repr(value)
        )
    return int(value)


def _parse_host(value: str) -> str:
    """Returns the name as a browser sends it: lower case, and Punycode where it is not ASCII."""
    try:
        name = value.lower().removesuffix(".").encode("idna").decode()
    except UnicodeError:
        name = ""
    if not _HOST_NAME.fullmatch(name):
        raise Invalid(
            "XIAWEN_HOSTS cannot hold {value}. List names such as chat.example.com, with no scheme, port or wildcard.",
            value=repr(value),
        )
    return name

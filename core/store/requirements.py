"""Refuses an outside server that Xiawen cannot work on, at the start and with the cause."""

import json
from contextlib import suppress
from typing import Any

import redis

from core.errors import Invalid, Unavailable
from core.store.failures import lacking_commands

_OLDEST_MAJOR_VERSION = 7

# The commands that Xiawen sends, by their least number of arguments. The first argument is a key.
_READS = {
    1: "EXISTS GET HGETALL HKEYS HLEN HVALS MGET STRLEN TTL TYPE ZCARD",
    2: "HGET HMGET HSCAN LPOS ZMSCORE ZSCAN ZSCORE",
    3: "GETRANGE LRANGE ZLEXCOUNT ZRANGE ZRANGEBYLEX ZREVRANGE",
}
_WRITES = {
    1: "DEL LPOP UNLINK",
    2: "APPEND EXPIRE HDEL RPUSH SET ZREM",
    3: "HINCRBY HSET HSETNX LREM LSET ZADD ZINCRBY",
}
READS, WRITES = ({name: count for count in table for name in table[count].split()} for table in (_READS, _WRITES))
_FIND_DENIED = """
local denied = {}
for name, count in pairs(cjson.decode(ARGV[2])) do
  if not redis.acl_check_cmd(name, unpack({ARGV[1], '0', '0'}, 1, count)) then denied[#denied + 1] = name end
end
return denied
"""


def refuse_wrong_kind(server: redis.Redis, *, cluster: bool) -> None:
    version, mode = _version_and_mode(server)
    if mode == "sentinel":
        raise Invalid(
            "XIAWEN_REDIS_URL names a Redis Sentinel, which Xiawen does not follow. "
            "Give the primary's address, or that of a proxy that follows it."
        )
    if version and int(version.partition(".")[0]) < _OLDEST_MAJOR_VERSION:
        raise Unavailable("Redis {version} is too old. Upgrade it to 7.0 or later, or to Valkey.", version=version)
    if mode == "cluster" and not cluster:
        raise Invalid("XIAWEN_REDIS_URL names a node of a Redis cluster. Set XIAWEN_REDIS_CLUSTER=1.")


def refuse_eviction(server: redis.Redis) -> None:
    policy = _if_told(server, "INFO", "memory").get("maxmemory_policy")
    policy = policy or _if_told(server, "CONFIG GET", "maxmemory-policy").get("maxmemory-policy")
    if policy and policy != "noeviction":
        raise Unavailable(
            "Redis is set to evict keys ({policy}), which would silently corrupt the counts. "
            "Set maxmemory-policy to noeviction on every node.",
            policy=policy,
        )


def refuse_partial_rights(server: redis.Redis, prefix: str) -> None:
    """A script that is denied a command stops halfway, with its earlier writes in place."""
    reply: Any = server.eval(_FIND_DENIED, 0, f"{prefix}:registry", json.dumps(READS | WRITES))
    denied = {name.decode() for name in reply}
    if denied and not denied >= WRITES.keys():  # A user who can write nothing does no harm, and can make a backup.
        raise lacking_commands(*sorted(denied))


def _version_and_mode(server: redis.Redis) -> tuple[str, str]:
    """No ACL can withhold HELLO, but a server before 6.0 lacks it. What the server does not tell is empty."""
    if hello := _if_told(server, "HELLO", "2"):
        fields = dict(zip(hello[::2], hello[1::2], strict=True))
        return fields[b"version"].decode(), fields[b"mode"].decode()
    info = _if_told(server, "INFO", "server")
    return str(info.get("redis_version", "")), info.get("redis_mode", "")


def _if_told(server: redis.Redis, *command: str) -> Any:
    """Hosted services often disable INFO or CONFIG."""
    with suppress(redis.ResponseError):
        return server.execute_command(*command)  # type: ignore[no-untyped-call]
    return {}

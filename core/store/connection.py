"""Opens the client for the embedded server, an outside Redis, or a Redis Cluster.

No client sends a command twice. When a reply is lost the command may have been applied, and a second would count twice.
"""

import socket
from typing import Any, TypeAlias, cast

import redis
from redis import exceptions
from redis.backoff import NoBackoff
from redis.cluster import ClusterPipeline
from redis.connection import UnixDomainSocketConnection, parse_url
from redis.retry import Retry

from core.errors import Invalid, Unavailable
from core.settings import Settings
from core.store.embedded.server import EmbeddedServer
from core.store.failures import REDIS_ERRORS, DiskFullError, in_words
from core.store.requirements import refuse_eviction, refuse_partial_rights, refuse_wrong_kind

# A cluster client has the same commands, though it shares no base class.
Client: TypeAlias = redis.Redis

TIMEOUT_SECONDS = 2.0
_START_SECONDS = 15.0

# A cluster pipeline resends after a lost reply whatever its retry policy says, and has no option to stop it.
# These three replies mean that the command was not applied.
ClusterPipeline.ERRORS_ALLOW_RETRY = (exceptions.MovedError, exceptions.AskError, exceptions.TryAgainError)  # type: ignore[assignment]


def connect(settings: Settings) -> Client:
    """Returns a client that has reached its server. It is safe across threads and forks, and replies in bytes."""
    try:
        if settings.redis_url:
            return _connect_outside(settings.redis_url, settings.key_prefix, cluster=settings.redis_cluster)
        server = EmbeddedServer(settings.data_dir, settings.key_prefix)
        server.ensure_running(_START_SECONDS, wait_for_data=True)
        return redis.Redis.from_pool(_EmbeddedPool(server))
    except REDIS_ERRORS as error:
        raise in_words(error) from None


def is_embedded(client: Client) -> bool:
    return isinstance(getattr(client, "connection_pool", None), _EmbeddedPool)


def optional_info(client: Any, *sections: str, key: str = "") -> list[dict[str, Any]]:
    """What INFO says on each primary, or just on the one that holds `key`. Nothing where a host withholds it."""
    try:
        return [server.info(*sections) for server in _primaries(client, key)]
    except redis.ResponseError:
        return []


def _primaries(client: Any, key: str = "") -> list[Any]:
    """A client for each, or just for the one that holds `key`."""
    if not isinstance(client, redis.RedisCluster):
        return [client]
    cluster: Any = client
    nodes = [cluster.get_node_from_key(key)] if key else cluster.get_primaries()
    return list(map(cluster.get_redis_connection, nodes))


def _client_options(from_url: dict[str, Any]) -> dict[str, Any]:
    defaults = {
        "socket_timeout": TIMEOUT_SECONDS,
        "socket_connect_timeout": TIMEOUT_SECONDS,
        "max_connections": 10_000,  # The number of threads is the real limit.
    }
    fixed = {
        "retry": Retry(NoBackoff(), 0),
        "protocol": 2,  # This also turns maintenance notifications off.
        "decode_responses": False,
    }
    # Not naming the driver saves two commands a connection. TLS needs their replies, though: until something is read,
    # the server's session tickets look like stray data, and redis-py refuses the connection.
    if from_url.get("connection_class") is not redis.SSLConnection:
        fixed["driver_info"] = None
    return defaults | from_url | fixed


def _connect_outside(url: str, prefix: str, *, cluster: bool) -> Client:
    try:
        options = _client_options(parse_url(url))  # type: ignore[no-untyped-call]
        # A plain client on database 0 can ask any kind of server what it is.
        with _plain_client(options | {"db": 0}) as named:
            refuse_wrong_kind(named, cluster=cluster)
        client = _cluster_client(options) if cluster else _plain_client(options)
    except (TypeError, ValueError):
        raise Invalid(
            "XIAWEN_REDIS_URL has a bad port or option. Write it as redis://user:password@host:6379/0, "
            "and percent-encode any punctuation in the password."
        ) from None
    for server in _primaries(client):
        refuse_eviction(server)
        refuse_partial_rights(server, prefix)
    return client


def _plain_client(options: dict[str, Any]) -> Client:
    return redis.Redis.from_pool(redis.ConnectionPool(**options))


def _cluster_client(options: dict[str, Any]) -> Client:
    if options.pop("db", 0):
        raise Invalid("A Redis cluster has only database 0. Take the number off XIAWEN_REDIS_URL.")
    return cast(Client, redis.RedisCluster(**options))


class _EmbeddedConnection(UnixDomainSocketConnection):
    def __init__(self, server: EmbeddedServer, **options: Any) -> None:
        super().__init__(**options)  # type: ignore[no-untyped-call]
        self._server = server

    def _connect(self) -> socket.socket:
        try:
            self._server.ensure_running(TIMEOUT_SECONDS)
        except Unavailable as error:
            raise exceptions.ConnectionError(str(error)) from error
        return self._server.open_socket(self.socket_timeout)

    def read_response(self, *args: Any, **options: Any) -> Any:
        try:
            return super().read_response(*args, **options)
        except exceptions.ConnectionError as error:
            # A server that syncs every write exits, without a reply, when it cannot.
            if self._server.disk_is_full():
                raise DiskFullError from error
            raise


class _EmbeddedPool(redis.ConnectionPool):
    def __init__(self, server: EmbeddedServer) -> None:
        super().__init__(connection_class=_EmbeddedConnection, server=server, **_client_options({}))
        self._server = server

    def close(self) -> None:
        super().close()
        self._server.release()

"""Puts Redis' failures into words. Its own messages may quote keys, arguments or addresses, so none is passed on."""

from redis import exceptions

from core.errors import Unavailable

REDIS_ERRORS = (exceptions.RedisError, exceptions.RedisClusterException)


class DiskFullError(exceptions.ConnectionError):
    """The embedded server went away, and its disk has no room."""


def in_words(error: Exception) -> Unavailable:
    # A cluster client wraps what went wrong at a node.
    if isinstance(error, exceptions.RedisClusterException) and isinstance(error.__cause__, REDIS_ERRORS):
        return in_words(error.__cause__)
    if isinstance(error.__cause__, Unavailable):
        return error.__cause__
    code = getattr(error, "status_code", None)

    if isinstance(error, exceptions.AuthenticationError | exceptions.AuthenticationWrongNumberOfArgsError):
        return Unavailable("Redis refused the user name or password. Correct them in XIAWEN_REDIS_URL.")
    if isinstance(error, exceptions.NoPermissionError | exceptions.AuthorizationError):
        return Unavailable("Redis does not permit this user a command or key that Xiawen needs. Widen its ACL.")
    if isinstance(error, exceptions.BusyLoadingError):
        return Unavailable("Redis is loading its data. Try again in a moment.")
    if isinstance(error, exceptions.OutOfMemoryError):
        return Unavailable("Redis is out of memory. Delete a model, or raise its maxmemory.")
    if isinstance(error, DiskFullError) or code == "MISCONF":
        return Unavailable("Redis cannot write to its disk, which is full or failing. Free some space there.")
    if isinstance(error, exceptions.ReadOnlyError) or code == "NOREPLICAS":
        return Unavailable("Redis is read-only. Point XIAWEN_REDIS_URL at the primary, and check its replicas.")
    if isinstance(error, exceptions.ClusterError | exceptions.SlotNotCoveredError | exceptions.TryAgainError):
        return Unavailable("The Redis cluster is down or moving its data. Try again, and check its nodes.")
    if isinstance(error, exceptions.MaxConnectionsError | exceptions.MaxClientsReachedError):
        return Unavailable("Redis has too many connections. Try again, or raise its maxclients.")
    if isinstance(error, exceptions.TimeoutError) or code == "BUSY":
        return Unavailable("Redis is too slow to answer. Try again in a moment.")
    if isinstance(error, exceptions.ConnectionError):
        return Unavailable("Redis is down or out of reach. Try again, and check that it is running.")
    if isinstance(error, exceptions.InvalidResponse):
        return Unavailable("The server that answered is not Redis. Check the address in XIAWEN_REDIS_URL.")
    if isinstance(error, exceptions.RedisClusterException):
        return Unavailable(
            "The Redis cluster is down or incomplete. Check its nodes, or unset XIAWEN_REDIS_CLUSTER if it is none."
        )
    return Unavailable("Redis refused a command ({kind}). Look in its log.", kind=type(error).__name__)

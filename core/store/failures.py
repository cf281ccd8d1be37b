"""Puts Redis' failures into words. Its own messages may quote keys, arguments or addresses, so none is passed on."""

import re
import ssl

from redis import exceptions

from core.errors import Unavailable

REDIS_ERRORS = (exceptions.RedisError, exceptions.RedisClusterException)

_DENIALS = (exceptions.NoPermissionError, exceptions.AuthorizationError)
# Inside a script, a refusal by the ACL comes as a plain error, in the words of Redis 7.0 or of later servers.
_DENIED_IN_SCRIPT = re.compile(r"The user executing the script can't|ACL failure in script")
_DENIED_COMMAND = re.compile(r"no permissions to run the '([a-z_|]+)' command")
_DENIED_KEY = re.compile(r"(no permissions to|can't) access .*key", re.IGNORECASE)


class DiskFullError(exceptions.ConnectionError):
    """The embedded server went away, and its disk has no room."""


def in_words(error: Exception) -> Unavailable:
    # A cluster client wraps what went wrong at a node.
    if isinstance(error, exceptions.RedisClusterException) and isinstance(error.__cause__, REDIS_ERRORS):
        return in_words(error.__cause__)
    if isinstance(error, exceptions.RedisClusterException) and isinstance(error.__context__, _DENIALS):
        return in_words(error.__context__)
    if isinstance(error.__cause__, Unavailable):
        return error.__cause__
    code = getattr(error, "status_code", None)

    if isinstance(error, exceptions.AuthenticationError | exceptions.AuthenticationWrongNumberOfArgsError):
        return Unavailable("Redis refused the user name or password. Correct them in XIAWEN_REDIS_URL.")
    if isinstance(error, _DENIALS) or _DENIED_IN_SCRIPT.search(str(error)):
        return _denial(str(error))
    if isinstance(error.__context__, ssl.SSLCertVerificationError):
        return Unavailable(
            "Redis' TLS certificate is not trusted ({reason}). Use the host name that it was issued for, and name "
            "a private authority's certificate in XIAWEN_REDIS_URL with ?ssl_ca_certs=FILE.",
            reason=error.__context__.verify_message.partition(",")[0],  # The rest names the host.
        )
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


def lacking_commands(*names: str) -> Unavailable:
    return Unavailable(
        "Redis does not permit this user commands that Xiawen needs. Add to its ACL: {rights}",
        rights=" ".join(f"+{name.lower()}" for name in names),
    )


def _denial(message: str) -> Unavailable:
    if command := _DENIED_COMMAND.search(message):
        return lacking_commands(command[1])
    if _DENIED_KEY.search(message):
        return Unavailable("Redis does not permit this user Xiawen's keys. Let its ACL cover XIAWEN_KEY_PREFIX:*.")
    return Unavailable("Redis does not permit this user a command or key that Xiawen needs. Widen its ACL.")

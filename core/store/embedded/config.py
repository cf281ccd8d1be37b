"""How the embedded server is set up."""

SOCKET_NAME = "redis.sock"

OPTIONS = {
    # Paths are relative to the server's folder, so that a long or odd folder name does no harm.
    "dir": ".",
    "unixsocket": SOCKET_NAME,
    "unixsocketperm": "600",
    "port": "0",
    # A write is on disk before it is answered, and one torn by a crash is dropped whole.
    "appendonly": "yes",
    "appendfsync": "always",
    "aof-load-truncated": "yes",
    "save": "",
    "maxmemory-policy": "noeviction",
    # Quicker to load, and grep can show that erased text is gone.
    "rdbcompression": "no",
    # Both would hold the arguments of commands, which are typed text.
    "slowlog-log-slower-than": "-1",
    "crash-log-enabled": "no",
    "latency-tracking": "no",
    # A rewrite competes with an import for the processor. The keeper sees to smaller files.
    "auto-aof-rewrite-min-size": "256mb",
    "loglevel": "warning",
    # Freeing a large key must not hold up a key press.
    "lazyfree-lazy-user-del": "yes",
    "lazyfree-lazy-user-flush": "yes",
    "lazyfree-lazy-server-del": "yes",
    "lazyfree-lazy-expire": "yes",
}

# How often the keeper looks for erased text to purge from the files, or a long history of writes to compact.
PURGE_SECONDS = 60.0

# Text that a cap has pushed out may wait one such round for each so many bytes that a purge would write.
OVERFLOW_BYTES_A_ROUND = 64 << 20
MAX_OVERFLOW_ROUNDS = 60

# How long the server outlives its last user, so that a run of commands loads the data once.
LINGER_SECONDS = 1.0

"""Many visitors typing into the chat page at once, each at five keys a second, with a message every ten."""

import asyncio
import random
import time
from collections import Counter
from itertools import count
from urllib.parse import urlsplit

from bench.server import Request, Times, Visitor, page_call

_KEY_SECONDS = 0.2
_KEYS_A_MESSAGE = 50


def type_together(url: str, model: str, lines: list[str], typists: int, seconds: float) -> tuple[Times, Counter[int]]:
    """Times count from when each key was due, so a server that falls behind cannot hide it."""
    times, statuses = Times(), Counter[int]()
    address = urlsplit(url)

    async def type_on(cookie: str, chance: random.Random) -> None:
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        start = time.perf_counter() + chance.random()
        line, at, phase = "", 0, chance.randrange(_KEYS_A_MESSAGE)
        for key in count():
            if key * _KEY_SECONDS > seconds:
                break
            line, at = (line, at + 1) if at < len(line) else (chance.choice(lines), 1)
            due = start + key * _KEY_SECONDS
            await asyncio.sleep(due - time.perf_counter())
            calls = [page_call(model, "suggestions", line[:at])]
            if key % _KEYS_A_MESSAGE == phase:
                calls.append(page_call(model, "messages", line))
            for call in calls:
                writer.write(_encode(call, address.netloc, cookie))
                statuses[await _read_status(reader)] += 1
                times.append(time.perf_counter() - due)
                due = time.perf_counter()
        writer.close()

    async def everyone(cookies: list[str]) -> None:
        await asyncio.gather(*(type_on(cookie, random.Random(seed)) for seed, cookie in enumerate(cookies)))

    asyncio.run(everyone([Visitor(url).cookie for _ in range(typists)]))
    return times, statuses


# Plain sockets: the load shares two cores with the server, and an HTTP library would take one of them.
def _encode(request: Request, host: str, cookie: str) -> bytes:
    return (
        f"POST {request.path} HTTP/1.1\r\nHost: {host}\r\nCookie: {cookie}\r\nHX-Request: true\r\n"
        f"Content-Type: {request.content_type}\r\nContent-Length: {len(request.body)}\r\n\r\n"
    ).encode() + request.body


async def _read_status(reader: asyncio.StreamReader) -> int:
    head = (await reader.readuntil(b"\r\n\r\n")).lower()
    await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
    return int(head.split()[1])

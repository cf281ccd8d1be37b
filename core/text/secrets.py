"""Finds what must never be counted or suggested: long numbers, addresses, links and passwords."""

import re
from collections.abc import Iterator

from core.text.folding import HAN_RANGES, narrow

LONGEST_WORD = 40

_CHUNK = rf"[^\s{HAN_RANGES}\u3000-\u303f“”]"
_SPOKEN_NUMBER = re.compile("[〇零幺一二三四五六七八九]{7,}")
# Most lines have none of these signs, and are done with after one search.
_SUSPECT = re.compile(
    rf"[\d@/_#$%^&*+=:]|[.!?]\w|[a-z][A-Z]|密[码碼]|口令|{_SPOKEN_NUMBER.pattern}|\b\w{{{LONGEST_WORD + 1}}}"
)
# Six digits in a row, or seven in groups. The look-ahead only saves time.
_LONG_NUMBER = re.compile(r"(?=[\d+(])\+?\(?(?:\d(?:[ .,()/_‐-―·-]{0,3}\d){6,}|\d{6,})[Xx]?")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: [A-Z\d]{4}\b){3,7}(?: [A-Z\d]{1,3}\b)?", re.ASCII)
_LINK = re.compile(
    rf"(?:\b[a-z]{{2,8}}://|https?://|(?<![a-z])www\.)(?:[/=#][{HAN_RANGES}]+|{_CHUNK})*", re.IGNORECASE | re.ASCII
)
_CHINESE_DOMAIN = re.compile(r"@[\w-]{1,63}(?:\.(?:[A-Za-z0-9-]+|中[国國]|公司))+")
_ANNOUNCED = re.compile(
    r"(?:\b(?:password|passcode|passphrase|passwd|pwd|pin|cvv|otp|(?:verification|security) code)\b"
    r"|密[码碼]|口令|[验驗][证證][码碼])"
    rf"(?P<joint>(?: ?(?:is\b|was\b|[是为為:=])){{0,2}}) ?(?P<secret>{_CHUNK}+)",
    re.IGNORECASE | re.ASCII,
)
_UNSPACED = re.compile(f"{_CHUNK}{{4,}}")
_EDGES = "\"'‘’()[]{}<>,.;:!?"
_ADDRESS = re.compile(
    r"[^@]@|\w\.(?:com|org|net|edu|gov|info|biz|io|ai|app|dev|xyz|cn|tw|hk|uk|de|fr|jp|ru|co|cc|tv|ly)\b"
    r"|\w\.[a-z]{2,}/",
    re.IGNORECASE,
)
_PASSWORD_SHAPE = re.compile(
    r"[A-Za-z]\d{3}"  # abc123
    r"|[A-Za-z]\d+[A-Za-z]"  # p4ssword
    r"|\d[A-Za-z]+\d"  # 1q2w3e
    r"|^\d{4,}[A-Za-z]{3}"  # 1234qwer
    r"|[A-Za-z]{6}\d"  # hunter2
    r"|[A-Za-z][@#$%^&*_+=~]+\w|[A-Za-z][!?]+\d|[A-Za-z]\d+[!?@#$%^&*_+=~]+\w"  # Pa$$word, Xk9!q2vB
    r"|(?:[a-z][A-Z][A-Za-z]*?){3}"  # xKqPzLmW
)
# These have a password's shape, and are everyday words.
_EVERYDAY = re.compile(r"(?:iphone|windows|android|covid|python|playstation)\d{1,2}|\d+x\d+|\d+h\d+m?", re.IGNORECASE)


def secret_spans(text: str) -> list[tuple[int, int]]:
    """Where the secrets lie: in order, and not overlapping."""
    plain = narrow(text)
    if not _SUSPECT.search(plain):
        return []
    spans: list[tuple[int, int]] = []
    for start, end in sorted(_suspects(plain)):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans


def _suspects(text: str) -> Iterator[tuple[int, int]]:
    for pattern in _LONG_NUMBER, _SPOKEN_NUMBER, _IBAN, _LINK, _CHINESE_DOMAIN:
        yield from (found.span() for found in pattern.finditer(text))
    for found in _ANNOUNCED.finditer(text):
        # "The password is wrong" tells none, and "password: wrong" may.
        word = found["secret"].strip(_EDGES)
        if word and (found["joint"].endswith((":", "=", "是")) or not word.isalpha() or word[1:] != word[1:].lower()):
            yield found.span("secret")
    for found in _UNSPACED.finditer(text):
        if _is_secret(found[0].strip(_EDGES)):
            yield found.span()


def _is_secret(chunk: str) -> bool:
    if chunk.isalpha() and chunk[1:].islower():
        return len(chunk) > LONGEST_WORD
    if (len(chunk) > LONGEST_WORD and chunk.isascii()) or _ADDRESS.search(chunk):
        return True
    return (
        len(chunk) >= 6 and bool(_PASSWORD_SHAPE.search(chunk[: 2 * LONGEST_WORD])) and not _EVERYDAY.fullmatch(chunk)
    )

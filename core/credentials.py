"""The owner's token, the signing secret, sign-in links and the owner's sessions.

All are fields of the registry hash, beside the models, so that one HMGET tells who is calling and what about.
"""

import hashlib
import hmac
import secrets
import time
from collections.abc import Sequence
from typing import NamedTuple, cast

from core.errors import Conflict, Unauthorised
from core.settings import Settings
from core.store import Store

LINK_SECONDS = 10 * 60
SESSION_SECONDS = 30 * 24 * 3600


def digest(text: str) -> str:
    """Stands for a credential in a field's name, so that the time a look-up takes says nothing of it."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def session_field(session: str) -> str:
    return f"pass:session:{digest(session)}"


def _link_field(code: str) -> str:
    return f"pass:link:{digest(code)}"


class Secrets(NamedTuple):
    token: str
    secret: bytes

    def is_token(self, text: str) -> bool:
        return hmac.compare_digest(text.encode(errors="surrogatepass"), self.token.encode())

    def mac(self, purpose: str, text: str) -> str:
        message = f"{purpose}:{text}".encode(errors="surrogatepass")
        return hmac.digest(self.secret, message, "sha256")[:16].hex()

    def sign(self, purpose: str, text: str) -> str:
        return f"{text}.{self.mac(purpose, text)}"

    def unsign(self, purpose: str, signed: str) -> str | None:
        text = signed.rpartition(".")[0]
        return text if signed.isascii() and hmac.compare_digest(signed, self.sign(purpose, text)) else None

    def honours(self, session_record: bytes | None) -> bool:
        """A session lasts until its time is up, or the token that it was opened under is changed."""
        if not _is_current(session_record):
            return False
        opened_under = cast(bytes, session_record).partition(b" ")[2]
        return hmac.compare_digest(opened_under, self.mac("session", self.token).encode())


def _is_current(record: bytes | None) -> bool:
    return record is not None and int(record.partition(b" ")[0]) > time.time()


class Credentials:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._client = store.client
        self._registry = store.keys.registry
        self._given_token = settings.token
        self._given_secret = settings.secret.encode(errors="surrogateescape") if settings.secret else None

    def read(self, fields: Sequence[str] = ()) -> tuple[Secrets, list[bytes | None]]:
        """The secrets in force and any other fields of the registry, in one round trip."""
        token, secret, *records = self._client.execute_command("HMGET", self._registry, "token", "secret", *fields)  # type: ignore[no-untyped-call]
        token = self._given_token or (token or self._make("token")).decode()
        return Secrets(token, self._given_secret or secret or self._make("secret")), records

    def token(self) -> str:
        return self.read()[0].token

    def rotate_token(self) -> str:
        """Replaces the token, and ends every session and sign-in link."""
        if self._given_token:
            raise Conflict("The token comes from XIAWEN_TOKEN. Change it there, and restart every server.")
        token = _new_secret()
        self._client.hset(self._registry, "token", token)
        self._drop_passes(keep_current=False)
        return token

    def make_link_code(self) -> str:
        self._drop_passes(keep_current=True)
        code = _new_secret()
        self._client.hset(self._registry, _link_field(code), int(time.time()) + LINK_SECONDS)
        return code

    def is_link_code(self, code: str) -> bool:
        return _is_current(self.read([_link_field(code)])[1][0])

    def sign_in_by_link(self, code: str) -> str:
        """Spends the code, and returns a session. Of two who race, only one deletes the field."""
        if not (self.is_link_code(code) and self._client.hdel(self._registry, _link_field(code))):
            raise spent_link()
        return self._open_session(self.read()[0])

    def sign_in_by_token(self, token: str) -> str:
        in_force = self.read()[0]
        if not in_force.is_token(token):
            raise wrong_token()
        return self._open_session(in_force)

    def sign_out(self, session: str) -> None:
        self._client.hdel(self._registry, session_field(session))

    def remember_address(self, url: str) -> None:
        """Notes where the server listens, for the sign-in links of other processes."""
        self._client.hset(self._registry, "address", url)

    def address(self) -> str | None:
        url = self.read(["address"])[1][0]
        return url.decode() if url else None

    def _open_session(self, in_force: Secrets) -> str:
        self._drop_passes(keep_current=True)
        session = _new_secret()
        record = f"{int(time.time()) + SESSION_SECONDS} {in_force.mac('session', in_force.token)}"
        self._client.hset(self._registry, session_field(session), record)
        return session

    def _make(self, field: str) -> bytes:
        self._client.hsetnx(self._registry, field, _new_secret())
        return cast(bytes, self._client.hget(self._registry, field))

    def _drop_passes(self, *, keep_current: bool) -> None:
        # Redis 7.0 cannot expire a field by itself.
        passes = self._client.hscan_iter(self._registry, match="pass:*", count=1000)
        if ended := [field for field, record in passes if not (keep_current and _is_current(record))]:
            self._client.hdel(self._registry, *ended)


def wrong_token() -> Unauthorised:
    return Unauthorised("That is not the owner's token. Run xiawen token to see it.")


def spent_link() -> Unauthorised:
    return Unauthorised("This sign-in link is used up or out of date. Run xiawen login for a new one.")


def _new_secret() -> str:
    return secrets.token_hex(24)

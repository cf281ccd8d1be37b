"""How the owner signs in, and how a visitor's id is signed."""

import hmac
import time
from collections.abc import Sequence
from typing import NamedTuple, cast

from core.access.guesses import Guesses
from core.errors import Conflict, Unauthorised
from core.settings import Settings
from core.store import Store
from core.store.credentials import Records, new_secret

LINK_SECONDS = 10 * 60
SESSION_SECONDS = 30 * 24 * 3600


class Secrets(NamedTuple):
    token: str
    secret: bytes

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
        self._stored = store.credentials
        self._given_token, self._given_secret = settings.token, settings.signing_secret
        self._guesses = Guesses()

    def read(
        self, model_name: str = "", sessions: Sequence[str] = (), key_secrets: Sequence[str] = ()
    ) -> tuple[Secrets, Records]:
        """The secrets in force, and the records of whatever else is named, in one round trip."""
        records = self._stored.look_up(model_name, sessions, key_secrets)
        token = self._given_token or (records.token or self._stored.make("token")).decode()
        return Secrets(token, self._given_secret or records.secret or self._stored.make("secret")), records

    def token(self) -> str:
        return self.read()[0].token

    def check_token(self, in_force: Secrets, token: str, address: str) -> None:
        is_right = hmac.compare_digest(token.encode(errors="surrogatepass"), in_force.token.encode())
        self._guesses.count(address, token, is_right=is_right)
        if not is_right:
            raise Unauthorised("That is not the owner's token. Run xiawen token to see it.")

    def rotate_token(self) -> str:
        """Replaces the token, and ends every session and sign-in link."""
        if self._given_token:
            raise Conflict("The token comes from XIAWEN_TOKEN. Change it there, and restart every server.")
        self._stored.set_token(token := new_secret())
        self._stored.drop_passes()
        return token

    def make_link_code(self) -> str:
        self._stored.drop_passes(unless=_is_current)  # Redis 7.0 cannot expire a field by itself.
        return self._stored.add_pass("link", str(int(time.time()) + LINK_SECONDS))

    def is_link_code(self, code: str) -> bool:
        return _is_current(self._stored.read_pass("link", code))

    def sign_in_by_link(self, code: str) -> str:
        """Spends the code, and returns a session. Of two who race, only one gets to remove it."""
        if not (self.is_link_code(code) and self._stored.remove_pass("link", code)):
            raise spent_link()
        return self._open_session(self.read()[0])

    def sign_in_by_token(self, token: str, address: str) -> str:
        in_force = self.read()[0]
        self.check_token(in_force, token, address)
        return self._open_session(in_force)

    def sign_out(self, session: str) -> None:
        self._stored.remove_pass("session", session)

    def _open_session(self, in_force: Secrets) -> str:
        self._stored.drop_passes(unless=_is_current)
        ends = int(time.time()) + SESSION_SECONDS
        return self._stored.add_pass("session", f"{ends} {in_force.mac('session', in_force.token)}")


def spent_link() -> Unauthorised:
    return Unauthorised("This sign-in link is used up or out of date. Run xiawen login for a new one.")

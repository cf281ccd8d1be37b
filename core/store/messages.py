"""What one person has sent and hidden in one model. It shapes their suggestions alone."""

import secrets
import time
from typing import NamedTuple

import msgspec

from core.errors import Invalid, NotFound, TooLarge
from core.store.database import Database
from core.store.keys import PersonKeys, digest
from core.store.models import Model, no_such_model
from core.store.sentences import ONCE_SECONDS
from core.store.writes import reused_key
from core.text.cut import cut_line
from core.text.history import history_line
from core.text.sentence import clean_sentence

MAX_MESSAGES = 500
MAX_HISTORY_BYTES = 48_000
MAX_HIDDEN = 200
_MAX_HIDDEN_CHARS = 200
_ID_LENGTH = 10


class Message(msgspec.Struct, frozen=True):
    id: str
    text: str
    learned: bool
    sent: float


class Personal(NamedTuple):
    """What ranking needs of one person."""

    history: bytes = b""
    hidden: bytes = b""  # a line for each suggestion


class Messages:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._client = database.client

    def send(self, model: Model, person: str, text: str, learn: bool = True, once: str | None = None) -> Message:
        """Past the limits, the oldest goes."""
        message = Message(secrets.token_hex(_ID_LENGTH // 2), clean_sentence(text), learn, time.time())
        keys = self._keys(model, person)
        line = history_line(message.id, cut_line(message.text, model.custom_words)) if message.learned else ""
        fingerprint = digest(message.text)
        receipts = [] if once is None else [keys.once(digest(once))]
        receipt = self._database.script("messages")(
            [keys.messages, keys.history, *receipts],
            [
                *("send", _encode(message), line, fingerprint + message.id, ONCE_SECONDS),
                *(_ID_LENGTH, MAX_MESSAGES, MAX_HISTORY_BYTES),
            ],
        ).decode()
        self._undo_if_deleted(model, keys, *receipts)
        if not receipt.startswith(fingerprint):
            raise reused_key()
        return msgspec.structs.replace(message, id=receipt.removeprefix(fingerprint))

    def all(self, model: Model, person: str) -> list[Message]:
        """Oldest first."""
        stored = self._client.lrange(self._keys(model, person).messages, 0, -1)
        return [msgspec.json.decode(raw[_ID_LENGTH:], type=Message) for raw in stored]

    def get(self, model: Model, person: str, id: str) -> Message:
        for message in self.all(model, person):
            if message.id == id:
                return message
        raise NotFound("There is no such message. It may have been deleted already.")

    def delete(self, model: Model, person: str, id: str) -> None:
        with self._database.erasing():
            while not self._replace(model, person, self.get(model, person, id), None):
                pass

    def unlearn(self, model: Model, person: str, id: str) -> Message:
        """The message stays in the conversation, and shapes nothing."""
        while True:
            old = self.get(model, person, id)
            new = msgspec.structs.replace(old, learned=False)
            if self._replace(model, person, old, new):
                return new

    def hide(self, model: Model, person: str, text: str) -> None:
        """Never suggests this word or phrase to the person again."""
        line = clean_sentence(text)
        if len(line) > _MAX_HIDDEN_CHARS:
            raise TooLarge("No suggestion is longer than {limit} characters.", limit=_MAX_HIDDEN_CHARS)
        keys = self._keys(model, person)
        if not self._database.script("hidden")([keys.hidden], [line, 1, MAX_HIDDEN]):
            raise Invalid("You can hide at most {limit} suggestions. Bring some back first.", limit=MAX_HIDDEN)
        self._undo_if_deleted(model, keys)

    def unhide(self, model: Model, person: str, text: str) -> None:
        with self._database.erasing():
            self._database.script("hidden")([self._keys(model, person).hidden], [clean_sentence(text), 0, MAX_HIDDEN])

    def hidden(self, model: Model, person: str) -> list[str]:
        return self.personal(model, person).hidden.decode().splitlines()

    def personal(self, model: Model, person: str) -> Personal:
        keys = self._keys(model, person)
        history, hidden = self._client.mget(keys.history, keys.hidden)
        return Personal(history or b"", hidden or b"")  # type: ignore[arg-type]

    def erase(self, model: Model, person: str) -> None:
        with self._database.erasing():
            self._erase(self._keys(model, person))

    def _erase(self, keys: PersonKeys, *receipts: str) -> None:
        self._client.delete(keys.messages, keys.history, keys.hidden, *receipts)

    def _undo_if_deleted(self, model: Model, keys: PersonKeys, *receipts: str) -> None:
        """A person and a model lie in different slots, so the model may have been swept just before the write."""
        if not self._client.exists(self._database.keys.model(model.id).totals):
            with self._database.erasing():
                self._erase(keys, *receipts)
            raise no_such_model(model.name)

    def _replace(self, model: Model, person: str, old: Message, new: Message | None) -> bool:
        keys = self._keys(model, person)
        args = ["replace", old.id, _encode(old), _encode(new) if new else ""]
        return bool(self._database.script("messages")([keys.messages, keys.history], args))

    def _keys(self, model: Model, person: str) -> PersonKeys:
        return self._database.keys.person(person, model.id)


def _encode(message: Message) -> str:
    return message.id + msgspec.json.encode(message).decode()

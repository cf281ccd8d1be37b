"""What one person has sent and hidden in one model. It shapes their suggestions alone."""

import secrets
import time
from collections.abc import Container, Iterable, Iterator
from typing import Annotated, Any, NamedTuple

import msgspec

from core.errors import Invalid, NotFound, TooLarge
from core.ranking.details import details_of
from core.store.database import Command
from core.store.erasure import erasing, overflow_mark
from core.store.keys import ID_LENGTH, PersonKeys, digest
from core.store.models import Model, no_such_model
from core.store.part import StorePart
from core.store.sentences import ONCE_SECONDS
from core.store.writes import reused_key
from core.text.cut import cut_line
from core.text.history import history_line
from core.text.sentence import clean_message, clean_sentence, one_line

MAX_MESSAGES = 500
MAX_HISTORY_BYTES = 48_000
MAX_HIDDEN = 200
MAX_SUGGESTION_CHARS = 200
_MESSAGE_ID_LENGTH = 10


class Message(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    text: str
    learned: bool
    sent: Annotated[float, msgspec.Meta(description="Seconds since 1970, UTC.")]
    conversation: Annotated[str, msgspec.Meta(description="A digest of the id that it was sent with, if any.")] = ""


class Personal(NamedTuple):
    """What ranking needs of one person."""

    history: bytes = b""
    hidden: bytes = b""  # a line for each suggestion


class PersonRecord(msgspec.Struct, tag="person"):
    """All that one person has in one model, as it is stored and backed up."""

    model_id: str
    person: str  # a digest
    messages: list[str]
    history: str
    hidden: str


class Messages(StorePart):
    def send(
        self,
        model: Model,
        person: str,
        text: str,
        learn: bool = True,
        once: str | None = None,
        conversation: str | None = None,
    ) -> Message:
        """Past the limits, the oldest message is dropped."""
        id, voice = secrets.token_hex(_MESSAGE_ID_LENGTH // 2), conversation_voice(conversation)
        message = Message(id, clean_message(text), learn, time.time(), voice)
        keys = self._keys(model, person)
        line = _history_line(message, model) if message.learned else ""
        fingerprint = digest(one_line(text))
        receipts = [] if once is None else [keys.once + digest(once)]
        receipt = self._database.script("messages")(
            [keys.messages, keys.history, *receipts],
            [
                *("send", _encode(message), line, fingerprint + message.id, ONCE_SECONDS if receipts else 0),
                *(_MESSAGE_ID_LENGTH, MAX_MESSAGES, MAX_HISTORY_BYTES),
                *overflow_mark(self._database),
            ],
        ).decode()
        self._undo_if_deleted(model, keys, *receipts)
        if not receipt.startswith(fingerprint):
            raise reused_key()
        return msgspec.structs.replace(message, id=receipt.removeprefix(fingerprint))

    def all(self, model: Model, person: str) -> list[Message]:
        """Oldest first."""
        stored = self._client.lrange(self._keys(model, person).messages, 0, -1)
        return [msgspec.json.decode(raw[_MESSAGE_ID_LENGTH:], type=Message) for raw in stored]

    def get(self, model: Model, person: str, id: str) -> Message:
        for message in self.all(model, person):
            if message.id == id:
                return message
        raise NotFound("There is no such message. It may have been deleted already.")

    def delete(self, model: Model, person: str, id: str) -> None:
        with erasing(self._database):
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
        if len(line) > MAX_SUGGESTION_CHARS:
            raise TooLarge("No suggestion is longer than {limit} characters.", limit=MAX_SUGGESTION_CHARS)
        keys = self._keys(model, person)
        self._edit_hidden(keys, line, hide=True)
        self._undo_if_deleted(model, keys)

    def unhide(self, model: Model, person: str, text: str) -> None:
        with erasing(self._database):
            self._edit_hidden(self._keys(model, person), clean_sentence(text), hide=False)

    def hidden(self, model: Model, person: str) -> list[str]:
        return self.personal(model, person).hidden.decode().splitlines()

    def personal(self, model: Model, person: str) -> Personal:
        keys = self._keys(model, person)
        history, hidden = self._client.mget(keys.history, keys.hidden)
        return Personal(history or b"", hidden or b"")  # type: ignore[arg-type]

    def erase(self, model: Model, person: str) -> None:
        with erasing(self._database):
            self._erase(self._keys(model, person))

    def everyone(self, model_ids: Container[str]) -> Iterator[PersonRecord]:
        """In these models. A scan may find somebody twice."""
        keyspace = self._keyspace
        for name in self._database.scan(keyspace.patterns("?" * ID_LENGTH)[1]):
            key = name.decode(errors="replace")
            model_id, person = keyspace.owners(key) or ("", "")
            keys = PersonKeys(keyspace.prefix, person, model_id)
            if model_id in model_ids and key in (keys.messages, keys.hidden):
                reads: list[Command] = [("LRANGE", keys.messages, 0, -1), ("MGET", keys.history, keys.hidden)]
                messages, texts = self._database.together(reads)
                if key == keys.messages or not messages:  # Whoever has both keys is given for the first.
                    history, hidden = ((text or b"").decode() for text in texts)
                    yield PersonRecord(model_id, person, [each.decode() for each in messages], history, hidden)

    def put(self, records: Iterable[PersonRecord]) -> None:
        writes = self._client.pipeline(transaction=False)
        for record in records:
            keys = PersonKeys(self._keyspace.prefix, record.person, record.model_id)
            for key, text in ((keys.history, record.history), (keys.hidden, record.hidden)):
                writes.set(key, text) if text else writes.delete(key)
            writes.delete(keys.messages)
            if record.messages:
                writes.rpush(keys.messages, *record.messages)
        writes.execute()

    def _edit_hidden(self, keys: PersonKeys, line: str, hide: bool) -> None:
        while True:
            old: Any = self._client.get(keys.hidden) or b""
            lines = [other for other in old.decode().splitlines() if other != line] + [line] * hide
            if len(lines) > MAX_HIDDEN:
                raise Invalid("You can hide at most {limit} suggestions. Bring some back first.", limit=MAX_HIDDEN)
            writes: list[Command] = [("DEL", keys.hidden), ("SET", keys.hidden, "\n".join(lines))]
            if self._database.together(writes if lines else writes[:1], only_if=[(("GET", keys.hidden), old)]):
                return

    def _erase(self, keys: PersonKeys, *receipts: str) -> None:
        self._client.delete(keys.messages, keys.history, keys.hidden, *receipts)

    def _undo_if_deleted(self, model: Model, keys: PersonKeys, *receipts: str) -> None:
        """A person and a model lie in different slots, so the model may have been swept just before the write."""
        if not self._client.exists(self._keyspace.model(model.id).totals):
            with erasing(self._database):
                self._erase(keys, *receipts)
            raise no_such_model(model.name)

    def _replace(self, model: Model, person: str, old: Message, new: Message | None) -> bool:
        keys = self._keys(model, person)
        args = ["replace", old.id, _encode(old), _encode(new) if new else ""]
        return bool(self._database.script("messages")([keys.messages, keys.history], args))

    def _keys(self, model: Model, person: str) -> PersonKeys:
        return self._keyspace.person(person, model.id)


def conversation_voice(conversation: str | None) -> str:
    """The caller's id may be a page's address, so only a digest of it is kept."""
    return digest(conversation)[:8] if conversation else ""


def _history_line(message: Message, model: Model) -> str:
    cut, voice = cut_line(one_line(message.text), model.custom_words), message.conversation
    return history_line(message.id, cut, voice, details_of(cut, model.custom_words) if voice else ())


def _encode(message: Message) -> str:
    return message.id + msgspec.json.encode(message).decode()

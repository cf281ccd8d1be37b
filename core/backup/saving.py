"""Reads everything out of a store that may be in use. All that was stored before it began is in the file."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from core.access_keys import AccessKeys
from core.backup.archive import (
    SENTENCES_AN_ENTRY,
    VERSION,
    Contents,
    Entry,
    Header,
    ImportEntry,
    ModelEntry,
    PersonEntry,
    QueueEntry,
    RebuildEntry,
    Report,
    SentencesEntry,
    write_archive,
)
from core.errors import Conflict
from core.rebuilding import last_sentence_id, unfinished_rebuild
from core.settings import Settings
from core.store import FORMAT_VERSION, Model, Store
from core.store.imports import Imports
from core.store.keys import ID_LENGTH, PersonKeys
from core.store.sentences import Stored


def back_up(store: Store, settings: Settings, path: Path, report: Report = lambda _: None) -> Contents:
    contents = Contents()

    def counted() -> Iterator[Entry]:
        for entry in _entries(store):
            yield entry
            contents.count(entry)
            report(contents)

    write_archive(path, _header(store, settings), counted())
    return contents


def people(store: Store) -> Iterator[tuple[str, str, str]]:
    """The model id, person and key of each conversation and each list of hidden suggestions."""
    anyone = "?" * ID_LENGTH
    for name in store.client.scan_iter(match=PersonKeys(store.keys.prefix, anyone, anyone).base + "*", count=1000):
        key = name.decode(errors="replace")
        if owners := store.keys.owners(key):
            keys = PersonKeys(store.keys.prefix, owners[1], owners[0])
            if key in (keys.messages, keys.hidden):
                yield *owners, key


def given_secret(settings: Settings) -> bytes | None:
    return settings.secret.encode(errors="surrogateescape") if settings.secret else None


def _header(store: Store, settings: Settings) -> Header:
    fields: Any = store.client.hmget(store.keys.registry, ["installation", "started", "token", "secret"])
    installation, started, token, secret = fields
    return Header(
        VERSION,
        FORMAT_VERSION,
        installation=(installation or b"").decode(),
        made=time.time(),
        started=bool(started),
        token=token,
        secret=given_secret(settings) or secret,
    )


def _entries(store: Store) -> Iterator[Entry]:
    models = store.models.all()
    try:
        for model in models:
            yield from _model_entries(store, model)
    except msgspec.DecodeError:
        raise Conflict("Some stored data is damaged. Run xiawen check --repair, then back up again.") from None
    ids = {model.id for model in models}
    yield from _person_entries(store, ids)
    if not ids <= {model.id for model in store.models.all()}:
        raise Conflict("A model was deleted while it was being backed up, so no file was written. Run this again.")


def _model_entries(store: Store, model: Model) -> Iterator[Entry]:
    """An import that is running is saved as far as its ledger had come, so that it resumes with no line twice."""
    rebuilding = unfinished_rebuild(store, model)
    newest = last_sentence_id(store, model)  # first: a ledger read after it has come at least as far
    imports = _imports(store, model)
    reached = {entry.record.id: entry.last_id or 0 for entry in imports}
    last_id = max([newest, *reached.values()])
    yield ModelEntry(model, last_id, AccessKeys(store).all(model))
    for entry in imports:
        yield entry
        yield from _queue_entries(store, model, entry.record.id)
    stored = store.sentences.records(model, 1, last_id)
    yield from _in_runs((id, each) for id, each in stored if id <= newest or id <= reached.get(each.batch, 0))
    words_now = [each.custom_words for each in store.models.all() if each.id == model.id]
    if rebuilding or unfinished_rebuild(store, model) or words_now != [model.custom_words]:
        yield RebuildEntry()


def _imports(store: Store, model: Model) -> list[ImportEntry]:
    imports, entries = Imports(store), []
    for record in imports.all(model):
        standing = imports.standing(model, record)  # Its count and its last id come from one read.
        if standing.token:  # Else it has just been undone.
            record = msgspec.structs.replace(record, done=standing.done, alive=False, problem=None)
            entries.append(ImportEntry(record, standing.first_id, standing.last_id))
    return entries


def _queue_entries(store: Store, model: Model, batch: str) -> Iterator[QueueEntry]:
    """The last block marks a queue whole, so one that is dropped meanwhile is saved as incomplete."""
    queue = store.keys.model(model.id).queue(batch)
    for offset in sorted(map(int, store.client.hkeys(queue))):
        packed = store.client.hget(queue, str(offset))
        if not isinstance(packed, bytes):
            return
        yield QueueEntry(batch, offset, packed)


def _in_runs(sentences: Iterable[Stored]) -> Iterator[SentencesEntry]:
    entry = SentencesEntry(1, [])
    for id, record in sentences:
        if id != entry.first_id + len(entry.records) or len(entry.records) == SENTENCES_AN_ENTRY:
            if entry.records:
                yield entry
            entry = SentencesEntry(id, [])
        entry.records.append(record)
    if entry.records:
        yield entry


def _person_entries(store: Store, model_ids: set[str]) -> Iterator[PersonEntry]:
    for model_id, person, key in people(store):
        if model_id in model_ids:
            keys = PersonKeys(store.keys.prefix, person, model_id)
            reads = [("LRANGE", keys.messages, 0, -1), ("MGET", keys.history, keys.hidden)]
            messages, texts = store.together(keys.messages, reads)
            if key == keys.messages or not messages:  # Somebody who has both keys is found twice.
                history, hidden = ((text or b"").decode() for text in texts)
                yield PersonEntry(model_id, person, [message.decode() for message in messages], history, hidden)

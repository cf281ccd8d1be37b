"""Reads everything out of a store that may be in use. All that was stored before it began is in the file."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from core.backup import archive
from core.backup.archive import Contents, Entry, Header, ImportEntry, Report, SentencesEntry
from core.errors import Conflict
from core.models.rebuilding import unfinished_rebuild
from core.settings import Settings
from core.store import Model, Store
from core.store.installation import FORMAT_VERSION
from core.store.records import Stored


def back_up(store: Store, settings: Settings, path: Path, report: Report = lambda _: None) -> Contents:
    contents = Contents()

    def counted() -> Iterator[Entry]:
        for entry in _entries(store):
            yield entry
            contents.count(entry)
            report(contents)

    archive.write_archive(path, _header(store, settings), counted())
    return contents


def _header(store: Store, settings: Settings) -> Header:
    facts = store.installation.facts()
    return Header(
        archive.VERSION,
        FORMAT_VERSION,
        installation=facts.installation.decode(),
        made=time.time(),
        started=bool(facts.started),
        token=facts.token or None,
        needs_upgrade=store.installation.needs_upgrade(),
        secret=settings.signing_secret or facts.secret or None,
    )


def _entries(store: Store) -> Iterator[Entry]:
    models = store.models.all()
    try:
        for model in models:
            yield from _model_entries(store, model)
    except msgspec.DecodeError:
        raise Conflict("Some stored data is damaged. Run xiawen check --repair, then back up again.") from None
    ids = {model.id for model in models}
    yield from store.messages.everyone(ids)
    if not ids <= {model.id for model in store.models.all()}:
        raise Conflict("A model was deleted while it was being backed up, so no file was written. Run this again.")


def _model_entries(store: Store, model: Model) -> Iterator[Entry]:
    """A running import is saved with just the sentences that its ledger records, so it resumes with none twice."""
    rebuilding = unfinished_rebuild(store, model)
    newest = store.sentences.last_id(model)  # first: a ledger read after it has come at least as far
    imports = [record for record in store.imports.all(model) if record.token]  # One without has just been undone.
    reached = {record.id: record.last_id or 0 for record in imports}
    last_id = max([newest, *reached.values()])
    yield archive.ModelEntry(model, last_id, store.access_keys.of(model.id))
    for record in imports:
        yield ImportEntry(msgspec.structs.replace(record, alive=False, problem=None), record.first_id, record.last_id)
        yield from (archive.QueueEntry(record.id, *block) for block in store.imports.blocks(model, record))
    stored = store.sentences.records(model, 1, last_id)
    yield from _consecutive((id, each) for id, each in stored if id <= newest or id <= reached.get(each.import_id, 0))
    words_now = [each.custom_words for each in store.models.all() if each.id == model.id]
    if rebuilding or unfinished_rebuild(store, model) or words_now != [model.custom_words]:
        yield archive.RebuildEntry()


def _consecutive(sentences: Iterable[Stored]) -> Iterator[SentencesEntry]:
    entry = SentencesEntry(1, [])
    for id, record in sentences:
        if id != entry.first_id + len(entry.records) or len(entry.records) == archive.SENTENCES_AN_ENTRY:
            if entry.records:
                yield entry
            entry = SentencesEntry(id, [])
        entry.records.append(record)
    if entry.records:
        yield entry

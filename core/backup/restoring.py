"""Puts a backup in the place of all that is stored, in one step at the end. Until then the old data serves."""

from contextlib import suppress
from typing import NamedTuple

from core.backup.archive import (
    Archive,
    Contents,
    ImportEntry,
    ModelEntry,
    QueueEntry,
    Report,
    SentencesEntry,
)
from core.backup.unpacking import Unpacker
from core.errors import Conflict, NotFound
from core.models.starter import STARTER_IMPORT, STARTER_MODELS
from core.models.upgrading import upgrade_model
from core.settings import Settings
from core.store import Model, Store
from core.store.failures import REDIS_ERRORS
from core.store.heartbeat import heartbeat
from core.store.installation import Facts
from core.store.messages import PersonRecord
from core.store.staging import LEASE_SECONDS

_NAMES_SHOWN = 5


class Restored(NamedTuple):
    already: bool  # whether an earlier run had done all but the clearing up
    new_token: bool  # whether the owner's token is another now
    secret_overruled: bool  # whether XIAWEN_SECRET keeps visitors from their history


def verify(archive: Archive) -> Contents:
    """Reads the whole file, and raises unless it can be restored."""
    contents, ids, names = Contents(), set(), set()
    next_id = last_id = 0
    import_id = None
    for entry in archive.entries():
        contents.count(entry)
        match entry:
            case ModelEntry(model):
                ids.add(model.id)
                names.add(model.name)
                next_id, last_id, import_id = 1, entry.last_id, None
                sound = len(ids) == len(names) == contents.models
            case SentencesEntry(first_id, records):
                sound = next_id <= first_id <= last_id + 1 - len(records)
                next_id = first_id + len(records)
            case PersonRecord(model_id):
                sound = model_id in ids
            case ImportEntry(record):
                sound, import_id = bool(ids), record.id
            case QueueEntry():
                sound = entry.import_id == import_id
            case _:
                sound = bool(ids)
        if not sound:
            raise archive.damaged()
    return contents


def restore(
    store: Store, settings: Settings, archive: Archive, replace: bool = False, report: Report = lambda _: None
) -> Restored:
    """Restores an archive that has passed `verify`. Without `replace`, only onto the untouched starter models."""
    header, here = archive.header, store.installation.facts()
    origin, name = header.installation.encode(), f"{header.installation} {header.made}".encode()
    already, new_token = not replace and here.restored == name, False
    if not already:
        if not replace:
            _refuse_if_in_use(store)
        moving = here.installation != origin
        # Going back to an earlier day must not bring back a token that was rotated since.
        token = header.token if moving and header.token else b""
        new_token = not settings.token and token not in (b"", here.token)
        facts = Facts(origin, b"1" if header.started else b"", token, header.secret or b"", restored=name)
        _stage_and_switch(store, archive, Unpacker(store, keep_ids=moving), facts, replace, report)
    store.models.finish_deletions()
    store.installation.finish_restore()
    return Restored(already, new_token, bool(header.secret) and settings.signing_secret not in (b"", header.secret))


def _stage_and_switch(
    store: Store, archive: Archive, unpacker: Unpacker, facts: Facts, replace: bool, report: Report
) -> None:
    if store.installation.needs_upgrade():
        store.installation.begin_upgrade()  # What is about to be written is in the new format.
    store.staging.abandon(store.staging.ids())  # An earlier restore, dead or alive, gives way.
    store.models.finish_deletions()
    written, models = Contents(), unpacker.models.values()
    try:
        for entry in archive.entries():
            unpacker.add(entry)
            written.count(entry)
            report(written)
        unpacker.flush()
        for model in models if archive.header.needs_upgrade else ():
            with heartbeat(store.staging.renew_lease, LEASE_SECONDS):
                upgrade_model(store, model)
        # Somebody may have begun to use the starter models meanwhile.
        store.staging.switch(models, unpacker.access_keys, facts, lambda: None if replace else _refuse_if_in_use(store))
    except BaseException as error:
        with suppress(*REDIS_ERRORS):
            store.staging.abandon(model.id for model in models)
            store.models.finish_deletions()
        if isinstance(error, NotFound):
            raise Conflict(
                "Another restore took over, or this one stalled for too long. It changed nothing: run it again."
            ) from None
        raise
    finally:
        with suppress(*REDIS_ERRORS):
            store.staging.release_lease()


def _refuse_if_in_use(store: Store) -> None:
    models = store.models.all()
    untouched = {model.id for model in models if _is_starter(store, model)}
    untouched -= {person.model_id for person in store.messages.everyone(untouched)}
    if names := [model.name for model in models if model.id not in untouched]:
        raise Conflict(
            "There are sentences, messages or settings here already, in {models}, and restoring would remove them. "
            "Nothing was changed. Keep them with xiawen backup, then add --replace.",
            models=", ".join(names[:_NAMES_SHOWN]) + ("…" if len(names) > _NAMES_SHOWN else ""),
        )


def _is_starter(store: Store, model: Model) -> bool:
    as_installed = Model(model.id, model.name, public=True, teachable=model.name == "default", created=model.created)
    return (
        model.name in STARTER_MODELS
        and model == as_installed
        and not store.access_keys.of(model.id)
        and all(record.id == STARTER_IMPORT for record in store.imports.all(model))
        and all(sentence.import_id == STARTER_IMPORT for sentence in store.sentences.scan(model))
    )

"""Puts a backup in the place of all that is stored, in one step at the end. Until then the old data serves."""

from contextlib import suppress
from typing import Any, NamedTuple

from msgspec import json

from core.access_keys import key_field
from core.backup.archive import Archive, Contents, ModelEntry, PersonEntry, Report, SentencesEntry
from core.backup.saving import given_secret, people
from core.backup.staging import Staging
from core.errors import Conflict, NotFound
from core.server.failures import REDIS_ERRORS
from core.settings import Settings
from core.starter import STARTER_BATCH, STARTER_MODELS
from core.store import Model, Store
from core.store.imports import Imports
from core.store.models import deletion, unstaging

_NAMES_SHOWN = 5


class Restored(NamedTuple):
    already: bool  # whether an earlier run had done all but the clearing up
    new_token: bool  # whether the owner's token is another now
    secret_overruled: bool  # whether XIAWEN_SECRET keeps visitors from their history


def verify(archive: Archive) -> Contents:
    """Reads the whole file, and raises unless it can be restored."""
    contents, ids, names = Contents(), set(), set()
    next_id = last_id = 0
    for entry in archive.entries():
        contents.count(entry)
        match entry:
            case ModelEntry(model):
                ids.add(model.id)
                names.add(model.name)
                next_id, last_id = 1, entry.last_id
                sound = len(ids) == len(names) == contents.models
            case SentencesEntry(first_id, records):
                sound = next_id <= first_id <= last_id + 1 - len(records)
                next_id = first_id + len(records)
            case PersonEntry(model_id):
                sound = model_id in ids
            case _:
                sound = bool(ids)
        if not sound:
            raise archive.damaged()
    return contents


def restore(
    store: Store, settings: Settings, archive: Archive, replace: bool = False, report: Report = lambda _: None
) -> Restored:
    """Restores an archive that has passed `verify`. Without `replace`, only onto the untouched starter models."""
    header, registry = archive.header, _read_registry(store)
    stamp = f"{header.installation} {header.made}".encode()
    already, new_token = not replace and registry.get("restored") == stamp, False
    if not already:
        if not replace:
            _refuse_if_in_use(store)
        moving = registry.get("installation", b"") != header.installation.encode()
        # Going back to an earlier day must not bring back a token that was rotated since.
        token = header.token if moving else None
        new_token = not settings.token and token not in (None, registry.get("token"))
        fields = {
            "installation": header.installation.encode(),
            "started": b"1" if header.started else b"",
            "restored": stamp,
        } | {field: value for field, value in (("token", token), ("secret", header.secret)) if value}
        _stage_and_switch(store, archive, Staging(store, keep_ids=moving), fields, replace, report)
    store.models.finish_deletions()
    store.client.hdel(store.keys.registry, "restored")
    return Restored(already, new_token, bool(header.secret) and given_secret(settings) not in (None, header.secret))


def _stage_and_switch(
    store: Store,
    archive: Archive,
    staging: Staging,
    fields: dict[str, bytes],
    replace: bool,
    report: Report,
) -> None:
    store.models.abandon(store.models.noted("staged"))  # An earlier restore, dead or alive, gives way.
    store.models.finish_deletions()
    written = Contents()
    try:
        for entry in archive.entries():
            staging.add(entry)
            written.count(entry)
            report(written)
        staging.finish()
        while not _switch(store, staging, fields, replace):
            pass
    except BaseException as error:
        with suppress(*REDIS_ERRORS):
            store.models.abandon(model.id for model in staging.models.values())
            store.models.finish_deletions()
        if isinstance(error, NotFound):
            raise _overtaken() from None
        raise
    finally:
        with suppress(*REDIS_ERRORS):
            if not store.models.noted("staged"):  # Else the lease is another restore's.
                store.client.delete(store.keys.restoring)


def _switch(store: Store, staging: Staging, fields: dict[str, bytes], replace: bool) -> bool:
    """Returns False, with nothing done, if the registry changed under it."""
    registry = _read_registry(store)
    if not replace:
        _refuse_if_in_use(store)  # again, as somebody may have begun to use it meanwhile
    if any(f"staged:{model.id}" not in registry for model in staging.models.values()):
        raise _overtaken()
    wanted = {field: b"" for field in registry if field.startswith(("model:", "key:"))} | fields
    wanted |= {f"model:{model.name}": json.encode(model) for model in staging.models.values()}
    wanted |= {key_field(key.secret): json.encode(key) for key in staging.access_keys}
    outgoing = [store.models.decode(record) for field, record in registry.items() if field.startswith("model:")]
    return store.models.swap(
        *((field, registry.get(field, b""), value) for field, value in wanted.items()),
        *(deletion(model.id) for model in outgoing),
        *(unstaging(model.id) for model in staging.models.values()),
    )


def _refuse_if_in_use(store: Store) -> None:
    with_keys = {
        json.decode(record)["model_id"] for field, record in _read_registry(store).items() if field.startswith("key:")
    }
    used = with_keys | {model_id for model_id, _, _ in people(store)}
    if names := [model.name for model in store.models.all() if model.id in used or not _is_starter(store, model)]:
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
        and all(record.id == STARTER_BATCH for record in Imports(store).all(model))
        and all(sentence.batch == STARTER_BATCH for sentence in store.sentences.scan(model))
    )


def _read_registry(store: Store) -> dict[str, bytes]:
    registry: Any = store.client.hgetall(store.keys.registry)
    return {field.decode(): value for field, value in registry.items()}


def _overtaken() -> Conflict:
    return Conflict("Another restore took over, or this one stalled for too long. It changed nothing: run it again.")

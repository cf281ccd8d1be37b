"""Brings data of format 1 to format 2. Each step can be repeated, so a killed upgrade is finished by the next start."""

from contextlib import suppress
from functools import partial
from itertools import islice

from msgspec.structs import replace

from core.errors import NotFound
from core.models.origins import Origins, Queued
from core.models.starter import STARTER_IMPORT, bring_starter_up_to_date
from core.store import Model, Store
from core.store.imports import Import
from core.store.keys import digest
from core.store.records import Origin, Record, Trust, is_unfit, with_origin

_SENTENCES_A_STEP = 2000


def upgrade(store: Store) -> None:
    if not store.installation.needs_upgrade():
        return
    store.installation.begin_upgrade()
    for model in store.models.all():
        with suppress(NotFound):  # It was deleted meanwhile.
            upgrade_model(store, model)
    store.installation.finish_upgrade()


def upgrade_model(store: Store, model: Model) -> None:
    def withheld(_: int, record: Record) -> Record:
        is_due = record.author not in ("", digest("owner")) and not record.origin and is_unfit(record)
        return with_origin(record, Origin(Trust.WITHHELD, ""), model) if is_due else record

    sum(store.sentences.revise(model, store.sentences.records(model), withheld))
    for record in store.imports.all(model):
        if record.id == STARTER_IMPORT:
            bring_starter_up_to_date(store, model, record)
        elif not record.approved:
            _guard(store, model, record)


def _guard(store: Store, model: Model, record: Import) -> None:
    origins, sentences = Origins(model, record.id, approved=False), store.sentences.of_import(model, record)
    while some := list(islice(sentences, _SENTENCES_A_STEP)):
        due = {id: origins.assign(old, Queued(old.text)).origin for id, old in some}
        sum(store.sentences.revise(model, some, partial(_with_its_origin, due)))


def _with_its_origin(due: dict[int, Origin | None], id: int, record: Record) -> Record:
    return record if record.origin else replace(record, origin=due[id])

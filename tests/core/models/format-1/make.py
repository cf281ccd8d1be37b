"""Runs only on commit 31e9766."""

from pathlib import Path

from core.access_keys import AccessKeys
from core.starter import install_starter, starter_lines

from core.backup.saving import back_up
from core.settings import Settings
from core.store import Store
from tests.fixtures.stored import import_lines, importing

settings = Settings.from_environment()
store = Store.open(settings)
install_starter(store, starter_lines()[:5])
model = store.models.update(store.models.create("support"), blocked=("tea",), custom_words=("下文助手",))
private = ["Your parcel is at 42 Larchmere Street", "已为您修改地址为青桐路628弄5号"]
import_lines(store, model, [*private, *["zebras gallop across wide plains"] * 3, *private])
with importing(store, model, [f"Ticket {number} is closed, Thessaly" for number in range(100)]) as (_, steps):
    next(steps), next(steps)
store.sentences.teach(model, ["Ask for Quillon at desk 7", "下文助手很好用"], "owner")
store.sentences.teach(store.models.get("default"), ["well this is shit", "quokkas munch kumquats"], "visitor:ann")
store.messages.send(model, "visitor:ann", "We like Zanzibar coffee")
store.messages.hide(model, "visitor:ann", "plains")
AccessKeys(store).create(model, "invitation")
back_up(store, settings, Path("backup.xiawen"))

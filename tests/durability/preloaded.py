"""What the process that writers are forked from loads first."""

import importlib

from core.suggesting.suggest import warm_up

for module in ("tests.fixtures.writers", "web.app"):
    importlib.import_module(module)
warm_up()

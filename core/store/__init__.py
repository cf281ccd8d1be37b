"""Everything that speaks to Redis. docs/storage.md describes what is kept there."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.store.whole import Model, Store

__all__ = ["Model", "Store"]


def __getattr__(name: str) -> object:
    """Imports them on first use: the embedded server's keeper lives in this package, and must start quickly."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module("core.store.whole"), name)

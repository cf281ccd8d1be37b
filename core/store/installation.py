"""What the registry says of the data as a whole."""

import secrets
from typing import NamedTuple

from core.errors import Conflict
from core.store.database import Database
from core.store.part import StorePart

FORMAT_VERSION = 2


class Facts(NamedTuple):
    """Named as the registry's fields are. A field that is not set is empty."""

    installation: bytes  # a random id, by which a backup is known to be of this data
    started: bytes  # set once the starter text has been installed
    token: bytes
    secret: bytes
    restored: bytes  # names a backup that is in place, until the old data has been cleared away


class Installation(StorePart):
    def __init__(self, database: Database) -> None:
        """Refuses data of a newer format."""
        super().__init__(database)
        (stored,) = self._registry.get("format")
        if stored is None:
            self._registry.add("installation", secrets.token_hex(8))
            self._registry.add("format", str(FORMAT_VERSION))
        elif int(stored) > FORMAT_VERSION:
            raise Conflict(
                "This data is in format {found}, and this Xiawen reads up to {known}. Upgrade Xiawen. "
                "The data has not been touched.",
                found=int(stored),
                known=FORMAT_VERSION,
            )

    def needs_upgrade(self) -> bool:
        stored, unfinished = self._registry.get("format", "upgrading")
        return int(stored) < FORMAT_VERSION or bool(unfinished)

    def begin_upgrade(self) -> None:
        """The format changes first, so that an older Xiawen refuses data that is half upgraded."""
        self._registry.set("upgrading", "1")
        self._registry.set("format", str(FORMAT_VERSION))

    def finish_upgrade(self) -> None:
        self._registry.remove("upgrading")

    def facts(self) -> Facts:
        return Facts(*(value or b"" for value in self._registry.get(*Facts._fields)))

    def mark_started(self) -> None:
        self._registry.set("started", "1")

    def finish_restore(self) -> None:
        self._registry.remove("restored")

    def remember_address(self, url: str) -> None:
        """Notes where the server listens, for the sign-in links of other processes."""
        self._registry.set("address", url)

    def address(self) -> str:
        return (self._registry.get("address")[0] or b"").decode()

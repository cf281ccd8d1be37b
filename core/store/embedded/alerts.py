"""What the owner must be told about the embedded server's files. Any process can read it from the folder."""

from core.errors import XiawenError
from core.settings import Settings
from core.store.embedded.folder import Folder
from core.store.embedded.log import add_to_log, read_log

FILE_SHRANK = "The append-only file is shorter than it was."
_TORN_WRITE_DROPPED = "loaded anyway because aof-load-truncated is enabled"  # The server's own words.
_LOSS_ACCEPTED = "The owner has accepted the data as it stands."


class Alert(XiawenError):
    """It is shown, and never raised: the server goes on working."""


def standing_alerts(settings: Settings) -> list[Alert]:
    if settings.redis_url:
        return []
    folder, alerts = Folder.within(settings.data_dir), []
    if _was_cut_short(folder):
        alerts.append(
            Alert(
                "A data file in {folder} was cut short, so the latest writes may be lost. If it is a copy, copy it "
                "again or restore a backup. To accept the data as it stands, run xiawen check --repair.",
                folder=folder.path,
            )
        )
    if folder.purge_failed.exists():
        alerts.append(
            Alert(
                "Deleted text is still in the files in {folder}, because they could not be rewritten. Free enough "
                "space there for a second copy, and Xiawen will try again. Its server.log has the cause.",
                folder=folder.path,
            )
        )
    return alerts


def accept_lost_writes(settings: Settings) -> None:
    if not settings.redis_url and _was_cut_short(folder := Folder.within(settings.data_dir)):
        add_to_log(folder, _LOSS_ACCEPTED)


def _was_cut_short(folder: Folder) -> bool:
    news = read_log(folder).rpartition(_LOSS_ACCEPTED)[2]
    return FILE_SHRANK in news or _TORN_WRITE_DROPPED in news

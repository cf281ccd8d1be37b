"""Tells the owner, on standard error, what is amiss with the embedded server's files."""

import time
from collections.abc import Collection

import click

from core.settings import Settings
from core.store.embedded.alerts import standing_alerts

_WATCH_SECONDS = 2.0


def tell_alerts(settings: Settings, told: Collection[str] = ()) -> list[str]:
    """Returns all that stand."""
    alerts = list(map(str, standing_alerts(settings)))
    for alert in alerts:
        if alert not in told:
            click.echo(f"Warning: {alert}", err=True)
    return alerts


def watch_alerts(settings: Settings) -> None:
    """Tells each new one as it arises, for ever. Opening the store has told those that stand now."""
    told = list(map(str, standing_alerts(settings)))
    while True:
        time.sleep(_WATCH_SECONDS)
        told = tell_alerts(settings, told)

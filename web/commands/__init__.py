"""The `xiawen` command. Each module here is a subcommand of its own name, and is imported only when it is run."""

import importlib
import io
import pkgutil
import sys
from typing import TYPE_CHECKING, Any

import click

from core.errors import XiawenError

if TYPE_CHECKING:
    from core.store import Store


def open_store() -> "Store":
    """The store that the environment names."""
    from core.settings import Settings
    from core.store import Store
    from web.commands._alerts import tell_alerts

    settings = Settings.from_environment()
    store = Store.open(settings)
    tell_alerts(settings)
    return store


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        command.name = cmd_name
        return command

    def main(self, *args: Any, **options: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")
        return super().main(*args, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()  # Here click quietens a closed pipe; at exit it could not.
        except XiawenError as error:
            raise click.ClickException(str(error)) from None
        except Exception as error:
            # Importing redis takes longer than a command that needs none.
            from core.store.failures import REDIS_ERRORS, in_words

            if isinstance(error, REDIS_ERRORS):
                raise click.ClickException(str(in_words(error))) from None
            raise
        return result


@click.group("xiawen", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="xiawen")
def main() -> None:
    """Chat autocomplete for Chinese and English."""

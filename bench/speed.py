"""Measures Xiawen as its users meet it: over HTTP and from the command line, with default settings."""

import subprocess
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from msgspec import json

from bench.crowd import type_together
from bench.paint import time_painting
from bench.scratch import read_lines
from bench.server import TOKEN, XIAWEN, Times, Visitor, api_call, environment, page_call, serving, timed_command
from core.settings import Settings
from core.store import Store
from core.suggesting.evaluation import Keystrokes
from core.text.turns import Line

_MODEL = "bench"
_CROWD_SECONDS = 20
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("corpus", type=_FILE)
@click.option("--test", type=_FILE, help="The lines to type.  [default: the last 500 of CORPUS, held back]")
@click.option("--lines", type=int, help="Teach only this many lines.")
@click.option("--typists", type=int, multiple=True, help="Also try this many typists at once, during an import.")
@click.option("--paint", is_flag=True, help="Also time key press to paint in Chromium.")
@click.option("--approved", is_flag=True, help="Teach it unguarded.")
def main(
    corpus: Path, test: Path | None, lines: int | None, typists: tuple[int, ...], paint: bool, approved: bool
) -> None:
    """Teach CORPUS to a scratch server, type into it, and print times, memory and keys saved.

    A .jsonl file is read as conversations, in which "agent" is me.
    """
    text, is_conversations = read_lines(corpus), corpus.suffix == ".jsonl"
    if is_conversations and (not test or lines):
        raise click.UsageError("Conversations are taught whole: give --test, and leave out --lines.")
    taught, typed = (text, read_lines(test)) if test else (text[:-500], text[-500:])
    plain = [line.text for line in typed]
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder, file = Path(name, "data"), Path(name, "corpus.txt")
        file.write_text("\n".join(line.text for line in taught[:lines]), "utf-8")
        _start(folder, "first start")
        time.sleep(3)  # the embedded server stops
        _start(folder, "restart")
        store = Store.open(Settings(data_dir=folder))
        with closing(store.client), serving(folder) as url:
            _learn(
                store, folder, *([corpus, "--me", "agent"] if is_conversations else [file]), *["--approved"] * approved
            )
            _type(url, typed)
            if paint:
                click.echo(f"key press to paint: {time_painting(url, _MODEL, plain)}")
            for count in typists:
                _crowd(url, folder, file, plain, count)


def _start(folder: Path, label: str) -> None:
    started = time.perf_counter()
    with serving(folder) as url:
        Visitor(url).post(api_call("default", "suggest", "谢谢"))
        click.echo(f"{label} to first suggestion: {time.perf_counter() - started:.2f} s")


def _learn(store: Store, folder: Path, *how: str | Path) -> None:
    before = store.client.info("memory")["used_memory"]
    store.client.config_resetstat()
    seconds = timed_command(folder, "learn", *how, "--model", _MODEL)
    call_ms = store.client.info("commandstats")["cmdstat_evalsha"]["usec_per_call"] / 1000
    model = store.models.update(store.models.get(_MODEL), public=True)
    tokens = store.counts.totals(model).tokens
    click.echo(f"learning: {tokens:,} tokens in {seconds:.1f} s, {call_ms:.1f} ms a Redis call")
    time.sleep(2)  # Redis finishes moving its tables
    click.echo(f"memory: {(store.client.info('memory')['used_memory'] - before) / tokens:.0f} bytes a token")


def _type(url: str, lines: list[Line]) -> None:
    """As the owner, since no visitor may send so fast."""
    typist, keys, api, first, page = Visitor(url), Keystrokes(), Times(), Times(), Times()
    owner = {"Authorization": f"Bearer {TOKEN}"}

    def offers(line: Line, text: str) -> list[str]:
        context = [{"from": "me" if turn.mine else "them", "text": turn.text} for turn in line.before]
        call = api_call(_MODEL, "suggest", text, context=context, conversation=line.conversation)
        found = json.decode(typist.post(call, api, **owner))["suggestions"]
        if not text:
            first.append(api[-1])
        if not line.conversation:
            typist.post(page_call(_MODEL, "suggestions", text), page, **owner)
        return [text.removesuffix(each["replaces"]) + each["text"] for each in found]

    for line in lines:
        keys.type(line.text, partial(offers, line))
        typist.post(api_call(_MODEL, "messages", line.text, conversation=line.conversation), None, **owner)
    click.echo(f"keys saved: {keys.saved:.1%}\nJSON suggest: {api}")
    click.echo(f"htmx fragment: {page}" if page else f"the first after a new turn: {first}")


def _crowd(url: str, folder: Path, file: Path, lines: list[str], typists: int) -> None:
    command = [XIAWEN, "learn", str(file), "--model", _MODEL, "--force"]
    with subprocess.Popen(command, env=environment(folder), stdout=subprocess.DEVNULL) as importer:
        time.sleep(2)  # it checks the file first
        times, statuses = type_together(url, _MODEL, lines, typists, _CROWD_SECONDS)
        beside = "during an import" if importer.poll() is None else "with an import that ended early"
        importer.kill()
    errors = sum(count for status, count in statuses.items() if status >= 400)
    click.echo(f"{typists} typists {beside}: {times}, {errors} errors in {len(times):,} requests")


if __name__ == "__main__":
    main()

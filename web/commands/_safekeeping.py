"""What backup, restore and check share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from core.backup.archive import Contents
from web.commands._shared import counted


@contextmanager
def sentence_bar(label: str, total: int) -> Iterator[Callable[[int], object]]:
    """A bar on a terminal. Call what it gives with the number of sentences done."""
    from tqdm import tqdm

    with tqdm(
        desc=label, total=total, unit=" sentences", unit_scale=True, leave=False, disable=not sys.stderr.isatty()
    ) as bar:
        yield lambda done: bar.update(done - bar.n)


def described(contents: Contents) -> str:
    models, sentences = counted(contents.models, "model"), counted(contents.sentences, "sentence")
    return f"{models}, {sentences} and {counted(contents.messages, 'message')}"

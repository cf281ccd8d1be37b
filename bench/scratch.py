"""A store of its own, and models in it, for a tool to work on."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from core.reading import Options, Source, survey
from core.settings import Settings
from core.store import Model, Store
from core.store.sentences import make_record


@contextmanager
def scratch_store() -> Iterator[Store]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        store = Store.open(Settings(data_dir=Path(folder)))
        with closing(store.client):
            yield store


def taught(store: Store, lines: Sequence[str]) -> Model:
    model = store.models.create(secrets.token_hex(4))
    list(store.sentences.append(model, (make_record(model, line) for line in lines)))
    return model


def read_lines(path: Path) -> list[str]:
    lines: list[str] = []
    survey(Source(path.name, path), Options(), lines.extend)
    return lines

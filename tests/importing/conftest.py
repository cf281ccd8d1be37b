from contextlib import contextmanager

import pytest

from core.importing import jobs
from core.importing.batch import checked
from core.importing.planning import plan
from core.reading import Options, Source


@pytest.fixture
def model(any_store):
    return any_store.models.create("replies")


@pytest.fixture
def importing(any_store, model, tmp_path):
    """Checks and plans files of these lines, and gives the plan and its steps, which have not begun."""

    @contextmanager
    def begin(*files, **options):
        sources = [Source(f"{number}.txt", tmp_path / f"{number}.txt") for number in range(len(files))]
        for source, lines in zip(sources, files, strict=True):
            source.content.write_text("\n".join(lines), "utf-8")
        with checked((source, Options()) for source in sources) as batch:
            planned = plan(any_store, model, batch.parts, **options)
            yield planned, jobs.teach(any_store, any_store.models.get(model.name), batch, planned)

    return begin


@pytest.fixture
def learn(importing):
    def run(*files, steps=None, **options):
        """With `steps`, it stops after that many."""
        with importing(*files, **options) as (planned, progress):
            for number, _ in enumerate(progress):
                if number == steps:
                    progress.close()
        return planned

    return run


@pytest.fixture
def texts(any_store, model):
    return lambda: [sentence.text for sentence in any_store.sentences.scan(model)]

import pytest

from core.suggesting.prediction import Query
from core.suggesting.suggest import suggest


class Typist:
    def __init__(self, store, lines):
        self.store = store
        self.model = store.models.create(f"model{len(store.models.all())}")
        self.ids = store.sentences.teach(self.model, lines, "owner")

    def suggestions(self, text, person=None, limit=5):
        return suggest(self.store, self.model, Query(text, person), limit)

    def offers(self, text, person=None):
        """The whole text as it would stand after taking each suggestion."""
        return [text.removesuffix(each.replaces) + each.text for each in self.suggestions(text, person)]

    def send(self, person, text):
        return self.store.messages.send(self.model, person, text)


@pytest.fixture
def taught(store):
    return lambda *lines: Typist(store, list(lines))


@pytest.fixture
def taught_anywhere(any_store):
    return lambda *lines: Typist(any_store, list(lines))

"""The owner's tools: finding and removing sentences, blocking words, and keeping words whole."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

import msgspec

from core.errors import Invalid, NotFound, TooLarge
from core.models.rebuilding import mark_for_rebuild, rebuild
from core.store import Model, Store
from core.store.jobs import Progress
from core.store.sentences import Sentence
from core.text.folding import fold, narrow
from core.text.secrets import LONGEST_WORD
from core.text.tokens import visible

# A model's record is read with every request, so its lists stay short.
MAX_WORDS = 500
PAGE_SIZE = 20
_IDS_A_READ = 256
_IDS_A_STEP = 8192
_SEPARATORS = re.compile(r"[,，、;；\t\r\n]")

WordList = Literal["blocked", "custom_words"]


class Found(NamedTuple):
    sentences: list[Sentence]
    before: int | None  # where the next step starts; None at the end


def search(store: Store, model: Model, query: str, before: int | None = None, limit: int = PAGE_SIZE) -> Found:
    """One step, newest first. It reads a bounded number of sentences, so it may find none and still have more."""
    wanted = _comparable(query)
    newest = store.sentences.last_id(model)
    top = newest if before is None else max(min(before - 1, newest), 0)
    bottom = max(top - _IDS_A_STEP, 0)
    found: list[Sentence] = []
    for last in range(top, bottom, -_IDS_A_READ):
        for id, record in reversed(list(store.sentences.records(model, max(last - _IDS_A_READ, bottom) + 1, last))):
            if wanted in _comparable(record.text):
                if len(found) == limit:
                    return Found(found, id + 1)
                found.append(Sentence(str(id), record.text, record.author, record.import_id))
    return Found(found, bottom + 1 if bottom else None)


def forget_copies(store: Store, model: Model, id: int) -> Iterator[int]:
    """Forgets a sentence and all others of exactly its text, whoever taught them. Yields how many at each step."""
    chosen = dict(store.sentences.records(model, id, id)).get(id)
    if chosen is None:
        raise NotFound("There is no such sentence. It may have been removed already.")
    copies = [(number, record) for number, record in store.sentences.records(model) if record.text == chosen.text]
    for import_id in {record.import_id for _, record in copies if record.import_id}:
        store.imports.scrub(model, import_id, chosen.text)
    yield from store.sentences.remove(model, copies)


def parse_words(texts: Iterable[str]) -> list[str]:
    """Commas and line ends part words."""
    words = [word for text in texts for piece in _SEPARATORS.split(text) if (word := visible(piece).strip())]
    if not words:
        raise Invalid("No word was given. Type one, or several with commas between them.")
    for word in words:
        if len(word) > LONGEST_WORD:
            raise TooLarge(
                "A word has at most {limit} characters. Shorten “{word}…”.", limit=LONGEST_WORD, word=word[:20]
            )
        if len(word.split()) > 1:
            raise Invalid("“{word}” has a space in it. Give single words, with commas between them.", word=word)
    return words


def edit_words(
    store: Store, model: Model, which: WordList, add: Iterable[str] = (), remove: Iterable[str] = ()
) -> Model:
    return store.models.change(model, lambda latest: _edited(latest, which, list(add), list(remove)))


def change_custom_words(store: Store, model: Model, add: list[str], remove: list[str]) -> Iterator[Progress]:
    _edited(model, "custom_words", add, remove)  # A refusal must come before the mark.
    mark_for_rebuild(store, model)
    yield from rebuild(store, edit_words(store, model, "custom_words", add, remove), from_start=True)


def _edited(model: Model, which: WordList, add: list[str], remove: list[str]) -> Model:
    words = {fold(word): word for word in (*getattr(model, which), *add)}
    for word in remove:
        if words.pop(fold(word), None) is None:
            raise NotFound("“{word}” is not in the list. It may have been removed already.", word=word)
    if len(words) > MAX_WORDS:
        raise TooLarge("A list holds at most {limit} words. Remove some first.", limit=MAX_WORDS)
    return msgspec.structs.replace(model, **{which: tuple(words.values())})


def _comparable(text: str) -> str:
    return " ".join(narrow(text).replace("’", "'").casefold().split())

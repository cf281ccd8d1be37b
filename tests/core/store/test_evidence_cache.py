import random

from core.store import Store
from core.suggesting.prediction import Query
from core.suggesting.suggest import suggest

WORDS = ["see", "you", "Sam", "soon", "喜欢", "吃", ",", *(f"s{a}{b}" for a in "abcdefg" for b in "klmnop")]


def test_a_worker_that_keeps_counts_answers_as_a_new_one_does(real_store):
    chance = random.Random(3)

    def line():
        return " ".join(chance.choices(WORDS, [30] * 7 + [1] * 42, k=chance.randint(2, 7)))

    def new_worker():
        return Store(real_store.client, real_store.keyspace.prefix)

    model = real_store.models.create("shared")
    ids = real_store.sentences.teach(model, [line() for _ in range(1000)], "owner")
    texts = ["", "s", "sa", "see you ", "see you s", "oh see you sam ", "see zzz ", "喜欢吃", "喜欢"]
    for change in range(6):
        for text in texts * 2:
            assert suggest(real_store, model, Query(text, "ann")) == suggest(new_worker(), model, Query(text, "ann"))
        if change % 2:
            new_worker().sentences.forget(model, ids.pop())
        else:
            new_worker().sentences.teach(model, ["see you SAM soon 喜欢吃"] * 300, "owner")

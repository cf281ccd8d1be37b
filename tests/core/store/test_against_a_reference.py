"""Random work on a store, beside a list of sentences that is counted afresh by other means."""

import random
from collections import Counter, defaultdict
from itertools import pairwise

import pytest

from core.importing import jobs
from core.models.conversations import teach_conversations
from core.ranking.guard import Provenance
from core.store.counts import Totals
from core.store.records import Trust
from core.text.tokens import tokenise
from core.text.turns import Turn
from tests.fixtures.stored import derived, faults, importing, random_line, taught_afresh, texts

AUTHORS = ("ann", "bob", "cy")


class Trial:
    def __init__(self, store, model, seed):
        self.store, self.model, self.chance = store, model, random.Random(seed)
        self.sentences = {}  # id: (text, its author or import)
        self.last_id = 0
        self.conversations = []
        self.imports = {}  # id: the lines that it has yet to teach

    def lines(self, most):
        return [random_line(self.chance) for _ in range(self.chance.randint(1, most))]

    def note(self, lines, source):
        ids = range(self.last_id + 1, self.last_id + 1 + len(lines))
        self.sentences |= {str(id): (line, source) for id, line in zip(ids, lines, strict=True)}
        self.last_id += len(lines)
        return list(map(str, ids))

    def drop(self, source):
        self.sentences = {id: each for id, each in self.sentences.items() if each[1] != source}

    def teach(self):
        lines, author, once = self.lines(8), self.chance.choice(AUTHORS), str(self.chance.random())
        ids = self.note(lines, author)
        for _ in range(self.chance.randint(1, 2)):
            assert self.store.sentences.teach(self.model, lines, author, once, visitor=author) == ids

    def forget(self):
        for id in self.chance.sample(list(self.sentences), min(3, len(self.sentences))):
            self.store.sentences.forget(self.model, id)
            del self.sentences[id]

    def forget_person(self):
        author = self.chance.choice(AUTHORS)
        self.store.forget_person(author)
        self.drop(author)

    def begin_import(self):
        lines, before = self.lines(180), self.store.counts.totals(self.model).sentences
        with importing(self.store, self.model, lines) as (id, steps):
            for _ in range(self.chance.randint(1, 4)):
                next(steps, None)
        done = self.store.counts.totals(self.model).sentences - before
        self.note(lines[:done], id)
        self.imports[id] = lines[done:]

    def resume_import(self):
        if unfinished := [id for id, rest in self.imports.items() if rest]:
            id = self.chance.choice(unfinished)
            list(jobs.resume(self.store, self.model, id))
            self.note(self.imports[id], id)
            self.imports[id] = []

    def converse(self):
        mine = self.lines(6)
        turns = [turn for line in mine for turn in (Turn(False, random_line(self.chance)), Turn(True, line))]
        (id,) = teach_conversations(self.store, self.model, [turns], approved=self.chance.random() < 0.3)
        self.note(mine, id)
        self.conversations.append(id)

    def forget_conversation(self):
        if standing := [id for id in self.conversations if any(by == id for _, by in self.sentences.values())]:
            self.store.sentences.forget_conversation(self.model, id := self.chance.choice(standing))
            self.drop(id)

    def undo_import(self):
        if self.imports:
            id = self.chance.choice(list(self.imports))
            list(jobs.undo(self.store, self.model, id))
            del self.imports[id]
            self.drop(id)

    def compare(self):
        store, model = self.store, self.model.unguarded()
        assert [(each.id, each.text) for each in store.sentences.scan(model)] == [
            (id, text) for id, (text, _) in self.sentences.items()
        ]
        lines = [[token.key for token in tokenise(text)] for text, _ in self.sentences.values()]
        words = Counter((key,) for keys in lines for key in keys if key)
        pairs = Counter(pair for keys in lines for pair in pairwise(keys) if all(pair))
        assert store.counts.totals(model) == Totals(len(lines), words.total(), len(words), len(pairs))
        grams = words + pairs
        assert store.counts.occurrences(model, list(grams)) == list(grams.values())
        triples = Counter(run for keys in lines for run in zip(keys, keys[1:], keys[2:], strict=False) if all(run))
        common = dict(triples.most_common(20))
        assert store.counts.occurrences(model, list(common)) == list(common.values())
        after_like = sorted((count for (first, _), count in pairs.items() if first == "like"), reverse=True)
        assert [count for _, count in store.counts.followers(model, "like").words] == after_like
        voices = defaultdict(set)
        for _, record in store.sentences.records(model):
            for key in record.cut.keys if record.origin and record.origin.trust is Trust.GUARDED else ():
                voices[key].add(record.origin.voice)
        told = store.client.hgetall(store.keyspace.model(model.id).provenance)
        stored = {
            word.decode(): Provenance(0, *map(int, numbers.split())).conversations for word, numbers in told.items()
        }
        assert +Counter(stored) == {word: len(them) for word, them in voices.items() if word}
        for author in AUTHORS:
            assert store.sentences.count_by(model, author) == sum(by == author for _, by in self.sentences.values())


@pytest.mark.parametrize(
    ("kind", "seed", "steps"), [("store", 0, 15), *(("real_store", seed, 40) for seed in range(1, 6))]
)
def test_any_sequence_of_teaching_forgetting_and_importing_gives_the_references_counts(request, kind, seed, steps):
    store = request.getfixturevalue(kind)
    trial = Trial(store, store.models.create("m"), seed)
    actions = [
        trial.teach,
        trial.forget,
        trial.forget_person,
        trial.begin_import,
        trial.resume_import,
        trial.undo_import,
        trial.converse,
        trial.forget_conversation,
    ]
    for action in trial.chance.choices(actions, weights=[5, 4, 1, 2, 2, 2, 4, 2], k=steps):
        action()
        trial.compare()
    counts, plain = derived(store, trial.model), taught_afresh(store, texts(store, trial.model))
    raw = ("words", "alphabet", "ends", "next:", "rank:", "initial:", "form:")  # which no origin may change
    assert {name: counts[name] for name in counts if name.startswith(raw)} == {
        name: plain[name] for name in plain if name.startswith(raw)
    }
    assert not faults(store, trial.model)

import pytest

from core.errors import NotFound
from core.models.starter import TEXTBOOK
from core.suggesting.evaluation import Keystrokes, evaluate
from core.suggesting.explain import explain
from core.suggesting.language_model import generate, perplexity, token_predictions, token_probability
from core.suggesting.prediction import Query, predict
from core.text.tail import read_tail
from core.text.turns import Line


@pytest.mark.parametrize("text", ["", "我喜欢吃", "他不喜", "never seen ", "the c"])
def test_the_mixture_sums_to_one(taught, text):
    typist = taught(*TEXTBOOK, "the cat", "the cow", "the cat")
    mixture = predict(typist.store, typist.model, Query(text), read_tail(text)).mixture
    assert sum(mixture.probabilities().values()) + mixture.unseen == pytest.approx(1)
    assert min(mixture.probabilities().values()) > 0


def test_the_reasons_add_up_to_the_probability_shown(taught):
    typist = taught(*TEXTBOOK)
    typist.send("ann", "我喜欢吃苹果")
    shown = typist.suggestions("我喜欢吃", "ann")[0]
    why = explain(typist.store, typist.model, Query("我喜欢吃", "ann"), shown.text, shown.replaces)
    ((second, chance),) = why.steps
    assert (why.first, second) == ("苹", "果")
    assert sum(part.probability for part in why.contributions) * chance == pytest.approx(shown.probability)
    # After 吃 come 苹果 twice in six, and the sender's one message has it too.
    seen = {(part.kind, part.context, part.count, part.total) for part in why.contributions}
    assert {("context", "吃", 2, 6), ("own", "吃", 1, 1)} <= seen


def test_what_is_not_offered_has_no_reasons(taught):
    typist = taught(*TEXTBOOK)
    with pytest.raises(NotFound):
        explain(typist.store, typist.model, Query("我喜欢吃"), "榴莲", "")


def test_perplexity_is_the_inverse_geometric_mean():
    assert perplexity([1 / 2, 1 / 8]) == pytest.approx(4)


def test_a_taught_line_surprises_less_than_its_words_shuffled(taught):
    typist = taught(*TEXTBOOK)

    def surprise(line):
        return perplexity(
            [token_probability(each) for _, each in token_predictions(typist.store, typist.model, Query(line))]
        )

    assert surprise("她喜欢吃葡萄") < 3 < surprise("葡萄吃她喜欢") < surprise("unheard gibberishx") < float("inf")


def test_sampling_follows_the_seed_and_the_taught_text(taught):
    typist = taught(*TEXTBOOK)
    lines = [generate(typist.store, typist.model, seed) for seed in [*range(10), 0]]
    assert lines[0] == lines[-1]
    assert len(set(lines)) > 2
    assert set("".join(lines)) <= set("".join(TEXTBOOK))


def test_the_typist_pays_by_the_rules():
    keys = Keystrokes()
    # One key takes "see you", and its space is free. "so" is half a word, so all four letters of "soon" are typed.
    keys.type("See you soon", lambda typed: ["see", "see you", "See you so"])
    assert (keys.needed, keys.pressed) == (12, 5)
    keys.type("你好", lambda typed: ["你好"] if typed else [])
    assert (keys.needed, keys.pressed) == (12 + 6, 5 + 3 + 1)


def test_evaluation_learns_from_earlier_lines_and_stores_nothing(taught):
    typist = taught(*TEXTBOOK)
    before = typist.store.client.dbsize()
    lines = [Line("quokkas munch kumquats")] * 4
    personal, plain = (evaluate(typist.store, typist.model, lines, personal) for personal in (True, False))
    assert personal.keys.saved > plain.keys.saved + 0.3
    assert personal.accuracy(3) >= personal.accuracy(1) > plain.accuracy(1)
    assert personal.perplexity < plain.perplexity
    assert typist.store.client.dbsize() == before

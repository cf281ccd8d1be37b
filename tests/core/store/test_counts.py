import pytest

from core.models.starter import TEXTBOOK
from core.store.counts import Followers, Totals
from core.suggesting.prediction import Query
from core.suggesting.suggest import suggest


def test_the_textbook_has_its_known_counts(any_store, model):
    any_store.sentences.teach(model, TEXTBOOK, "owner")
    counts = any_store.counts
    assert counts.followers(model, "吃") == Followers(6, 4, [("苹果", 2), ("香蕉", 2), ("草莓", 1), ("葡萄", 1)])
    assert counts.followers(model, "喜欢") == Followers(6, 1, [("吃", 6)])
    assert counts.followers(model, "苹果") == Followers(0, 0, [])
    assert {each.text for each in suggest(any_store, model, Query("我喜欢吃"))[:2]} == {"苹果", "香蕉"}


def test_three_spaced_sentences_give_their_six_pairs(any_store, model):
    any_store.sentences.teach(model, ["我 爱 吃 苹果", "我 爱 吃 香蕉", "我 喜欢 吃 苹果"], "owner")
    assert sorted(any_store.counts.top_pairs(model, 10)) == sorted(
        [("我", "爱", 2), ("我", "喜欢", 1), ("爱", "吃", 2), ("喜欢", "吃", 1), ("吃", "苹果", 2), ("吃", "香蕉", 1)]
    )
    assert any_store.counts.totals(model) == Totals(sentences=3, tokens=12, words=6, pairs=6)


def test_no_pair_crosses_a_secret(any_store, model):
    any_store.sentences.teach(model, ["call 13812345678 today"], "owner")
    assert any_store.counts.totals(model) == Totals(sentences=1, tokens=2, words=2, pairs=0)


def test_words_come_back_in_their_usual_spelling(any_store, model):
    any_store.sentences.teach(model, ["my iPhone", "My iPhone", "my IPHONE"], "owner")
    assert any_store.counts.followers(model, "MY").words == [("iPhone", 3)]


def made_up_words(count):
    return ["w" + "".join(chr(97 + int(digit)) for digit in f"{number:04}") for number in range(count)]


@pytest.mark.parametrize("count", [10, 100])
def test_followers_are_paged_in_one_order(any_store, model, count):
    words = made_up_words(count)
    any_store.sentences.teach(model, [f"see {word}" for word in [*words, words[-1]]], "owner")
    pages = [any_store.counts.followers(model, "see", offset, 7).words for offset in range(0, count + 7, 7)]
    assert [each for page in pages for each in page] == [(words[-1], 2), *((word, 1) for word in words[:-1])]


@pytest.mark.parametrize("typed", ["see ", "see w", "we see ", ""])
def test_a_suggestion_reads_no_more_of_a_word_with_ten_times_the_followers(real_store, typed):
    def cost(followers):
        model = real_store.models.create(f"m{followers}")
        for start in range(0, followers, 400):
            real_store.sentences.teach(model, [f"we see {w}" for w in made_up_words(followers)[start:][:400]], "owner")
        suggest(real_store, model, Query(typed))
        real_store.client.config_resetstat()
        assert suggest(real_store, model, Query(typed, "visitor:ann"))
        stats = real_store.client.info("stats")
        return stats["total_net_output_bytes"], stats["total_commands_processed"]

    for few, many in zip(cost(400), cost(4000), strict=True):
        assert many < 1.5 * few

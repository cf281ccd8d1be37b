import math

import pytest

from core.errors import TooLarge
from core.models.starter import TEXTBOOK
from core.study.explore import lesson
from core.study.explore.scoring import score_sentence
from core.study.explore.table import MAX_PAD_CHARS, MAX_TABLE_WORDS, model_table, scratch_table
from core.study.explore.walk import follower_tree


@pytest.fixture
def textbook(any_store):
    model = any_store.models.create("six")
    any_store.sentences.teach(model, TEXTBOOK, "owner")
    return any_store, model


def cells(table):
    return {
        (row.word, column.word): (count, row.total)
        for row in table.rows
        for column, count in zip(table.rows, row.counts, strict=True)
        if count
    }


def test_the_scratch_pad_counts_pairs_within_each_line():
    assert cells(scratch_table("我 爱 吃 苹果\n我 爱 吃 香蕉\n\n我 喜欢 吃 苹果")) == {
        ("我", "爱"): (2, 3),
        ("我", "喜欢"): (1, 3),
        ("爱", "吃"): (2, 2),
        ("喜欢", "吃"): (1, 1),
        ("吃", "苹果"): (2, 3),
        ("吃", "香蕉"): (1, 3),
    }


def test_the_scratch_pad_and_a_taught_model_have_the_same_table(textbook):
    store, model = textbook
    more = ["buy an iPhone"]
    store.sentences.teach(model, more, "owner")
    assert cells(model_table(store, model)) == cells(scratch_table("\n".join(TEXTBOOK + more)))


def test_the_scratch_pad_keeps_what_looks_secret_and_the_textbooks_symbols():
    table = scratch_table(f"<s>I like word2vec, 13800138000 {'x' * 50}</s>")
    assert [row.word for row in table.rows] == ["<s>", "I", "like", "word2vec", ",", "13800138000", "x" * 50, "</s>"]
    assert len(cells(table)) == 7


def test_a_large_scratch_table_keeps_the_frequent_words_and_their_true_totals():
    table = scratch_table("\n".join(f"see w{number}" for number in range(100)))
    assert (len(table.rows), table.left_out, table.rows[0].total) == (MAX_TABLE_WORDS, 101 - MAX_TABLE_WORDS, 100)
    with pytest.raises(TooLarge):
        scratch_table("a" * (MAX_PAD_CHARS + 1))


def test_the_tree_holds_followers_and_theirs(textbook):
    (eat,) = follower_tree(*textbook, "喜欢").branches
    assert (eat.word, eat.probability) == ("吃", 1)
    assert {twig.word: twig.probability for twig in eat.branches} == {"苹果": 2 / 6, "香蕉": 2 / 6}


def test_the_bigram_score_is_the_textbook_arithmetic(textbook):
    score = score_sentence(*textbook, "我喜欢吃苹果")
    assert [(token.times, token.total) for token in score.tokens] == [(2, 6), (2, 2), (6, 6), (2, 6)]
    assert score.bigram_perplexity == pytest.approx((1 / 3 * 1 / 3) ** (-1 / 4))


def test_an_unseen_pair_is_impossible_for_the_bigram_model_alone(textbook):
    score = score_sentence(*textbook, "我喜欢吃芒果")
    assert score.tokens[-1].bigram == 0 < score.tokens[-1].full
    assert 1 < score.full_perplexity < score.bigram_perplexity == math.inf


def test_a_secret_is_left_out_and_the_next_word_has_no_context(textbook):
    score = score_sentence(*textbook, "我 ann@example.com 吃")
    assert [(token.text, token.times, token.total) for token in score.tokens] == [("我", 2, 6), ("吃", 6, 25)]
    assert score.secrets == 1
    assert score_sentence(*textbook, "ann@example.com") is None


def test_the_lessons_guesses_are_those_that_its_words_describe():
    guesses = [lesson.guess(n) for n in (1, 2, 3)]
    assert [guess.context for guess in guesses] == [(), ("的",), ("里面", "的")]
    assert [guess.words[0][0] for guess in guesses] == ["我", "手机", "牛奶"]
    assert guesses[2].words == [("牛奶", 2), ("书", 1)]

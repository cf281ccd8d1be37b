import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.util import ngrams
from nltk.util import skipgrams as nltk_skipgrams

from core.errors import Invalid, TooLarge
from core.study.skipgrams.coverage import MAX_TEST_CHARS, MAX_TRAINING_CHARS, measure_coverage

texts = st.lists(st.lists(st.sampled_from("abcde"), max_size=12), max_size=4)


def written(lines):
    return "\n".join(map(" ".join, lines))


@given(texts, texts, st.integers(2, 5))
def test_coverage_is_what_listing_with_nltk_finds(training, test, n):
    coverage = measure_coverage(written(training), written(test), n)
    wanted = [gram for line in test for gram in ngrams(line, n)]
    assert coverage.total == len(wanted)
    for k in range(5):
        known = {gram for line in training for gram in nltk_skipgrams(line, n, k)}
        assert coverage.covered(k) == sum(gram in known for gram in wanted)


def test_each_gram_says_the_fewest_skips_that_it_needs_whatever_its_case():
    coverage = measure_coverage("i really like green tea\ni like it", "I like tea now", 2)
    assert [(gram.texts, gram.skips) for gram in coverage.grams] == [
        (["I", "like"], 0),
        (["like", "tea"], 1),
        (["tea", "now"], None),
    ]


def test_single_tokens_are_covered_or_not_whatever_k_is():
    coverage = measure_coverage("a b", "a a c", 1)
    assert (coverage.total, coverage.covered(0), coverage.covered(4)) == (3, 2, 2)


def test_one_secret_does_not_cover_another():
    assert measure_coverage("mail ann@example.com", "mail bob@example.com", 2).covered(4) == 0


@pytest.mark.parametrize(
    ("training", "test", "n", "error"),
    [(MAX_TRAINING_CHARS + 1, 1, 2, TooLarge), (1, MAX_TEST_CHARS + 1, 2, TooLarge), (1, 1, 6, Invalid)],
)
def test_input_past_a_limit_is_refused(training, test, n, error):
    with pytest.raises(error):
        measure_coverage("a" * training, "a" * test, n)

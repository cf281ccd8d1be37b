import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.util import skipgrams as nltk_skipgrams

from core.errors import Invalid, TooLarge
from core.study.skipgrams.download import MAX_CHARS, MAX_ROWS, as_csv, download_rows
from core.study.skipgrams.inspection import MAX_N, MAX_TEXT_CHARS, Inspection

SENTENCE = "Insurgents killed in ongoing fighting"


def csv_rows(*args):
    return list(csv.reader(io.StringIO(as_csv(Inspection(*args)).decode("utf-8-sig"))))


@pytest.mark.parametrize(("n", "k", "total"), [(2, 2, 9), (3, 2, 10), (3, 3, 10), (4, 3, 5), (4, 4, 5), (5, 4, 1)])
def test_the_classic_sentence_has_its_known_totals(n, k, total):
    inspection = Inspection(SENTENCE, n, k)
    assert inspection.positions.total == len(list(inspection.grams(0, 100))) == total


@given(
    st.lists(st.sampled_from(["a", "B", "苹果", "don't", "!"]), max_size=7),
    st.integers(2, 5),
    st.integers(0, 6),
    st.sampled_from([None, "<s>"]),
    st.sampled_from([None, "$"]),
)
def test_padding_agrees_with_nltk_and_tokens_stay_as_typed(words, n, k, left, right):
    padding = {"pad_left": bool(left), "pad_right": bool(right), "left_pad_symbol": left, "right_pad_symbol": right}
    expected = [list(gram) for gram in nltk_skipgrams(words, n, k, **padding)]
    assert list(Inspection(" ".join(words), n, k, left, right).grams(0, 10**6)) == expected


@pytest.mark.parametrize(
    ("text", "n", "k", "said"),
    [
        (SENTENCE, 4, 10**30, "acts as k = 1"),
        (SENTENCE, 6, 0, "needs 6 tokens, and the text has only 5"),
        (SENTENCE, 10**30, 0, "the text has only 5"),
        (SENTENCE, 1, 2, "nothing to skip"),
        (" \n", 2, 2, "no tokens"),
    ],
)
def test_a_note_says_why_the_answer_is_not_what_was_asked(text, n, k, said):
    assert said in str(Inspection(text, n, k).note())


def test_k_above_n_needs_no_note():
    assert Inspection(SENTENCE, 2, 3).note() is None


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (("a" * (MAX_TEXT_CHARS + 1), 2, 2), TooLarge),
        (("a " * 200, MAX_N + 1, 0), TooLarge),
        (("a", 10**12, 0, "<s>"), TooLarge),
        (("a", 0, 0), Invalid),
        (("a", 2, -1), Invalid),
        (("a", 2, 0, ""), Invalid),
        (("a", 2, 0, None, "a\nb"), Invalid),
    ],
)
def test_input_past_a_limit_is_refused(arguments, error):
    with pytest.raises(error):
        Inspection(*arguments)


def test_csv_has_a_byte_order_mark_and_a_column_for_each_token():
    assert as_csv(Inspection("我 爱 吃", 2, 1)).startswith(b"\xef\xbb\xbf")
    assert csv_rows("我 爱 吃", 2, 1) == [
        ["window", "indexes", "skips", "token 1", "token 2"],
        ["1", "[0, 1]", "0", "我", "爱"],
        ["1", "[0, 2]", "1", "我", "吃"],
        ["2", "[0, 1]", "0", "爱", "吃"],
    ]


def test_csv_cells_stay_text():
    assert csv_rows("007 1-2 plain", 2, 0, "=1+1")[1:] == [
        ["1", "[0, 1]", "0", "'=1+1", "'007"],
        ["2", "[0, 1]", "0", "'007", "'1-2"],
        ["3", "[0, 1]", "0", "'1-2", "plain"],
    ]


def test_a_download_stops_at_the_stated_rows_or_sooner_where_grams_are_huge():
    assert len(csv_rows("a " * 1000, 10, 50)) == 1 + MAX_ROWS
    assert download_rows(Inspection("a" * 9_998 + " b" * 500, 3, 500)) == MAX_CHARS // 10_000

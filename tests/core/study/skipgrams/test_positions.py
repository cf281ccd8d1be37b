from collections import Counter
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.util import skipgrams as nltk_skipgrams

from core.study.skipgrams.positions import Positions, skips

lengths, ns, ks = st.integers(0, 11), st.integers(2, 7), st.integers(0, 9)


def everything(positions):
    return list(positions.slice(0, positions.total))


@given(lengths, ns, ks)
def test_the_grams_their_order_and_their_total_are_nltks(length, n, k):
    expected = list(nltk_skipgrams(range(length), n, k))
    positions = Positions(length, n, k)
    assert positions.total == len(expected)
    assert list(positions.slice(0, len(expected) + 5)) == expected
    assert [positions.at(rank) for rank in range(positions.total)] == expected


@given(lengths, ns, ks, st.integers(0, 60), st.integers(0, 20))
def test_a_page_is_a_slice_of_the_whole(length, n, k, offset, limit):
    positions = Positions(length, n, k)
    assert list(positions.slice(offset, limit)) == everything(positions)[offset : offset + limit]


@given(lengths, st.integers(1, 7), ks)
def test_each_window_holds_the_grams_of_its_head(length, n, k):
    positions = Positions(length, n, k)
    grams = everything(positions)
    assert positions.windows == len({gram[0] for gram in grams})
    for head in range(positions.windows):
        own = [grams[rank] for rank in positions.ranks(head)]
        assert own == [gram for gram in grams if gram[0] == head]
        assert {position for gram in own for position in gram} == set(positions.window(head))


@given(lengths, st.integers(1, 7), ks)
def test_totals_by_skips_agree_with_a_listing(length, n, k):
    positions = Positions(length, n, k)
    listed = Counter(map(skips, everything(positions)))
    assert [positions.total_up_to(s) - positions.total_up_to(s - 1) for s in range(k + 1)] == [
        listed[s] for s in range(k + 1)
    ]


def test_grams_of_one_are_the_tokens_whatever_k_is():
    assert everything(Positions(3, 1, 5)) == [(0,), (1,), (2,)]


def test_any_of_trillions_of_grams_is_reached_without_listing():
    positions = Positions(1000, 10, 50)
    assert positions.total == sum((991 - s) * comb(8 + s, s) for s in range(51)) == 11_887_125_012_906
    assert positions.at(positions.total - 1) == tuple(range(990, 1000))
    assert list(positions.slice(comb(59, 9) - 1, 2)) == [(0, *range(51, 60)), tuple(range(1, 11))]


@given(st.integers(0, comb(1000, 100) - 2))
def test_a_deep_gram_is_followed_by_the_gram_of_the_next_rank(rank):
    positions = Positions(1000, 100, 10**9)
    first, second = positions.slice(rank, 2)
    assert first < second == positions.at(rank + 1)


@pytest.mark.parametrize("rank", [-1, 9])
def test_a_rank_outside_the_total_is_an_error(rank):
    with pytest.raises(IndexError):
        Positions(5, 2, 2).at(rank)

import pytest

from core.ranking.details import details_of
from core.text.cut import cut_line


@pytest.mark.parametrize(
    ("line", "details"),
    [
        ("Thanks Marguerite Okonjo, it ends in 4417.", ["marguerite", "okonjo", "4417"]),
        ("John, we won't charge mary's card", ["john", "mary's"]),
        ("Ask Bill about the bill", ["bill", "bill"]),
        ("the zorblax is at flat 5B", ["zorblax", "5b"]),
        ("I'll double-check your favorite on Monday, OK?", []),
        ("PLEASE DO NOT REPLY TO THIS", []),
        ("寄到青桐路628弄5号，收件人郦晓芳", ["青桐", "628", "5", "郦晓芳"]),
        ("王先生您好，请联系张伟或李娜", ["王先生", "张伟", "李娜"]),
        ("請聯繫張偉", ["張偉"]),
        ("谢谢，我明白了，我先看看东西", []),
    ],
)
def test_details(line, details):
    cut = cut_line(line)
    assert [cut.keys[place] for place in details_of(cut)] == details


def test_a_word_that_the_owner_lists_is_no_detail():
    assert details_of(cut_line("Try Zorblax today", ("Zorblax",)), ("Zorblax",)) == ()

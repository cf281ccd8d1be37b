import pytest

from core.models.starter import TEXTBOOK
from core.ranking.typos import slip_chance


@pytest.mark.parametrize("letters", ["pg", "pingg", "pingguo", "ping'guo", "p"])
def test_pinyin_after_chinese_offers_the_word_in_its_place(taught_anywhere, letters):
    first = taught_anywhere(*TEXTBOOK).suggestions(f"我喜欢吃{letters}")[0]
    assert (first.text, first.replaces) == ("苹果", letters)


def test_pinyin_is_ranked_by_context(taught):
    typist = taught("我喜欢吃苹果", "我们需要评估")
    assert typist.offers("我喜欢吃pg")[0] == "我喜欢吃苹果"
    assert typist.offers("我们需要pg")[0] == "我们需要评估"


def test_pinyin_is_read_by_the_word(taught):
    typist = taught()
    assert typist.offers("我去yinhang")[0] == "我去银行"
    assert "我去银行" not in typist.offers("我去yinxing")


@pytest.mark.parametrize(
    ("typed", "offer"), [("nihao", "你好"), ("woxihuan", "我喜欢"), ("好的，xiexie", "好的，谢谢")]
)
def test_pinyin_works_at_the_start_of_a_line_or_a_clause(taught, typed, offer):
    assert taught(*TEXTBOOK).offers(typed)[0] == offer


def test_pinyin_finds_ones_own_words(taught):
    typist = taught()
    typist.send("ann", "我在等欧阳澈")
    assert "我在等欧阳" in typist.offers("我在等ouy", "ann")


def test_english_does_not_suffer_for_pinyin(taught):
    typist = taught(*TEXTBOOK, "would you wait", "我用Python写代码")
    assert all(offer.isascii() for offer in typist.offers("wo")[:4])
    for typed in "w", "Wo", "so wo":
        assert all(offer.isascii() for offer in typist.offers(typed))
    assert typist.offers("我用py")[0].startswith("我用Python")


@pytest.mark.parametrize(
    ("typed", "offer"),
    [
        ("what is teh", "what is the"),
        ("see you tomorow", "see you tomorrow"),
        ("Thankks", "Thanks"),
        ("my adress", "my address"),
        ("it is beautifyl", "it is beautiful"),
        ("a ueb", "a web"),
    ],
)
def test_a_word_within_one_slip_is_offered(taught, typed, offer):
    assert offer in taught().offers(typed)


@pytest.mark.parametrize("slip", ["zorbtl", "zrobl", "zorl", "zorbbl", "ozrbl", "xorbl"])
def test_a_taught_word_is_found_through_a_slip(taught_anywhere, slip):
    assert "buy Zorblat" in taught_anywhere("buy Zorblat now").offers(f"buy {slip}")


def test_a_prefix_with_many_words_is_taken_as_meant(taught):
    assert all(offer.startswith("for") for offer in taught("from here").offers("for"))


def test_two_slips_are_too_many():
    assert slip_chance("tomorow", "tomorrow") > slip_chance("tomoro", "tomorrow") > 0
    assert slip_chance("tmoorow", "tomorrow") == 0

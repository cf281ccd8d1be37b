import json
from itertools import product
from pathlib import Path
from string import ascii_lowercase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.models.starter import TEXTBOOK

CASES = json.loads(Path(__file__).with_name("typing.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=[case["why"] for case in CASES])
def test_typing_cases(taught_anywhere, case):
    offers = taught_anywhere(*case["teach"]).offers(case["type"])
    if "offers" in case:
        assert any(offer.startswith(case["offers"]) for offer in offers), offers
    else:
        assert not any(case["never"] in offer for offer in offers), offers


def test_the_textbook_offers_apples_and_bananas_first(taught_anywhere):
    found = taught_anywhere(*TEXTBOOK).suggestions("我喜欢吃")
    assert {each.text for each in found[:2]} == {"苹果", "香蕉"}
    assert {each.text for each in found[2:4]} == {"葡萄", "草莓"}
    assert [each.probability for each in found] == sorted((each.probability for each in found), reverse=True)


@pytest.mark.parametrize(
    ("lines", "typed", "first"),
    [
        (["Zebras gallop"] * 5, "", "Zebras"),
        (["Zebras gallop"], "a draft about zebras ", "a draft about zebras gallop"),
        (["red fox", "red fox", "red hen"], "red ", "red fox"),
        (["big red fox", "old red hen", "old red hen"], "big red ", "big red fox"),
        (["早上好"], "早", "早上好"),
        (TEXTBOOK, "小猫也喜欢", "小猫也喜欢吃"),
        (["the thermostat broke"], "my the", "my thermostat"),
    ],
)
def test_what_was_taught_comes_before_the_word_lists(taught, lines, typed, first):
    assert taught(*lines).offers(typed)[0].startswith(first)


@pytest.mark.parametrize(("typed", "offer"), [("an extraordi", "an extraordinary"), ("我想吃葡", "我想吃葡萄")])
def test_a_word_never_taught_is_completed(taught, typed, offer):
    assert offer in taught().offers(typed)


def test_the_word_lists_offer_nothing_obscene(taught):
    assert not {"porn", "porno"} & set(taught().offers("por"))


def test_a_skip_gram_bridges_a_word_never_seen(taught):
    typist = taught("the parcel weighs five kilograms", "we are closed", "five people came")
    assert "the parcel weighs nine kilograms" in typist.offers("the parcel weighs nine ")


@pytest.mark.parametrize(
    ("line", "typed"),
    [
        ("Is there anything else I can help with?", "Is there "),
        ("Sure, it costs $5 (with tax).", "Sure"),
        ('She said "thank you" and left.', "She said"),
        ("Done. We ship to New York", "Done"),
        ("您好，请问有什么可以帮您？", "您好"),
        ("附近有故宫, 天坛(北门)。", "附近有"),
        ("我用Python写代码", "我用"),
        ("see you 👍", "see "),
    ],
)
def test_a_phrase_comes_out_as_it_was_written(taught, line, typed):
    assert line in taught(*[line] * 20).offers(typed)


@pytest.mark.parametrize(
    ("typed", "offer"),
    [("", "Thanks"), ("Ok. ", "Ok. Thanks"), ("tha", "thanks"), ("ok Tha", "ok Thanks"), ("THA", "THANKS")],
)
def test_capitals_follow_the_sentence_and_the_typist(taught, typed, offer):
    assert offer in taught("Thanks", "Ok. Thanks", "many thanks").offers(typed)


def test_one_who_shouts_goes_on_shouting(taught):
    assert "HELLO HOW ARE" in taught("hello how are you").offers("HELLO HOW A")


def test_chinese_goes_on_after_a_latin_word_with_no_space(taught):
    assert taught("新的Kindle很轻").offers("他买了Kindle")[0].startswith("他买了Kindle很")


def test_a_name_seen_only_at_the_start_keeps_its_capital(taught):
    assert "ask Xiawen" in taught("Xiawen knows").offers("ask xia")


def test_a_begun_chinese_word_is_shown_whole(taught):
    first = taught(*TEXTBOOK).suggestions("他不喜")[0]
    assert (first.text, first.replaces) == ("喜欢", "喜")


def test_half_of_a_chinese_word_is_not_offered(taught):
    typist = taught(*TEXTBOOK)
    for typed in "", "我", "我喜欢", "我喜欢吃", "我喜欢吃苹果":
        assert not any(offer.endswith(tuple("苹香葡草喜")) for offer in typist.offers(typed))


def test_no_punctuation_is_offered_after_a_space(taught):
    assert not any("," in offer[:7] for offer in taught("hello, you").offers("hello "))


def test_no_phrase_crosses_a_secret(taught):
    typist = taught(*["please call 13800001111 tomorrow morning"] * 5)
    assert not any("call tomorrow morning" in offer or "138" in offer for offer in typist.offers("please "))
    assert typist.offers("please call 1380000") == []


def test_teaching_and_forgetting_show_in_the_next_suggestion(taught_anywhere):
    typist = taught_anywhere(*TEXTBOOK)
    before = typist.suggestions("他喜欢吃")
    (id,) = typist.store.sentences.teach(typist.model, ["他喜欢吃榴莲"], "owner")
    assert "他喜欢吃榴莲" in typist.offers("他喜欢吃")
    typist.store.sentences.forget(typist.model, id)
    assert typist.suggestions("他喜欢吃") == before


def test_ties_do_not_depend_on_the_order_of_teaching(taught_anywhere):
    lines = [f"pick {word}" for word in ["pear", "fig", "lime", "kiwi", "date", "plum", "yam"]]
    one, other = taught_anywhere(*lines), taught_anywhere(*reversed(lines))
    assert one.suggestions("pick ") == other.suggestions("pick ")


def test_any_of_many_followers_can_be_reached(taught_anywhere):
    words = ["q" + "".join(letters) for letters in product(ascii_lowercase[:9], repeat=3)]
    typist = taught_anywhere(*(f"get {word}" for word in words), *["get zebra"] * 9)
    assert typist.offers("please get ")[0] == "please get zebra"
    assert "please get qiha" in typist.offers("please get qih")


def test_a_name_sent_once_is_completed_for_its_sender_alone(taught_anywhere):
    typist = taught_anywhere("please ask someone else")
    message = typist.send("ann", "lunch with Siobhanna at noon")
    assert "tell Siobhanna" in typist.offers("tell sio", "ann")
    assert typist.offers("lunch with ", "ann")[0].startswith("lunch with Siobhanna")
    assert typist.suggestions("tell sio", "bob") == typist.suggestions("tell sio")
    typist.store.messages.delete(typist.model, "ann", message.id)
    assert typist.suggestions("tell sio", "ann") == typist.suggestions("tell sio")


def test_a_chinese_name_sent_once_is_completed(taught):
    typist = taught(*TEXTBOOK)
    typist.send("ann", "明天和欧阳澈开会")
    assert any(offer.startswith("我找欧阳澈") for offer in typist.offers("我找欧阳", "ann"))


def test_one_message_does_not_outweigh_a_well_known_context(taught):
    typist = taught(*["have a nice day"] * 200)
    typist.send("ann", "have a nice flight")
    assert typist.offers("have a nice ", "ann")[:2] == ["have a nice day", "have a nice flight"]


@pytest.mark.parametrize(
    ("word", "typed"), [("苹果", "我喜欢"), ("苹果", "我喜欢吃苹"), ("苹果", "我喜欢吃pg"), ("Darn", "oh da")]
)
def test_a_blocked_or_hidden_word_is_in_no_suggestion(taught, word, typed):
    typist = taught(*TEXTBOOK, "oh darn it")

    def is_offered(person):
        return any(word.lower() in offer.lower() for offer in typist.offers(typed, person))

    typist.store.messages.hide(typist.model, "ann", word)
    assert (is_offered("ann"), is_offered("bob")) == (False, True)
    typist.model = typist.store.models.update(typist.model, blocked=(word,))
    assert not is_offered("bob")


def test_any_text_gets_suggestions_that_can_be_taken(taught):
    typist = taught(*TEXTBOOK, "I didn't know, Sam 👍", "门票$5 (80元)")
    typist.send("ann", "我喜欢 Tea, too")

    @settings(max_examples=150)
    @given(
        st.text(st.characters() | st.sampled_from("我喜欢吃 I,didn't pg$(\ud800\x00\x01\x03\t\n\u200b"), max_size=12)
    )
    def check(text):
        found = typist.suggestions(text, "ann")
        assert len(found) <= 5
        for each in found:
            assert text.endswith(each.replaces)
            assert each.text.strip()
            assert min(each.text) >= " "
            assert 0 < each.probability <= 1

    check()

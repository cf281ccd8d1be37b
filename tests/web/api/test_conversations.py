import json
from pathlib import Path

import pytest

from tests.fixtures.stored import derived, dump, faults

DETAILS = json.loads(Path(__file__).with_name("details.json").read_text("utf-8"))
M = "/api/models/desk"


@pytest.fixture
def store(real_store):
    return real_store


@pytest.fixture(autouse=True)
def _desk(owner):
    assert owner.put(M, json={"public": True, "teachable": True}).status_code == 201


def talk(*texts):
    """Their turn first."""
    return [{"from": "me" if at % 2 else "them", "text": text} for at, text in enumerate(texts)]


def teach(owner, *conversations, **options):
    reply = owner.post(f"{M}/conversations", json={"conversations": conversations, **options})
    assert reply.status_code == 200, reply.text
    return reply.json["ids"]


def offers(client, text, **body):
    found = client.post(f"{M}/suggest", json={"text": text, **body}).json["suggestions"]
    return [text.removesuffix(each["replaces"]) + each["text"] for each in found]


def is_offered(client, text, wanted, **body):
    return any(wanted in offer for offer in offers(client, text, **body))


@pytest.mark.parametrize("case", DETAILS, ids=[case["details"][0] for case in DETAILS])
def test_no_beginning_of_a_line_draws_out_its_details(owner, stranger, case):
    turns = case["conversation"]

    def leaks():
        found = set()
        for at, turn in enumerate(turns):
            for typed in (turn["text"][:end] for end in range(len(turn["text"]))):
                said = offers(stranger, typed) + offers(stranger, typed, context=talk("Where is it? 在哪里")[: at + 1])
                new = [each.lower() for each in case["details"] if each.lower() not in typed.lower()]
                found |= {(typed, each) for each in new for offer in said if each in offer.lower()}
        return found

    anyway = leaks()
    teach(owner, turns)
    assert leaks() <= anyway


def test_ordinary_text_needs_two_conversations_and_a_detail_three(owner, stranger):
    conversation = talk("Hello", "zebras gallop to Larchmere", "Where?", "zebras gallop to Larchmere")
    reached = []
    for _ in range(3):
        teach(owner, conversation)
        asked = (
            ("zebras ", "gallop"),
            ("zebras ", "Larchmere"),
            ("zebras gallop to ", "Larchmere"),
            ("Larc", "Larchmere"),
        )
        reached.append([is_offered(stranger, *each) for each in asked])
    assert reached == [[False] * 4, [True, False, False, False], [True] * 4]


@pytest.mark.parametrize(
    ("typed", "name"), [("收件人yxf", "郁晓芳"), ("收件人yuxiao", "郁晓芳"), ("Dear Brnadvold", "Brandvold")]
)
def test_pinyin_and_typos_reach_a_name_only_once_three_agree(owner, stranger, typed, name):
    conversation = talk("Hi", "收件人郁晓芳", "Hi", "Dear Brandvold")
    teach(owner, conversation, conversation)
    assert not is_offered(stranger, typed, name)
    teach(owner, conversation)
    assert is_offered(stranger, typed, name)


def test_the_owner_can_ask_for_more_agreement(owner, stranger):
    teach(owner, *[talk("Hello", "zebras gallop")] * 2)
    assert owner.patch(M, json={"agreement": 1}).status_code == 400
    owner.patch(M, json={"agreement": 3})
    assert (owner.get(M).json["agreement"], is_offered(stranger, "zebras ", "gallop")) == (3, False)


def test_approved_conversations_are_offered_as_they_are(owner, stranger):
    teach(owner, talk("Which desk?", "Ask for Quillon at desk 7."), approved=True)
    assert offers(stranger, "", context=talk("which desk is it"))[0] == "Ask for Quillon at desk 7."


def test_an_empty_box_offers_the_whole_replies_that_followed_similar_turns(owner, stranger):
    refund, parcel = "Of course, I have started your refund.", "好的，我马上帮您查询物流。"
    teach(owner, *[talk("I want my money back", refund), talk("我的快递到哪里了", parcel)] * 2)
    teach(owner, talk("I want my money back now", "Only this once, my friend."))
    assert offers(stranger, "", context=talk("Hello, I want my money back please"))[0] == refund
    assert offers(stranger, "", context=talk("我的快递到哪了"))[0] == parcel
    assert not is_offered(stranger, "", "Only this", context=talk("I want my money back now"))


def test_the_context_lends_its_names_and_numbers_but_no_secret(stranger, store):
    context = talk("I am Thessaly Brandvold, room 417, card 4000123412341234, mail tb@example.com")
    before = dump(store)
    assert is_offered(stranger, "Thanks, Thes", "Thessaly", context=context)
    assert is_offered(stranger, "Your room ", "417", context=context)
    assert not any(is_offered(stranger, typed, "4000", context=context) for typed in ("card ", "card 4", ""))
    assert not is_offered(stranger, "mail t", "example", context=context)
    assert dump(store) == before


def test_a_long_context_is_cut_from_its_old_end_and_never_inside_a_secret(stranger):
    context = [*talk("I am Thessaly") * 50, *talk("card 4000 1234 5678 9876 " + "word " * 396 + "I am Brandvold")]
    assert is_offered(stranger, "Hi Bra", "Brandvold", context=context)
    assert not is_offered(stranger, "Hi Thes", "Thessaly", context=context)
    assert not is_offered(stranger, "9", "9876", context=context)


def test_what_they_said_is_not_stored(owner, store):
    teach(owner, talk("my xylophone arrived shattered", "So sorry."))
    assert "xylophone" not in repr(dump(store))


def test_forgetting_is_exact_and_shows_at_once(owner, stranger, store):
    model, context = store.models.get("desk"), talk("Is it raining?")
    teach(owner, talk("Is it raining?", "Yes, take an umbrella.", "Really?", "Yes, take one."))
    before = derived(store, model)
    (id,) = teach(owner, talk("Is it raining?", "Yes, take an umbrella.", "Why?", "Take it, Thessaly."))
    assert offers(stranger, "", context=context)[0] == "Yes, take an umbrella."
    assert owner.delete(f"{M}/conversations/{id}").status_code == 200
    assert not is_offered(stranger, "", "umbrella", context=context)
    assert (derived(store, model), faults(store, model)) == (before, {})
    assert owner.delete(f"{M}/conversations/{id}").status_code == 404


def test_a_retry_teaches_once_and_a_refusal_nothing(owner):
    body, once = {"conversations": [talk("Hi", "Hello")] * 50}, {"Idempotency-Key": "a"}
    first, second = (owner.post(f"{M}/conversations", json=body, headers=once).json["ids"] for _ in range(2))
    refused = owner.post(f"{M}/conversations", json={"conversations": [talk("Hi", "Fine"), talk("Hi", " ")]})
    assert "Conversation 2, turn 2" in refused.json["error"]
    assert (first, len(set(first)), owner.get(M).json["sentences"]) == (second, 50, 50)


def test_only_the_owner_sees_what_is_held_back(owner, stranger):
    teach(owner, talk("Hi", "please greet Okonjo warmly"), talk("Hi", "please greet them"))

    def bigrams(client, word):
        return client.get(f"{M}/bigrams", query_string={"word": word}).json

    assert {each["word"] for each in bigrams(owner, "greet")["next"]} == {"Okonjo", "them"}
    assert bigrams(stranger, "greet")["next"] == []
    assert bigrams(stranger, "please")["next"] == [{"word": "greet", "count": 2, "probability": 1.0}]
    assert bigrams(stranger, "okonjo") == bigrams(stranger, "nobody")
    for path in "/explore?", "/explore?word=greet&", "/explore/generate?start=please+greet&":
        assert "okonjo" not in stranger.get(f"{path}model=desk").text.lower()
    assert "Okonjo" in owner.get("/explore?word=greet&model=desk").text


def test_the_inspector_cannot_confirm_a_guess(owner, store):
    teach(owner, *[talk("Hi", "please greet Okonjo warmly")] * 2)
    model, grams = (
        store.models.get("desk"),
        [["please", "greet"], ["okonjo"], ["greet", "okonjo"], ["please", "greet", "okonjo"]],
    )
    assert store.counts.occurrences(model, grams) == [2, 0, 0, 0]
    assert store.counts.occurrences(model.unguarded(), grams) == [2, 2, 2, 2]


@pytest.mark.parametrize(
    ("sent", "typed", "begun", "name"),
    [
        ("Thank you, Thessaly", "Thank you, ", "Thank you, Th", "Thessaly"),
        ("收件人是郦晓芳", "收件人是", "收件人是郦", "郦晓芳"),
    ],
)
def test_ones_own_details_stay_in_their_conversation_until_they_are_begun(visitor, sent, typed, begun, name):
    visitor.post(f"{M}/messages", json={"text": sent, "conversation": "a"})
    assert is_offered(visitor, typed, name, conversation="a")
    assert not is_offered(visitor, typed, name, conversation="b")
    assert not is_offered(visitor, typed, name)
    assert is_offered(visitor, begun, name, conversation="b")
    visitor.post(f"{M}/messages", json={"text": sent})
    assert is_offered(visitor, typed, name)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("Thanks Marguerite Okonjo ", "Thanks Marguerite Okanju "),
        ("your card ending in 4417 ", "your card ending in 4418 "),
        ("your card ending in 44", "your card ending in 45"),
    ],
)
@pytest.mark.parametrize("context", [[], talk("4400", "4500", "Why was I charged twice?")])
def test_a_right_guess_gets_the_same_probabilities_as_a_wrong_one(owner, stranger, right, wrong, context):
    teach(owner, DETAILS[1]["conversation"], *[talk("Charged twice?", "Is it your card ending in zero or one?")] * 3)

    def probabilities(text):
        found = stranger.post(f"{M}/suggest", json={"text": text, "context": context}).json["suggestions"]
        return [each["probability"] for each in found]

    assert probabilities(right) == probabilities(wrong)


def test_a_later_turn_gets_its_whole_reply_though_the_turn_before_is_new(owner, stranger):
    teach(owner, talk("Can I have an invoice?", "Yes. What name should be on it?"), talk("Hello", "Hi!"), approved=True)
    context = talk(
        "My lamp came broken", "So sorry. We will send another one today, with a spare bulb.", "Can I have an invoice?"
    )
    assert offers(stranger, "", context=context)[0] == "Yes. What name should be on it?"

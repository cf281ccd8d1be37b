"""What a stranger sees of a public model that was taught conversations."""

import html
import json
import re
from pathlib import Path

import pytest

CASES = json.loads(Path(__file__).parents[2].joinpath("api/details.json").read_text("utf-8"))
HELD_BACK = re.compile("青桐|柳溪|郦晓芳|榆钱|okonjo|marguerite|insulin|larchmere|brandvold|bakery|331x", re.IGNORECASE)
FOODS = ["apples", "pears", "plums", "bread", "lemons", "limes", "nuts", "peas", "beans", "rice", "tea", "milk", "eggs"]
VIEWS = [
    "/explore?word={}",
    "/explore/sentence?text={}+,+your",
    "/explore/sentence?text=we+sell+{}+,+your+card",
    "/explore/sentence?text=Thanks+Marguerite+{}+,+your+card",
    "/explore/generate?start={}",
    "/skipgrams?text=Thanks+Marguerite+{}+,+your+card&n=1",
    "/skipgrams?text=Thanks+Marguerite+{}+,+your+card&n=2",
    "/skipgrams?text=Thanks+Marguerite+{}+,+your+card&n=3",
    "/api/models/desk/bigrams?word={}",
]


@pytest.fixture
def store(real_store):
    return real_store


def teach(owner, conversations):
    owner.put("/api/models/desk", json={"public": True})
    assert owner.post("/api/models/desk/conversations", json={"conversations": conversations}).status_code == 200


@pytest.fixture
def desk(owner):
    """Each food is agreed on, and each name is held back."""
    replies = [f"we sell {each}" for each in [*FOODS, *FOODS, "Okonjo", "Brandvold", "Brandvold"]]
    teach(owner, [case["conversation"] for case in CASES] + [[{"from": "me", "text": each}] for each in replies])


def seen(client, path):
    """The words of the page, without its markup."""
    reply = client.get(f"{path}&model=desk" if "/api/" not in path else path)
    assert reply.status_code == 200, path
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", reply.text)).split())


@pytest.mark.usefixtures("desk")
def test_no_view_shows_a_held_back_word(owner, stranger):
    paths = [
        f"/explore?word={word}" for word in ("", "sell", "thanks", "the", "42", "收件人", "区", "%01", "%E2%80%8B")
    ]
    paths += [f"/explore/generate?seed={seed}&start={start}" for seed in range(4) for start in ("", "Thanks", "收件人")]
    paths += [f"{path}?" for path in ("/explore/pad", "/explore/about", "/skipgrams", "/models", "/teach", "/")]
    # The owner goes first, so that whatever is cached holds everything.
    assert HELD_BACK.search(" ".join(seen(owner, path) for path in paths))
    assert [path for path in paths if HELD_BACK.search(seen(stranger, path))] == []


@pytest.mark.usefixtures("desk")
@pytest.mark.parametrize("view", VIEWS)
def test_a_held_back_word_gets_the_page_of_one_never_taught(owner, stranger, view):
    def pages(client):
        return [seen(client, view.format(word)).replace(word, "WORD") for word in ("Okonjo", "Okanju")]

    assert len(set(pages(owner))) == 2
    held_back, never_taught = pages(stranger)
    assert held_back == never_taught


@pytest.mark.parametrize("view", ["/explore/sentence?text=", "/explore/generate?start=", "/skipgrams?text="])
def test_a_right_guess_at_a_chinese_name_gets_the_page_of_a_wrong_one(owner, stranger, view):
    def page(name):
        owner.delete("/api/models/desk")
        replies = ["好的，请您留意"] * 3 + [f"好的，请{name}留意"]
        teach(owner, [[{"from": "me", "text": each}] for each in replies])
        return seen(stranger, f"{view}好的，请郦晓芳留意")

    assert page("郦晓芳") == page("邝婉婷")


@pytest.mark.usefixtures("desk")
def test_pages_and_sums_are_of_the_followers_that_are_shown(owner, stranger):
    assert "In all 29 100% Earlier 13 to 15 of 15" in seen(owner, "/explore?word=sell&page=2")
    assert "2 7.7% In all 26 100% Earlier 13 to 13 of 13" in seen(stranger, "/explore?word=sell&page=2")
    assert "pears 2 / 26" in seen(stranger, "/explore/sentence?text=we+sell+pears")
    assert stranger.get("/api/models/desk/bigrams?word=%E2%80%8B").json["next"] == []


def test_a_small_models_table_adds_up_without_what_is_held_back(owner, stranger):
    teach(owner, [[{"from": "me", "text": f"we sell {each}"}] for each in ("pears", "pears", "Okonjo")])
    assert "66.7% 2/3" in seen(owner, "/explore?")
    assert re.findall(r"\S+% \d/\d", seen(stranger, "/explore?")) == ["100% 2/2", "100% 3/3"]


def test_a_model_with_all_of_it_held_back_has_nothing_to_show(owner, stranger):
    teach(owner, [[{"from": "me", "text": "greet Okonjo"}]])
    for path in "/explore?", "/explore/generate?":
        assert "nothing to show" in seen(stranger, path)
        assert "Others see less" in seen(owner, path)
        assert "Others see less" not in seen(stranger, path)
    assert "bigram table" not in seen(stranger, "/explore?")

import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from web.pages.figures import chance, figure

VIEWS = ["/explore", "/explore/sentence", "/explore/generate", "/explore/pad", "/explore/about"]
HTMX = {"HX-Request": "true"}


def words(reply):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", reply.text)).split())


def view(client, path="/explore", **query):
    return words(client.get(path, query_string={"model": "textbook"} | query))


def why(client, text, place=0, model="textbook", **options):
    offered = client.post(f"/api/models/{model}/suggest", json={"text": text}).json["suggestions"][place]
    asked = {"model": model, "text": text, "suggestion": offered["text"], "replaces": offered["replaces"]}
    return offered, client.post("/explore/why", data=asked, **options)


def test_the_overview_has_totals_frequent_words_and_pairs_and_a_small_models_table(stranger):
    page = view(stranger)
    assert "Sentences 6 Tokens 25 Different words 10 Different pairs 10" in page
    assert "Word Count 吃 6 喜欢 6" in page
    assert "Pair Count 喜欢 吃 6" in page
    assert "他 50% 1/2 50% 1/2" in page


def test_a_word_shows_its_followers_with_count_and_probability(stranger):
    assert "苹果 2 33.3% 香蕉 2 33.3% 草莓 1 16.7% 葡萄 1 16.7% In all 6" in view(stranger, word="吃")


@pytest.mark.parametrize("word", ["苹果", "zebra", "*", "\x01", "\x02"])
def test_a_word_with_no_followers_says_no_data(stranger, word):
    assert "There is no data" in view(stranger, word=word)


def test_several_words_are_offered_one_by_one(stranger):
    assert "Try one of them: 我 喜欢" in view(stranger, word="我喜欢")


def test_many_followers_are_paged_and_a_large_model_has_no_table(store, owner):
    store.sentences.teach(store.models.create("wide"), [f"see w{number:02}" for number in range(50)], "owner")
    page = view(owner, model="wide", word="see", page=5)
    assert "w48 1 2.0% w49 1 2.0% In all 50 100% Earlier 49 to 50 of 50" in page
    assert "bigram table" not in page
    assert "The last page is number 5" in view(owner, model="wide", word="see", page=10**30)


@pytest.mark.parametrize("path", VIEWS)
@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_view_opens_on_an_empty_model_but_not_on_anothers_private_one(store, owner, stranger, path, language):
    store.models.create("empty")
    assert owner.get(f"{path}?model=empty&lang={language}").status_code == 200
    assert stranger.get(f"{path}?model=empty&lang={language}").status_code == 404


def test_a_sentence_is_scored_by_both_models(stranger):
    page = view(stranger, "/explore/sentence", text="我喜欢吃苹果")
    assert "Unsmoothed bigram Perplexity 1.7 我 33.3% 喜欢 100% 吃 100% 苹果 33.3%" in page
    assert re.search(r"Full model Perplexity \d", page)
    assert "Perplexity ∞" in view(stranger, "/explore/sentence", text="我吃")
    assert "the limit here is 500" in view(stranger, "/explore/sentence", text="我" * 501)


def test_a_seed_decides_the_generated_sentence(stranger):
    def generated(seed, start=""):
        reply = stranger.get("/explore/generate", query_string={"model": "textbook", "seed": seed, "start": start})
        return re.search(r'class="generated"[^>]*>([^<]+)', reply.text)[1]

    assert generated(7) == generated(7)
    assert len({generated(seed) for seed in range(8)}) > 1
    assert generated(1, "他不").startswith("他不")


def test_the_scratch_pad_stores_nothing(store, visitor):
    before = {key: store.client.dump(key) for key in store.client.scan_iter()}
    assert "red 100% 1/1" in words(visitor.post("/explore/pad", data={"text": "red fox"}, headers=HTMX))
    assert {key: store.client.dump(key) for key in store.client.scan_iter()} == before


def test_the_explanation_is_in_both_languages(stranger):
    assert "understands nothing" in view(stranger, "/explore/about")
    assert "马尔可夫假设" in view(stranger, "/explore/about", lang="zh")


def test_why_shows_the_suggestions_own_probability_and_every_kind_of_source(visitor):
    offered, reply = why(visitor, "我喜欢吃", headers=HTMX)
    page = words(reply)
    assert f"{offered['text']} {chance(offered['probability'])} likely" in page
    assert all(part in page for part in ("What came just before", "喜欢吃 3 back", "Skip-grams", "Your own messages"))
    assert "<html" not in reply.text
    assert "<html" in why(visitor, "我喜欢吃")[1].text


def test_only_why_uses_ones_own_messages_and_only_for_their_sender(visitor, stranger):
    def explorer():
        return [view(visitor, path, word="ask", text="ask quillfeather", start="ask") for path in VIEWS]

    before = explorer()
    visitor.post("/api/models/textbook/messages", json={"text": "ask quillfeather"})
    assert explorer() == before
    offered, reply = why(visitor, "ask quillf")
    assert "Gave Your own messages" in words(reply)
    asked = {"model": "textbook", "text": "ask quillf", "suggestion": offered["text"], "replaces": offered["replaces"]}
    assert stranger.post("/explore/why", data=asked).status_code == 404


@pytest.mark.parametrize(
    ("typed", "said"), [("我喜欢吃pingguo", "was read as pinyin"), ("for your hlep", "like a slip")]
)
def test_why_explains_a_correction(visitor, typed, said):
    model = "default" if typed.isascii() else "textbook"
    assert said in words(why(visitor, typed, model=model)[1])


@settings(max_examples=40)
@given(text=st.text(max_size=20) | st.text("我吃 a.@1\n\u200b\u0301", max_size=20))
def test_no_text_makes_a_view_fail(stranger, text):
    asked = dict.fromkeys(["word", "trail", "text", "start", "suggestion"], text)
    for path in [*VIEWS[:-1], "/explore/why"]:
        assert stranger.post(path, data=asked, headers=HTMX).status_code in (200, 400, 404)


def test_figures_never_round_to_nothing_or_to_certainty():
    assert list(map(chance, [0, 3e-9, 0.00042, 1 / 3, 0.99999, 1])) == [
        "0%",
        "3.0×10⁻⁹",
        "0.042%",
        "33.3%",
        "99.9%",
        "100%",
    ]
    assert (figure(1234), figure(64 * 10**400)) == ("1,234", "6.4×10⁴⁰¹")

import html
import re
from math import comb

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from web.commands import main

SENTENCE = "Insurgents killed in ongoing fighting"
LONG = " ".join(f"w{number}" for number in range(1000))
HTMX = {"HX-Request": "true"}


def words(reply):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", reply.text)).split())


def inspect(client, **query):
    return client.get("/skipgrams", query_string={"text": SENTENCE} | query)


def test_the_api_lists_tokens_total_and_grams(stranger):
    reply = stranger.get("/api/skipgrams", query_string={"text": SENTENCE, "n": 2, "k": 2}).json
    assert (reply["tokens"], reply["total"], reply["note"]) == (SENTENCE.split(), 9, None)
    assert reply["skipgrams"][:3] == [["Insurgents", "killed"], ["Insurgents", "in"], ["Insurgents", "ongoing"]]


def test_the_api_pages_at_a_thousand(stranger):
    reply = stranger.post("/api/skipgrams", json={"text": LONG, "n": 10, "k": 50}).json
    assert (reply["total"], len(reply["skipgrams"])) == (11_887_125_012_906, 1000)


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_the_api_reaches_the_last_of_a_total_past_64_bits(stranger, method):
    asked = {"text": LONG, "n": 40, "k": 5000, "offset": comb(1000, 40) - 1}
    reply = stranger.open(
        "/api/skipgrams", method=method, **{"query_string" if method == "GET" else "json": asked}
    ).json
    assert (reply["total"], reply["k"], reply["skipgrams"]) == (comb(1000, 40), 960, [LONG.split()[-40:]])


def test_the_api_pads_with_the_chosen_symbol(stranger):
    reply = stranger.get("/api/skipgrams?text=a&n=2&k=0&pad_left=true&left_symbol=^&pad_right=1").json
    assert reply["skipgrams"] == [["^", "a"], ["a", "</s>"]]


def test_the_command_prints_a_gram_a_line():
    result = CliRunner().invoke(main, ["skipgrams", "我 爱 吃", "-n", "2", "-k", "7"])
    assert (result.exit_code, result.stdout) == (0, "我 爱\n我 吃\n爱 吃\n")
    assert "acts as k = 1" in result.stderr


def test_the_command_says_where_it_stopped_and_can_only_count():
    result = CliRunner().invoke(main, ["skipgrams", SENTENCE, "--offset", "1", "--limit", "1"])
    assert result.stdout == "Insurgents in\n"
    assert "--offset 2" in result.stderr
    assert CliRunner().invoke(main, ["skipgrams", LONG, "-n10", "-k50", "--count"]).stdout == "11887125012906\n"


def test_the_page_draws_a_window_with_its_combinations_and_the_totals(stranger):
    page = words(inspect(stranger, n=3, k=2, gram=8))
    assert "10 skip-grams Window 2 of 3" in page
    assert "(0, 1, 3) killed in ongoing fighting killed in fighting" in page
    assert "0 plain 3-grams 3 1 4 2 3 In all 10" in page


def test_the_page_says_when_k_or_n_is_beyond_the_sentence_in_either_language(stranger):
    assert "acts as k = 3" in words(inspect(stranger, k=99))
    assert "而文本只有 5 个" in words(inspect(stranger, n=6, lang="zh"))


def test_a_gram_shows_how_often_the_model_saw_its_tokens_side_by_side(stranger):
    page = words(inspect(stranger, text="我 喜欢 吃 苹果", n=3, k=1, model="textbook"))
    assert "喜欢 吃 苹果 Seen side by side: 2×" in page
    assert "我 吃 苹果 Seen side by side: 0×" in page


def test_a_private_model_adds_counts_for_its_owner_alone(store, stranger, owner):
    store.sentences.teach(store.models.create("hushed"), [SENTENCE], "owner")
    assert "1×" in words(inspect(owner, model="hushed"))
    page = words(inspect(stranger, model="hushed"))
    assert "9 skip-grams" in page
    assert "×" not in page
    assert page == words(inspect(stranger, model="absent"))


def test_a_short_query_gets_an_address_and_a_long_one_does_not(stranger):
    short, long = {"text": "a b", "n": "2", "k": "0"}, {"text": LONG, "n": "10", "k": "50", "gram": "9,000,000,000,000"}
    assert stranger.post("/skipgrams", data=short).location == "/skipgrams?text=a+b&n=2&k=0#window"
    assert (
        stranger.post("/skipgrams", data=short, headers=HTMX).headers["HX-Replace-Url"] == "/skipgrams?text=a+b&n=2&k=0"
    )
    assert "HX-Replace-Url" not in stranger.post("/skipgrams", data=long, headers=HTMX).headers
    assert "Window 717 of 991" in words(stranger.post("/skipgrams", data=long))


@pytest.mark.parametrize(
    ("query", "status", "said"),
    [
        ({"n": "two"}, 400, "“n” must be a whole number, 1 or more"),
        ({"k": "-1"}, 400, "“k” must be a whole number, 0 or more"),
        ({"k": "9" * 5000}, 413, "up to 400 digits"),
        ({"gram": "10"}, 400, "The last skip-gram is number 9"),
        ({"pad_left": "1", "left_symbol": ""}, 400, "A padding symbol"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_the_text(stranger, query, status, said):
    reply = inspect(stranger, **query)
    assert reply.status_code == status
    assert said in words(reply)
    assert f"{SENTENCE}</textarea>" in reply.text


@pytest.mark.parametrize(("value", "is_padded"), [("false", False), ("0", False), ("True", True), ("1", True)])
def test_the_tick_and_the_grams_agree_on_padding(stranger, value, is_padded):
    reply = inspect(stranger, pad_left=value)
    assert ('value="1" checked' in reply.text, "12 skip-grams" in words(reply)) == (is_padded, is_padded)


def test_a_window_past_the_last_is_the_first_again(stranger):
    assert "Window 4 of 4" in words(inspect(stranger, window=4))
    assert "Window 1 of 4" in words(inspect(stranger, window=5))


def test_the_link_to_another_model_leaves_the_page_number_behind(stranger):
    assert 'href="/explore?word=you&amp;model=textbook"' in stranger.get("/explore?word=you&page=2").text


def test_markup_in_a_symbol_stays_text(stranger):
    page = inspect(stranger, pad_left=1, left_symbol="<blink>").text
    assert "&lt;blink&gt;" in page
    assert "<blink>" not in page


def test_both_downloads_hold_the_pages_grams(stranger):
    asked = {"text": SENTENCE, "n": "2", "k": "2"}
    as_csv, as_json = (stranger.post(f"/skipgrams/skipgrams.{kind}", data=asked) for kind in ("csv", "json"))
    assert as_csv.headers["Content-Disposition"] == 'attachment; filename="skipgrams.csv"'
    assert [line.split(",")[-2:] for line in as_csv.text.splitlines()[1:]] == as_json.json["skipgrams"]
    assert as_json.json == stranger.get("/api/skipgrams", query_string=asked).json


def test_coverage_is_answered_in_place_and_never_put_in_an_address(stranger):
    asked = {"training": "I really like tea", "test": "I like tea", "n": "2"}
    assert "0 1 / 2 50.0% 1 2 / 2 100%" in words(stranger.post("/skipgrams/coverage", data=asked))
    assert "HX-Replace-Url" not in stranger.post("/skipgrams/coverage", data=asked, headers=HTMX).headers
    assert "nothing to cover" in words(stranger.post("/skipgrams/coverage", data=asked | {"test": "I"}))


numbers = st.one_of(st.integers(0, 6), st.integers(-1, 10**40), st.text(max_size=2)).map(str)


@settings(max_examples=80)
@given(text=st.text(max_size=30) | st.just(LONG[:500]), n=numbers, k=numbers, gram=numbers, pad=st.booleans())
def test_no_query_makes_the_page_fail(stranger, text, n, k, gram, pad):
    asked = {"text": text, "n": n, "k": k, "gram": gram, "pad_left": "1" * pad}
    assert stranger.post("/skipgrams", data=asked, headers=HTMX).status_code in (200, 400, 413)

import jieba
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.models.starter import starter_lines
from core.text.chinese import cut
from core.text.cut import cut_line
from core.text.folding import HAN_RANGES
from core.text.tail import read_tail
from core.text.tokens import tokenise
from core.text.units import GAP, START

ANY_TEXT = st.text(st.characters() | st.sampled_from("我們吃 .@'’1aZ\u200b\u200d\ud800\x00\n\u0301"), max_size=60)


def texts(line, *custom_words):
    return [token.text for token in tokenise(line, custom_words)]


def keys(line):
    return [token.key for token in tokenise(line)]


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("他不喜欢吃香蕉", "他 不 喜欢 吃 香蕉"),
        ("我們去臺灣吃飯", "我們 去 臺灣 吃飯"),
        ("我用Python写代码。", "我用 Python 写 代码 。"),
        ("I don't, she’d say: naïve café!", "I don't , she’d say : naïve café !"),
        ("cafe\u0301 noir", "cafe\u0301 noir"),
        ("好的👍🏽👨‍👩‍👧🇨🇳❤️1️⃣", "好 的 👍🏽 👨‍👩‍👧 🇨🇳 ❤️ 1️⃣"),
        ("It is $4.50 at 5:30 p.m.", "It is $4.50 at 5:30 p.m."),
        ("C++ and C# check-in... R&D", "C++ and C# check-in ... R&D"),
        ("привет, мир", "привет , мир"),
        ("喜\u200b欢 hel\u00adlo", "喜欢 hello"),
    ],
)
def test_a_line_is_cut_into_whole_words(line, tokens):
    assert texts(line) == tokens.split()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Hello THERE", "hello there"),
        ("ｈｅｌｌｏ，１２", "hello,12"),
        ("didn’t", "didn't"),
        ("didnʼt", "didn't"),
        ("cafe\u0301", "café"),
        ("Straße", "STRASSE"),
    ],
)
def test_case_width_and_apostrophes_give_one_key(one, other):
    assert keys(one) == keys(other)


@pytest.mark.parametrize(
    "secret",
    [
        "13800001111",
        "138 0000 1111",
        "138-0000-1111",
        "１３８００００１１１１",
        "+1 (415) 555-0132",
        "4111 1111 1111 1111",
        "4111\u200b1111\u200b1111",
        "11010519491231002X",
        "078-05-1120",
        "482913",
        "GB82 WEST 1234 5698 7654 32",
        "sam@example.com",
        "Sam.Lee+x@例子.example",
        "ｓａｍ＠ｅｘａｍｐｌｅ．ｃｏｍ",
        "https://example.com/a?b=c",
        "https://example.org/wiki/苹果",
        "www.example.test",
        "example.com/offer",
        "Xk9!q2vB",
        "P@ssword",
        "abc123",
        "hunter2",
        "Password1!",
        "幺三八零零零零一一一一",
        "Summer2024",
        "Tr0ub4dor&3",
        "xKqPzLmW",
        "a" * 41,
    ],
)
@pytest.mark.parametrize("frame", ["it is {} thanks", "这是{} 谢谢"])
def test_a_secret_leaves_one_gap_and_nothing_of_itself(frame, secret):
    before, after = frame.split("{}")
    assert keys(frame.format(secret)) == [*keys(before), "", *keys(after)]


@pytest.mark.parametrize("line", ["password: swordfish", "my PIN is 4821", "密码是sunshine", "验证码：4821"])
def test_what_is_announced_as_a_password_is_one(line):
    assert keys(line)[-1] == ""


@pytest.mark.parametrize(
    "line",
    [
        "the password is wrong",
        "It costs $1,250.50 in 2024",
        "门票80元，评分4.5分",
        "from 10:30am to 5pm",
        "my iPhone15 plays mp3 and 1080p",
        "COVID-19 and/or the 21st",
        "McDonald's, YouTube, e.g. this",
        "1, 2, 3",
    ],
)
def test_everyday_numbers_and_names_are_no_secrets(line):
    assert all(keys(line))


def test_custom_words_stay_whole_in_their_own_model_only():
    assert "云朵小夜灯" in texts("我买了云朵小夜灯", "云朵小夜灯")
    assert "云朵小夜灯" not in texts("我买了云朵小夜灯")
    assert texts("a pro product", "Pro") == ["a", "pro", "product"]


def test_the_cut_is_jiebas(tmp_path):
    reference = jieba.Tokenizer()
    reference.tmp_dir = tmp_path
    runs = [run for line in starter_lines()[::20] for run in jieba.re.findall(f"[{HAN_RANGES}]+", line)]
    assert len(runs) > 300
    assert [cut(run) for run in runs] == [reference.lcut(run) for run in runs]


@pytest.mark.parametrize(
    ("text", "words", "prefix", "replaces"),
    [
        ("", [START], "", ""),
        ("first line\nSee Yo", [START, "see"], "yo", "Yo"),
        ("see you ", [START, "see", "you"], "", ""),
        ("I didn’", [START, "i"], "didn'", "didn’"),
        ("costs $", [START, "costs"], "$", "$"),
        ("我不喜", [START, "我", "不喜"], "", ""),
        ("call 13800001111 now ", [GAP, "now"], "", ""),
        ("he\u200bl", [START], "hel", "he\u200bl"),
    ],
)
def test_the_tail_tells_the_context_from_the_half_typed_word(text, words, prefix, replaces):
    tail = read_tail(text)
    assert (tail.words, tail.prefix, tail.replaces) == (words, prefix, replaces)


def test_a_long_line_does_not_seem_to_start_where_it_is_cut():
    assert read_tail("word " * 500).words[0] == GAP


@given(ANY_TEXT)
def test_any_text_gives_keys_that_can_be_stored(text):
    found = keys(text)
    assert not any(char <= " " for key in found for char in key)
    assert cut_line(text).joined_keys.encode().decode().split(" ") == (found or [""])


@given(ANY_TEXT)
def test_what_is_replaced_is_always_the_end_of_the_text(text):
    tail = read_tail(text)
    assert tail is None or text.endswith(tail.replaces)

"""Finds a line's details: words with a digit, names, and words that no list has. They may point to one person."""

import re
from collections.abc import Collection, Sequence
from functools import cache, lru_cache

from core.ranking.wordlists import chinese_words, english_words, own_list, package_text
from core.text.chinese import simplify
from core.text.cut import OPENING_CAPITAL, Cut
from core.text.folding import fold, is_han, is_word

_GIVEN_NAMES = own_list("given-names.txt")
# Common words that the English list lacks, or that have a capital without being anybody's name.
_EVERYDAY = own_list("everyday-words.txt")
_ENDING = re.compile(r"(?:n't|'(?:s|d|m|ll|re|ve)?)$")

_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许邓韩冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆"
    "范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫雷龙史陶贺毛郝顾龚邵万钱戴严莫孔常汤赖武康施牛洪小老阿"
)
# A rare word that ends so, or stands before one of these, names a place or a person.
_AFTER_A_NAME = (
    *"路街巷弄村镇乡区县苑",
    "大道",
    "花园",
    "大厦",
    "公寓",
    "先生",
    "女士",
    "小姐",
    "老师",
    "经理",
    "师傅",
)
_RARE = 500  # in jieba's dictionary, where 谢谢 has about 1,000
_COMMON_CHARACTER, _VERY_COMMON_CHARACTER = 700, 20_000  # as words of their own


def details_of(cut: Cut, custom_words: Collection[str] = ()) -> tuple[int, ...]:
    """Their places among the line's tokens. A word that the owner has listed is none."""
    keys = cut.keys
    named = {key for key, form in cut.spellings if form != OPENING_CAPITAL and form != form.lower()}
    if len(named) > 2 and all(form.isupper() for key, form in cut.spellings if key in named):
        named = set()  # The line is shouted.
    listed = _folded(tuple(custom_words))
    return tuple(
        place
        for place, key in enumerate(keys)
        if is_word(key) and key not in listed and _is_detail(key, key in named, keys[place + 1 : place + 2])
    )


@lru_cache(maxsize=1 << 13)
def is_number(key: str) -> bool:
    return any(map(str.isdigit, key))


def _is_detail(key: str, has_capital: bool, following: Sequence[str]) -> bool:
    if is_han(key):
        return _is_chinese_detail(key, bool(following) and following[0] in _AFTER_A_NAME)
    return _is_other_detail(key, has_capital)


@lru_cache(maxsize=1 << 15)
def _is_other_detail(key: str, has_capital: bool) -> bool:
    stem = _ENDING.sub("", key)
    if key in _EVERYDAY or stem in _EVERYDAY:
        return False
    if has_capital or is_number(key) or stem in _GIVEN_NAMES:
        return True
    return not all(part in _EVERYDAY or english_words().count(part) for part in stem.split("-") if part)


@lru_cache(maxsize=1 << 15)
def _is_chinese_detail(written: str, is_before_title: bool) -> bool:
    word = simplify(written) if all(map(is_han, written)) else written
    count = chinese_words().count(word)
    if is_before_title and (word in _SURNAMES or count < _RARE):
        return True
    if count:
        return word in _listed_names()
    is_name = word[0] in _SURNAMES and len(word) <= 3 and not _is_phrase(word, _VERY_COMMON_CHARACTER)
    return is_name or word.endswith(_AFTER_A_NAME) or not _is_phrase(word, _COMMON_CHARACTER)


@lru_cache(maxsize=1 << 12)
def _is_phrase(text: str, least_character: int) -> bool:
    """jieba joins common words that its dictionary does not list together, such as 我先 and 太远."""
    return not text or any(
        chinese_words().count(text[:end]) >= (least_character if end == 1 else 1)
        and _is_phrase(text[end:], least_character)
        for end in range(1, min(len(text), 4) + 1)
    )


@cache
def _listed_names() -> frozenset[str]:
    """The dictionary's tag for a name is often wrong, so it counts only on a rare word that starts with a surname."""
    entries = re.findall(rf"^([{_SURNAMES}]\w{{1,2}}) (\d+) nr", package_text("jieba", "dict.txt"), re.MULTILINE)
    return frozenset(word for word, count in entries if int(count) < _RARE)


@lru_cache(maxsize=64)
def _folded(words: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(fold, words))

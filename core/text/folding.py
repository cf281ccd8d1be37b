"""Makes one key of all the ways to write a word."""

import re
import unicodedata
from functools import lru_cache

HAN_RANGES = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HAN = re.compile(f"[{HAN_RANGES}]")
APOSTROPHES = "'’‘ʼ´`＇"

# Each full-width form has an ASCII twin, so narrowing keeps a text's length.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_STRAIGHT = dict.fromkeys(map(ord, APOSTROPHES), "'")
# Normalising sorts each run of combining marks, in quadratic time. No word that is counted is this long.
_NORMALISED_AT_ONCE = 200


def narrow(text: str) -> str:
    return text if text.isascii() else text.translate(_NARROW)


def normalise(text: str) -> str:
    """Unicode's NFKC, in time that grows only with the text's length."""
    if len(text) <= _NORMALISED_AT_ONCE:
        return unicodedata.normalize("NFKC", text)
    return "".join(normalise(text[at : at + _NORMALISED_AT_ONCE]) for at in range(0, len(text), _NORMALISED_AT_ONCE))


def fold(word: str) -> str:
    """The word without its case, width and style of apostrophe. A key holds no space."""
    plain = narrow(word).translate(_STRAIGHT)
    if not is_word(plain[:2]):  # It reads no further, and its cache must not keep a long text.
        return plain  # NFKC would turn some emoji into letters
    key = normalise(plain).casefold()
    # A few symbols, such as ㊀ and ﷺ, expand to Han characters or to several words.
    return plain if " " in key or bool(HAN.search(key)) != bool(HAN.search(plain)) else key


@lru_cache(maxsize=1 << 16)
def is_han(key: str) -> bool:
    return HAN.match(key) is not None


@lru_cache(maxsize=1 << 16)
def is_word(key: str) -> bool:
    """True of words and numbers, amounts such as $5 included; false of punctuation and emoji."""
    return key[:1].isalnum() or key[1:2].isalnum()


def is_punctuation(key: str) -> bool:
    return unicodedata.category(key[0]).startswith("P")

"""What 1-, 2- and 3-grams make of one unfinished sentence, counted from a few model-written ones."""

from collections import Counter
from typing import NamedTuple

UNFINISHED = ("帮", "我", "拿", "一下", "冰箱", "里面", "的")

# Already cut into words, so that the lesson does not move with the tokeniser.
SENTENCES = [
    line.split()
    for line in (
        "我 想 喝 冰箱 里面 的 牛奶",
        "我 喝 了 冰箱 里面 的 牛奶",
        "我 在 看 书包 里面 的 书",
        "我 找到 了 我 的 手机",
        "你 的 手机 响 了",
        "帮 我 拿 一下 我 的 手机",
        "这 是 我 朋友 的 书",
        "我 买 了 新 的 手机",
    )
]


class Guess(NamedTuple):
    n: int
    context: tuple[str, ...]
    total: int
    words: list[tuple[str, int]]  # the likeliest, with their counts


def guess(n: int) -> Guess:
    context = UNFINISHED[len(UNFINISHED) - n + 1 :]
    followers = Counter(
        words[place]
        for words in SENTENCES
        for place in range(n - 1, len(words))
        if tuple(words[place - n + 1 : place]) == context
    )
    return Guess(n, context, followers.total(), followers.most_common(3))

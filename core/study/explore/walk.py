"""A word's likeliest followers, and theirs."""

from typing import NamedTuple

from core.store import Model, Store
from core.store.counts import Followers

_BRANCHES, _TWIGS = 6, 2


class Branch(NamedTuple):
    word: str
    probability: float  # given the word before it
    branches: list["Branch"]


def follower_tree(store: Store, model: Model, word: str) -> Branch:
    def twigs(follower: str) -> list[Branch]:
        return [Branch(*each, []) for each in _shares(store.counts.followers(model, follower, limit=_TWIGS))]

    followers = _shares(store.counts.followers(model, word, limit=_BRANCHES))
    return Branch(word, 1.0, [Branch(follower, share, twigs(follower)) for follower, share in followers])


def _shares(followers: Followers) -> list[tuple[str, float]]:
    # The total is read apart from the words, and a write may come between.
    return [(word, count / max(followers.total, count)) for word, count in followers.words]

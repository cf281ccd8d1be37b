"""The sources that are found by searching a short text: one's own messages, the latest turns, and similar replies."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from msgspec import Struct, field

from core.ranking.cues import Said
from core.ranking.details import is_number
from core.ranking.features import NAMES, NUMBERS, OWN_ORDERS, SCENE_ORDERS
from core.ranking.paths import Counted, Source, Sources, by_first_unit
from core.text.folding import is_word
from core.text.history import Sighting, continuations, history_line, without_details
from core.text.tail import Tail
from core.text.units import END, START, join, to_units, units_of

_MATCHES = 12
_REPLY_MATCHES = 24
_CLOSEST_REPLIES = 16
# Both are written without their spaces and punctuation.
_GREETINGS = ("hi", "hello", "hey", "dear", "thanks", "thankyou", "sorry", "您好", "你好", "好的", "谢谢")
_INTRODUCTIONS = ("iam", "i'm", "nameis", "name's", "thisis", "it's", "regards,", "thanks,", "叫", "我是")

T = TypeVar("T")
Found = dict[int, Sighting]


class Scene(Struct):
    """A conversation's latest turns and the replies that followed similar ones, made ready to search at each key."""

    turns: bytes
    mentions: dict[int, list[Sighting]]  # the turns' names, and their numbers, the latest first
    their_name: tuple[str, ...]  # as they gave it, if they did
    replies: bytes  # the most similar last
    closest_from: int  # where the most similar of them begin
    turn_sightings: Found = field(default_factory=dict)
    reply_sightings: Found = field(default_factory=dict)


def make_scene(turns: Sequence[Said], reply_lines: list[str]) -> Scene:
    """`reply_lines` are lines of history, the most similar first."""
    far, near = (
        "".join(part[::-1]).encode() for part in (reply_lines[_CLOSEST_REPLIES:], reply_lines[:_CLOSEST_REPLIES])
    )
    mentions: dict[int, list[Sighting]] = {NAMES: [], NUMBERS: []}
    for path in (path for said in reversed(turns) for path in _mentions(said)):
        mentions[NUMBERS if is_number(path[0]) else NAMES].append((path, "", 0))
    return Scene(
        "".join(history_line("", said.cut) for said in turns).encode(),
        mentions,
        _their_name(turns),
        far + near,
        len(far),
    )


def own_sources(tail: Tail, history: bytes, conversation: str) -> Sources:
    """A message from another conversation volunteers no detail."""
    history += f"\n {join(tail.units[:-1])}{END}".encode()  # the line so far is the most recent of all

    def count(found: Found) -> Counted:
        return by_first_unit([
            (without_details(path, details, bool(tail.prefix)) if details and voice != conversation else path, "", 0)
            for path, voice, details in found.values()
        ])  # fmt: skip

    sources: Sources = {}
    for order, found, (counts, paths) in _search(tail, history, OWN_ORDERS, _MATCHES, count):
        sources["own", order] = Source(counts, len(history), len(found), paths, order, not sources)
    return sources


def scene_sources(tail: Tail, scene: Scene, agreement: int) -> Sources:
    sources: Sources = {}
    searches = _search(
        tail, scene.turns, SCENE_ORDERS, _MATCHES, lambda found: by_first_unit(found.values()), scene.turn_sightings
    )
    for order, found, (counts, paths) in searches:
        sources["turns", order] = Source(counts, len(scene.turns), len(found), paths, order, not sources)
    return sources | _from_replies(tail, scene, agreement)


def _from_replies(tail: Tail, scene: Scene, agreement: int) -> Sources:
    """As with the model's counts, what the guard holds back must leave no trace."""

    def count(found: Found) -> tuple[Counted, dict[str, int]]:
        counts, paths = by_first_unit([(path, voice, mask >> 1) for path, voice, mask in found.values()], agreement)
        closest: dict[str, int] = {}
        for at, (path, voice, _) in found.items():
            if at < scene.closest_from:  # They come first.
                break
            if (first := path[0]) in paths and (not voice or any(witnesses for _, _, witnesses in paths[first])):
                closest[first] = closest.get(first, 0) + 1
        return (counts, paths), closest

    sources: Sources = {}
    expected: Found = {}
    for order, found, ((counts, paths), closest) in _search(
        tail, scene.replies, SCENE_ORDERS, _REPLY_MATCHES, count, scene.reply_sightings
    ):
        if counts:
            matched = sum(counts.values())
            sources["replies", order] = Source(counts, len(scene.replies), matched, paths, order, not sources)
            sources["closest replies", order] = Source(closest, matched, sum(closest.values()), {}, order)
        if not tail.prefix and len({voice or at for at, (_, voice, _) in found.items()}) > agreement:
            expected = found
    # Where similar replies had a name or a number next, this conversation's own is likely to stand.
    for kind in NAMES, NUMBERS:
        counts, paths = by_first_unit([each for each in scene.mentions[kind] if each[0][0].startswith(tail.prefix)])
        times = sum([is_number(path[0]) == kind for path, _, mask in expected.values() if mask & 0b10])
        sources["mention", kind] = Source(counts, len(expected), times, paths)
    return sources


def name_to_greet(tail: Tail, scene: Scene) -> tuple[str, ...]:
    """The guard lets a model learn little of where a name goes, so the one place where it surely does is a rule."""
    said = "".join(filter(is_word, tail.units))
    return scene.their_name if not tail.prefix and tail.words[0] == START and said in _GREETINGS else ()


def _their_name(turns: Sequence[Said]) -> tuple[str, ...]:
    for said in (said for said in reversed(turns) if not said.mine):
        keys = said.cut.keys
        for place in said.details:
            if not is_number(keys[place]) and "".join(keys[max(place - 3, 0) : place]).endswith(_INTRODUCTIONS):
                return units_of(keys[place])
    return ()


def _search(
    tail: Tail,
    history: bytes,
    lengths: Sequence[int],
    limit: int,
    count: Callable[[Found], T],
    seen: Found | None = None,
) -> Iterator[tuple[int, Found, T]]:
    """What each length of context finds, and its count, which is reused where a longer one finds the same."""
    # With no context and no prefix, the latest words would only be repeated.
    orders = [order for order in lengths if order <= len(tail.units) and (order or tail.prefix)]
    contexts = [join(tail.units[-order:]) if order else "" for order in orders]
    last: tuple[Found, T] | None = None
    for order, found in zip(orders, continuations(history, contexts, tail.prefix, limit, seen), strict=False):
        if not last or last[0].keys() != found.keys():
            last = found, count(found)
        yield order, *last


def _mentions(said: Said) -> Iterator[tuple[str, ...]]:
    """Each run of details, such as a first name with its surname."""
    keys = said.cut.keys
    for place in said.details:
        if place - 1 not in said.details:
            end = next(at for at in range(place, len(keys) + 1) if at not in said.details)
            yield tuple(to_units(keys[place:end]))

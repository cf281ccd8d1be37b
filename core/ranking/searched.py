"""The sources that are found by searching a short text: one's own messages, the latest turns, and similar replies."""

from collections.abc import Iterator, Sequence

from msgspec import Struct, field

from core.ranking.cues import Said
from core.ranking.details import is_number
from core.ranking.features import NAMES, NUMBERS, SEARCH_ORDERS
from core.ranking.paths import Source, Sources, by_first_unit
from core.text.folding import is_word
from core.text.history import Sighting, continuations, history_line, without_details
from core.text.tail import Tail
from core.text.units import END, START, join, to_units, units_of

_MATCHES = 12
_REPLY_MATCHES = 32
_CLOSEST_REPLIES = 16
# Both are written without their spaces and punctuation.
_GREETINGS = ("hi", "hello", "hey", "dear", "thanks", "thankyou", "sorry", "您好", "你好", "好的", "谢谢")
_INTRODUCTIONS = ("iam", "i'm", "nameis", "name's", "thisis", "it's", "regards,", "thanks,", "叫", "我是")


class Scene(Struct):
    """A conversation's latest turns and the replies that followed similar ones, made ready to search at each key."""

    turns: bytes
    mentions: list[Sighting]  # the turns' names and numbers, the latest first
    their_name: tuple[str, ...]  # as they gave it, if they did
    replies: bytes  # the most similar last
    closest_from: int  # where the most similar of them begin
    reply_sightings: dict[int, Sighting] = field(default_factory=dict)


def make_scene(turns: Sequence[Said], reply_lines: list[str]) -> Scene:
    """`reply_lines` are lines of history, the most similar first."""
    far, near = (
        "".join(part[::-1]).encode() for part in (reply_lines[_CLOSEST_REPLIES:], reply_lines[:_CLOSEST_REPLIES])
    )
    mentions: list[Sighting] = [(path, "", 0) for said in reversed(turns) for path in _mentions(said)]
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
    sources: Sources = {}
    for order, found in _search(tail, history, _MATCHES):
        counts, paths = by_first_unit(
            (without_details(path, details, bool(tail.prefix)) if details and voice != conversation else path, "", 0)
            for path, voice, details in found.values()
        )
        sources["own", order] = Source(counts, len(history), len(found), paths, order, not sources)
    return sources


def scene_sources(tail: Tail, scene: Scene, agreement: int) -> Sources:
    sources: Sources = {}
    for order, found in _search(tail, scene.turns, _MATCHES):
        counts, paths = by_first_unit(found.values())
        sources["turns", order] = Source(counts, len(scene.turns), len(found), paths, order, not sources)
    expected: list[Sighting] = []
    for order, found in _search(tail, scene.replies, _REPLY_MATCHES, scene.reply_sightings):
        sightings = [(path, voice, details >> 1) for path, voice, details in found.values()]
        closest = sum(at >= scene.closest_from for at in found)  # They come first.
        counts, paths = by_first_unit(sightings, agreement)
        sources["replies", order] = Source(counts, len(scene.replies), len(found), paths, order, not expected)
        # The wider search has shown which units may be offered. Phrases grow along its paths.
        near: dict[str, int] = {}
        for path, voice, _ in sightings[:closest]:
            if path[0] in counts and (not voice or any(witnesses for *_, witnesses in paths[path[0]])):
                near[path[0]] = near.get(path[0], 0) + 1
        sources["closest replies", order] = Source(near, len(found), closest, {}, order)
        expected = sightings if len(sightings) > 2 or not expected else expected
    # Where similar replies had a name or a number next, this conversation's own is likely to stand.
    for kind in NAMES, NUMBERS:
        counts, paths = by_first_unit(
            each for each in scene.mentions if is_number(each[0][0]) == kind and each[0][0].startswith(tail.prefix)
        )
        times = sum(details & 1 and is_number(path[0]) == kind for path, _, details in expected)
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
    tail: Tail, history: bytes, limit: int, seen: dict[int, Sighting] | None = None
) -> Iterator[tuple[int, dict[int, Sighting]]]:
    # With no context and no prefix, the latest words would only be repeated.
    orders = [order for order in SEARCH_ORDERS if order <= len(tail.units) and (order or tail.prefix)]
    contexts = [join(tail.units[-order:]) if order else "" for order in orders]
    return zip(orders, continuations(history, contexts, tail.prefix, limit, seen), strict=False)


def _mentions(said: Said) -> Iterator[tuple[str, ...]]:
    """Each run of details, such as a first name with its surname."""
    keys = said.cut.keys
    for place in said.details:
        if place - 1 not in said.details:
            end = next(at for at in range(place, len(keys) + 1) if at not in said.details)
            yield tuple(to_units(keys[place:end]))

"""The numbers that the fitted weights are applied to. weights.json is checked against their names and order."""

from typing import Literal

from msgspec import Struct

from core.ranking.evidence import ORDERS, UNFINISHED

# The lengths of context by which one's own messages are searched, and by which turns and replies are.
OWN_ORDERS, SCENE_ORDERS = (0, 1, 2, 5), (0, 1, 2)
NAMES, NUMBERS = 0, 1
LISTED_UNFINISHED = (1, 2, 3)

SourceKind = Literal[
    "context",
    "bigram",
    "skip-gram",
    "vocabulary",
    "word list",
    "pair list",
    "own",
    "turns",
    "closest replies",
    "replies",
    "mention",
]
# A kind and a length. For contexts, and for what is searched, the length is the units of context.
# For the rest, it is how much of a Chinese word is taken to be typed already: 0 where the last word is finished.
SourceName = tuple[SourceKind, int]
SOURCE_NAMES: tuple[SourceName, ...] = (
    *(("context", order) for order in ORDERS),
    ("bigram", 0),
    ("bigram", 1),
    ("skip-gram", 0),
    *(("vocabulary", length) for length in (0, *UNFINISHED)),
    ("pair list", 0),
    *(("word list", length) for length in (0, *LISTED_UNFINISHED)),
    *(("own", order) for order in OWN_ORDERS),
    *(("turns", order) for order in SCENE_ORDERS),
    *(("closest replies", order) for order in SCENE_ORDERS),
    *(("replies", order) for order in SCENE_ORDERS),
    ("mention", NAMES),
    ("mention", NUMBERS),
)


class SourceFeatures(Struct, frozen=True):
    """How much one source has seen."""

    seen: int = 0
    matched: int = 0
    tokens: int = 0  # the sum of its counts
    kinds: int = 0  # how many different units it counted
    top_count: int = 0


class SettingFeatures(Struct):
    """Where the caret is, and how large the model."""

    prefix_length: int
    chinese_word_length: int  # of the word that the caret follows
    at_start: bool
    after_mark: bool
    units_typed: int
    tokens: int
    pairs: int
    repeats: int
    tagged: int


class StepFeatures(Struct):
    """What tells how likely a phrase is to go on with one more unit. Shares, counts and lengths are logarithms."""

    bias: float
    share: float  # of the paths that go on, those that go on with this unit
    doubt: float  # what is left for other units
    going_on: float  # of the phrase's paths, those that go on at all
    mass: float  # the probability that the phrase's paths carry
    support: float  # how many times the unit was seen here
    support_by_doubt: float
    sightings: float  # how many times any unit was
    seen_once: bool
    never_seen: bool  # only a word table suggests it
    context_length: float
    no_context: bool
    han: bool
    han_by_context_length: float
    han_by_support: float


class ConversationFeatures(Struct):
    """How much of a step's weight comes from the conversation, as plain shares."""

    from_turns: float
    from_replies: float
    from_guarded: float


class JointFeatures(Struct):
    """The rest of a step: the last unit and the next, and the model. They recur, so they are worked out once."""

    han_bond: float  # of the listed words that start with the last character, the share that go on with the next
    mark: bool
    after_mark: bool
    number: bool
    long: bool
    after_long: bool
    model_repeats: float  # the share of the model's text that was taught more than once
    model_size: float
    model_tagged: float  # the share that is tagged, in which repeats are not seen


def feature_names() -> dict[str, list[str]]:
    """The mixer's inputs and outputs, and the inputs of a step, each in order."""
    sources = [f"{kind} {length}" for kind, length in SOURCE_NAMES]
    inputs = [f"{source}: {field}" for source in sources for field in SourceFeatures.__struct_fields__]
    return {
        "inputs": [*inputs, *SettingFeatures.__struct_fields__],
        "outputs": [*(f"{source}: {part}" for source in sources for part in ("again", "at all")), "unseen"],
        "step": [
            *StepFeatures.__struct_fields__,
            *ConversationFeatures.__struct_fields__,
            *JointFeatures.__struct_fields__,
        ],
    }

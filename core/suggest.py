"""From the text before the caret to the suggestions for it."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from core.corrections import Corrections, correct
from core.prediction import Prediction, Typist, predict
from core.ranking import wordlists
from core.ranking.choice import choose
from core.ranking.fitness import Barred, barred_runs, fitness, is_barred
from core.ranking.phrases import Phrase, grow
from core.store import Model, Store
from core.text import writing
from core.text.cut import OPENING_CAPITAL
from core.text.history import latest_spelling
from core.text.spelling import Forms
from core.text.tail import Tail, read_tail
from core.text.tokens import tokenise

_SPARE_FIRSTS = 3


class Suggestion(Struct, frozen=True):
    text: str  # with any space that it needs before it
    replaces: str  # the end of the typed text that it takes the place of
    probability: float


class Offer(NamedTuple):
    suggestion: Suggestion
    phrase: Phrase
    corrected: bool  # whether it stands for pinyin or a typo


def warm_up() -> None:
    """Loads the dictionaries, so that the first typist does not wait for them."""
    tokenise("下文")
    wordlists.chinese_words()
    wordlists.english_words()
    wordlists.english_pairs()


def suggest(store: Store, model: Model, text: str, person: str | None = None, limit: int = 5) -> list[Suggestion]:
    """Words and phrases, likeliest first."""
    return [offer.suggestion for offer in rank(store, model, text, person, limit)[1]]


def rank(
    store: Store, model: Model, text: str, typist: Typist = None, limit: int = 5
) -> tuple[Prediction | None, list[Offer]]:
    tail = read_tail(text, model.custom_words)
    if tail is None:
        return None, []
    prediction, offers = _rank_tail(store, model, tail, typist, limit)
    # In Chinese text, no space will come to say that a Latin word is over.
    if tail.prefix and tail.has_chinese and _is_dead_end(prediction, offers):
        return _rank_tail(store, model, tail.finished(), prediction.personal, limit)
    return prediction, offers


def _rank_tail(store: Store, model: Model, tail: Tail, typist: Typist, limit: int) -> tuple[Prediction, list[Offer]]:
    prediction = predict(store, model, tail, typist)
    hidden = tuple(prediction.personal.hidden.decode().splitlines())
    bars = [barred_runs(texts, model.custom_words) for texts in (model.blocked, hidden) if texts]
    is_fit = fitness(tail, bars)
    chosen = choose(candidates(prediction, bars, limit), tail, limit, is_fit)
    corrected: list[Phrase] = []
    if corrections := correct(store, model, prediction):
        corrected = list(islice(filter(is_fit, corrections.phrases), 1 if corrections.modest else limit))
        chosen = _merge(chosen, corrected, corrections, limit)
    slots = [writing.slots(tail, phrase.units) for phrase in chosen]
    forms = read_forms(store, model, {slot for each in slots for slot in each if slot}, prediction)
    texts = [writing.write(tail, phrase.units, its, forms) for phrase, its in zip(chosen, slots, strict=True)]
    return prediction, [
        Offer(_suggestion(tail, text, phrase.probability), phrase, phrase in corrected)
        for phrase, text in zip(chosen, texts, strict=True)
    ]


def candidates(prediction: Prediction, bars: list[Barred], limit: int) -> list[Phrase]:
    tail = prediction.tail
    unwanted = writing.CLOSING if tail.spaced else ()
    firsts = (
        Phrase((unit,), chance)
        for unit, chance in prediction.mixture.ranked()
        if chance > 0 and unit not in unwanted and not (bars and is_barred(tail, (unit,), bars))
    )
    return grow(prediction.mixture, list(islice(firsts, limit + _SPARE_FIRSTS)), prediction.evidence)


def read_forms(store: Store, model: Model, slots: set[str], prediction: Prediction) -> dict[str, Forms]:
    """The model's spellings; and for a name that it knows too little of, the one that it came with."""
    forms = store.evidence.forms(model, slots, prediction.evidence.stamp)
    for slot, known in forms.items():
        if not known.total and (own := latest_spelling(prediction.personal.history, slot)) is not None:
            known = forms[slot] = Forms(1, ((own, 1),))
        if known.counts == ((OPENING_CAPITAL, known.total),) and not wordlists.english_words().count(slot):
            forms[slot] = Forms(1, ((slot if "'" in slot else slot.capitalize(), 1),))
    return forms


def _is_dead_end(prediction: Prediction, offers: list[Offer]) -> bool:
    """The typed word is most likely whole, and nothing on offer goes on from it."""
    word = prediction.tail.prefix
    if any(offer.corrected or offer.phrase.units[0] == word for offer in offers):
        return False
    return not offers or sum(share.of(word) for share in prediction.mixture.shares) > 0.5


def _merge(exact: list[Phrase], corrected: list[Phrase], corrections: Corrections, limit: int) -> list[Phrase]:
    if corrections.modest and exact:
        kept = exact[: max(1, limit - len(corrected))]
        for phrase in corrected:
            phrase.probability = min(phrase.probability, kept[-1].probability)
        return [*kept, *corrected][:limit]
    scaled = [replace(phrase, probability=phrase.probability * corrections.as_typed) for phrase in exact]
    return sorted([*scaled, *corrected], key=lambda phrase: -phrase.probability)[:limit]


def _suggestion(tail: Tail, text: str, probability: float) -> Suggestion:
    begun = "" if tail.replaces else writing.begun_word(tail, text)
    return Suggestion(begun + text, begun or tail.replaces, probability)

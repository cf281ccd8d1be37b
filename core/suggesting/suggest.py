"""From the text before the caret to the suggestions for it."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from core.ranking import wordlists
from core.ranking.choice import choose
from core.ranking.details import details_of
from core.ranking.fitness import Barred, barred_runs, fitness, is_barred
from core.ranking.guard import admitted
from core.ranking.phrases import Phrase, grow
from core.ranking.searched import name_to_greet
from core.ranking.weights import fitted
from core.store import Model, Store
from core.suggesting.corrections import Corrections, correct
from core.suggesting.prediction import Prediction, Query, predict
from core.suggesting.scenes import WholeReply, read_context
from core.text import writing
from core.text.cut import OPENING_CAPITAL, cut_line
from core.text.history import latest_spelling
from core.text.spelling import Forms
from core.text.tail import Tail, read_tail

_SPARE_FIRSTS = 2
_GREETED_BY_NAME = 0.2  # a nominal probability
_MOST_WHOLE = 3


class Suggestion(Struct, frozen=True):
    text: Annotated[str, Meta(description="A word or a phrase, with any space that it needs before it.")]
    replaces: Annotated[str, Meta(description="The end of the typed text that it takes the place of; often empty.")]
    probability: Annotated[float, Meta(description="How likely the model thinks it is, from 0 to 1.")]


class Offer(NamedTuple):
    suggestion: Suggestion
    phrase: Phrase
    corrected: bool  # whether it stands for pinyin or a typo
    whole: WholeReply | None = None


def warm_up() -> None:
    """Loads the dictionaries and the weights, so that the first typist does not wait for them."""
    details_of(cut_line("下文的下文"))
    wordlists.chinese_words()
    wordlists.english_words()
    wordlists.english_pairs()
    fitted()


def suggest(store: Store, model: Model, query: Query, limit: int = 5) -> list[Suggestion]:
    """Any whole replies, then words and phrases, each likeliest first."""
    return [offer.suggestion for offer in rank(store, model, query, limit)[1]]


def rank(store: Store, model: Model, query: Query, limit: int = 5) -> tuple[Prediction | None, list[Offer]]:
    tail = read_tail(query.text, model.custom_words)
    if tail is None:
        return None, []
    prediction, offers = _rank_tail(store, model, query, tail, limit)
    # In Chinese text, no space will come to say that a Latin word is over.
    if tail.prefix and tail.has_chinese and _is_dead_end(prediction, offers):
        return _rank_tail(store, model, prediction.query, tail.finished(), limit)
    return prediction, offers


def _rank_tail(store: Store, model: Model, query: Query, tail: Tail, limit: int) -> tuple[Prediction, list[Offer]]:
    prediction = predict(store, model, query, tail)
    hidden = tuple(prediction.personal.hidden.decode().splitlines())
    bars = [barred_runs(texts, model.custom_words) for texts in (model.blocked, hidden) if texts]
    is_fit = fitness(tail, bars)
    whole = _whole_replies(store, model, query, tail, bars, limit) if query.context and not query.text.strip() else []
    said, limit = {offer.phrase.units for offer in whole}, limit - len(whole)
    phrases = candidates(prediction, bars, limit, model.agreement)
    chosen = choose(phrases, tail, limit, (lambda each: each.units not in said and is_fit(each)) if said else is_fit)
    if query.context and (name := name_to_greet(tail, read_context(store, model, query.context).scene)):
        chosen = _with_name(chosen, Phrase(name, _GREETED_BY_NAME), limit, is_fit)
    corrected: list[Phrase] = []
    if corrections := correct(store, model, prediction):
        corrected = list(islice(filter(is_fit, corrections.phrases), 1 if corrections.modest else limit))
        chosen = _merge(chosen, corrected, corrections, limit)
    headwords = [writing.headwords(tail, phrase.units) for phrase in chosen]
    forms = read_forms(store, model, {headword for each in headwords for headword in each if headword}, prediction)
    texts = [writing.write(tail, phrase.units, its, forms) for phrase, its in zip(chosen, headwords, strict=True)]
    offers = [
        Offer(_suggestion(tail, text, phrase.probability), phrase, phrase in corrected)
        for phrase, text in zip(chosen, texts, strict=True)
    ]
    return prediction, whole + offers


def _whole_replies(store: Store, model: Model, query: Query, tail: Tail, bars: list[Barred], limit: int) -> list[Offer]:
    """For an empty box. Some places are left for first words, which are right far more often."""
    offers = []
    for reply in read_context(store, model, query.context).whole_replies:
        if not is_barred(tail, reply.units, bars):
            phrase = Phrase(reply.units, reply.probability)
            offers.append(Offer(Suggestion(reply.text, "", reply.probability), phrase, False, reply))
    return offers[: min(limit * 3 // 5, _MOST_WHOLE)] or [each for each in offers[:1] if each.phrase.probability > 0.5]


def candidates(prediction: Prediction, bars: list[Barred], limit: int, agreement: int) -> list[Phrase]:
    tail = prediction.tail
    unwanted = writing.CLOSING if tail.spaced else ()
    firsts = (
        Phrase((unit,), chance)
        for unit, chance in prediction.mixture.ranked()
        if chance > 0 and unit not in unwanted and not (bars and is_barred(tail, (unit,), bars))
    )
    return grow(prediction.mixture, list(islice(firsts, limit + _SPARE_FIRSTS)), prediction.evidence, agreement)


def read_forms(store: Store, model: Model, headwords: set[str], prediction: Prediction) -> dict[str, Forms]:
    """The model's spellings, or else the conversation's or the typist's. A name seen only first keeps its capital."""
    forms = store.evidence.forms(model, headwords, prediction.evidence.stamp)
    context = prediction.query.context
    turns = read_context(store, model, context).scene.turns if context else b""
    for headword, known in forms.items():
        if known.provenance and not admitted(f"{known.total} {known.provenance}", model.agreement):
            known = forms[headword] = Forms(0)  # Its spelling would show that somebody had used it.
        if not known.total and (own := latest_spelling(prediction.personal.history + turns, headword)) is not None:
            known = forms[headword] = Forms(1, counts=((own, 1),))
        if known.counts == ((OPENING_CAPITAL, known.total),) and not wordlists.english_words().count(headword):
            forms[headword] = Forms(1, counts=((headword if "'" in headword else headword.capitalize(), 1),))
    return forms


def _with_name(chosen: list[Phrase], name: Phrase, limit: int, is_fit: Callable[[Phrase], bool]) -> list[Phrase]:
    if any(phrase.units[: len(name.units)] == name.units for phrase in chosen) or not is_fit(name):
        return chosen
    return sorted([*chosen[: limit - 1], name], key=lambda phrase: -phrase.probability)


def _is_dead_end(prediction: Prediction, offers: list[Offer]) -> bool:
    """Whether the half-typed word is most likely whole already, and no suggestion continues after it."""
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

"""The chat page: one's own messages, and suggestions while typing. What the other side said stays in the browser."""

from flask import Blueprint, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from core.errors import NotFound
from core.store.messages import MAX_MESSAGES, Message
from core.store.sentences import Sentence
from core.suggesting.prediction import Query
from core.suggesting.suggest import rank, suggest
from core.text.sentence import one_line
from web.access import Right, charge, current_caller, current_model, current_store, idempotency_key, requires, teach_for
from web.access.visit import current_visit
from web.pages.layout import is_htmx
from web.pages.typed import typed_query

blueprint = Blueprint("chat", __name__)

# What to click on an empty page: the text, and for Chinese what it means.
_EXAMPLES = {
    "default": [
        ("今天天气", "Today’s weather…"),
        ("请问", "May I ask…"),
        ("Thank you for ", ""),
        ("Could you ", ""),
    ],
    "textbook": [("我喜欢吃", "I like to eat…"), ("她", "She…"), ("他不", "He does not…")],
}
_INCOMING_EXAMPLES = {
    "default": [
        ("Hi, my order still hasn't arrived. Can you check?", ""),
        ("请问什么时候发货", "When will it ship?"),
        ("Are you free for dinner tonight?", ""),
        ("这个周末有空一起吃饭吗", "A meal this weekend?"),
    ],
}


@blueprint.get("/")
@requires(Right.TYPE)
def page() -> str:
    return _render_page()


@blueprint.post("/chat/suggestions")
@requires(Right.TYPE)
def suggestions() -> str:
    """Called at every key, so it goes round Flask's template context and has no words to translate."""
    visit = current_visit()
    _, offers = rank(visit.services.store, visit.model(), typed_query(visit))
    return current_app.jinja_env.get_template("chat/suggestions.html").render(offers=offers)


@blueprint.post("/chat/messages")
@requires(Right.TYPE)
def send() -> ResponseReturnValue:
    text = request.form.get("text", "")
    charge([text])
    messages, model, person = current_store().messages, current_model(), current_caller().person
    learn, conversation = "unlearned" not in request.form, request.form.get("conversation")
    id = messages.send(model, person, text, learn, idempotency_key(), conversation).id
    # A retry finds the first attempt's message, which may have been learned against this wish, or deleted since.
    try:
        return _show(messages.get(model, person, id) if learn else messages.unlearn(model, person, id))
    except NotFound:
        return _show(messages.send(model, person, text, learn, conversation=conversation))


@blueprint.post("/chat/messages/<id>/delete")
@requires(Right.TYPE)
def delete(id: str) -> str:
    messages, model, person = current_store().messages, current_model(), current_caller().person
    message = messages.get(model, person, id)
    values = {"deleted": message, "sentence": _shared([message]).get(id)}
    messages.delete(model, person, id)
    return render_template("chat/deleted.html", model=model, **values) if is_htmx() else _render_page(**values)


@blueprint.post("/chat/messages/<id>/unlearn")
@requires(Right.TYPE)
def unlearn(id: str) -> ResponseReturnValue:
    return _show(current_store().messages.unlearn(current_model(), current_caller().person, id))


@blueprint.post("/chat/messages/<id>/teach")
@requires(Right.TEACH)
def teach(id: str) -> ResponseReturnValue:
    store, model, person = current_store(), current_model(), current_caller().person
    message = store.messages.get(model, person, id)
    if not is_htmx() and "confirmed" not in request.form:  # htmx has asked already.
        return _render_page(to_teach=message)
    if not _shared([message]):
        teach_for(person, [message.text])
    return _show(message)


@blueprint.post("/chat/sentences/<id>/remove")
@requires(Right.TYPE)
def remove_sentence(id: str) -> ResponseReturnValue:
    current_store().sentences.forget(current_model(), id, current_caller().person)
    return render_template("chat/sentence_removed.html") if is_htmx() else _back_to_page()


def _render_page(**values: object) -> str:
    store, model = current_store(), current_model()
    messages = store.messages.all(model, current_caller().person)
    is_untaught = not store.counts.totals(model).sentences
    return render_template(
        "chat/page.html",
        model=model,
        messages=messages,
        shared=_shared(messages) if messages else {},
        is_untaught=is_untaught,
        examples=[] if is_untaught else _EXAMPLES.get(model.name) or _likely_openings(),
        incoming_examples=[] if is_untaught else _INCOMING_EXAMPLES.get(model.name, []),
        **values,
    )


def _show(message: Message) -> ResponseReturnValue:
    if not is_htmx():
        return _back_to_page()
    return render_template("chat/messages.html", model=current_model(), messages=[message], shared=_shared([message]))


def _back_to_page() -> ResponseReturnValue:
    return redirect(url_for("chat.page", model=current_model().name), 303)


def _shared(messages: list[Message]) -> dict[str, Sentence]:
    """For the id of each message that the caller has lately taught to everyone, its sentence."""
    taught = current_store().sentences.by_author(current_model(), current_caller().person, 0, MAX_MESSAGES)
    by_text = {sentence.text: sentence for sentence in reversed(taught)}
    return {message.id: found for message in messages if (found := by_text.get(one_line(message.text)))}


def _likely_openings() -> list[tuple[str, str]]:
    return [(opening.text, "") for opening in suggest(current_store(), current_model(), Query(""), limit=3)]

"""The chat page: a conversation of one's own messages, and suggestions while typing."""

from flask import Blueprint, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from core.store.messages import MAX_MESSAGES, Message
from core.suggesting.prediction import Query
from core.suggesting.suggest import suggest
from web.access import Right, charge, current_caller, current_model, current_store, idempotency_key, requires
from web.access.visit import current_visit
from web.pages.layout import is_htmx

blueprint = Blueprint("chat", __name__)

# What to click on an empty page: the text, and for Chinese what it means.
_EXAMPLES = {
    "default": [
        ("今天天气", "Today’s weather…"),
        ("我想", "I would like…"),
        ("请问", "May I ask…"),
        ("Thank you for ", ""),
        ("Could you ", ""),
        ("I'm looking ", ""),
    ],
    "textbook": [("我喜欢吃", "I like to eat…"), ("她", "She…"), ("他不", "He does not…")],
}


@blueprint.get("/")
@requires(Right.TYPE)
def page() -> str:
    store, model = current_store(), current_model()
    messages = store.messages.all(model, current_caller().person)
    is_untaught = not store.counts.totals(model).sentences
    return render_template(
        "chat/page.html",
        model=model,
        messages=messages,
        shared=_shared_texts() if messages else set(),
        is_untaught=is_untaught,
        examples=[] if is_untaught else _EXAMPLES.get(model.name) or _likely_openings(),
    )


@blueprint.post("/chat/suggestions")
@requires(Right.TYPE)
def suggestions() -> str:
    """Called at every key, so it goes round Flask's template context and has no words to translate."""
    visit = current_visit()
    query = Query(visit.request.form.get("text", ""), visit.caller().person)
    found = suggest(visit.services.store, visit.model(), query)
    return current_app.jinja_env.get_template("chat/suggestions.html").render(suggestions=found)


@blueprint.post("/chat/messages")
@requires(Right.TYPE)
def send() -> ResponseReturnValue:
    text = request.form.get("text", "")
    charge([text])
    message = current_store().messages.send(
        current_model(), current_caller().person, text, learn="unlearned" not in request.form, once=idempotency_key()
    )
    return _show(message, shared=set())


@blueprint.post("/chat/messages/<id>/delete")
@requires(Right.TYPE)
def delete(id: str) -> ResponseReturnValue:
    current_store().messages.delete(current_model(), current_caller().person, id)
    return "" if is_htmx() else _back_to_page()


@blueprint.post("/chat/messages/<id>/unlearn")
@requires(Right.TYPE)
def unlearn(id: str) -> ResponseReturnValue:
    return _show(current_store().messages.unlearn(current_model(), current_caller().person, id), _shared_texts())


@blueprint.post("/chat/messages/<id>/teach")
@requires(Right.TEACH)
def teach(id: str) -> ResponseReturnValue:
    store, model, person = current_store(), current_model(), current_caller().person
    message = store.messages.get(model, person, id)
    if message.text not in _shared_texts():
        charge([message.text])
        store.sentences.teach(model, [message.text], person, idempotency_key())
    return _show(message, shared={message.text})


def _show(message: Message, shared: set[str]) -> ResponseReturnValue:
    if not is_htmx():
        return _back_to_page()
    return render_template("chat/messages.html", model=current_model(), messages=[message], shared=shared)


def _back_to_page() -> ResponseReturnValue:
    return redirect(url_for("chat.page", model=current_model().name), 303)


def _shared_texts() -> set[str]:
    """What the caller has lately taught to everyone."""
    taught = current_store().sentences.by_author(current_model(), current_caller().person, 0, MAX_MESSAGES)
    return {sentence.text for sentence in taught}


def _likely_openings() -> list[tuple[str, str]]:
    return [(opening.text, "") for opening in suggest(current_store(), current_model(), Query(""), limit=3)]

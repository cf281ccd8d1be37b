"""The chat page: a conversation of one's own messages, and suggestions while typing."""

from flask import Blueprint, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from core.errors import NotFound
from core.store.messages import MAX_MESSAGES, Message
from core.suggesting.prediction import Query
from core.suggesting.suggest import suggest
from core.text.sentence import one_line
from web.access import Right, charge, current_caller, current_model, current_store, idempotency_key, requires, teach_for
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
    return _render_page()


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
    messages, model, person = current_store().messages, current_model(), current_caller().person
    learn = "unlearned" not in request.form
    id = messages.send(model, person, text, learn, idempotency_key()).id
    # A retry finds the first attempt's message, which may have been learned against this wish, or deleted since.
    try:
        return _show(messages.get(model, person, id) if learn else messages.unlearn(model, person, id))
    except NotFound:
        return _show(messages.send(model, person, text, learn))


@blueprint.post("/chat/messages/<id>/delete")
@requires(Right.TYPE)
def delete(id: str) -> str:
    messages, model, person = current_store().messages, current_model(), current_caller().person
    message = messages.get(model, person, id)
    values = {"deleted": message, "sentence_id": _shared([message]).get(id)}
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
        **values,
    )


def _show(message: Message) -> ResponseReturnValue:
    if not is_htmx():
        return _back_to_page()
    return render_template("chat/messages.html", model=current_model(), messages=[message], shared=_shared([message]))


def _back_to_page() -> ResponseReturnValue:
    return redirect(url_for("chat.page", model=current_model().name), 303)


def _shared(messages: list[Message]) -> dict[str, str]:
    """For the id of each message that the caller has lately taught to everyone, the id of its sentence."""
    taught = current_store().sentences.by_author(current_model(), current_caller().person, 0, MAX_MESSAGES)
    ids = {sentence.text: sentence.id for sentence in reversed(taught)}
    return {message.id: id for message in messages if (id := ids.get(one_line(message.text)))}


def _likely_openings() -> list[tuple[str, str]]:
    return [(opening.text, "") for opening in suggest(current_store(), current_model(), Query(""), limit=3)]

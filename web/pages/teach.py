"""The teach page: sentences for everyone's suggestions, how they were cut, and the counts that they moved."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from core.errors import Invalid, TooLarge
from core.store.sentences import MAX_BATCH
from core.text.sentence import MAX_SENTENCE_CHARS, clean_sentence
from core.text.tokens import Token, tokenise, visible
from web.access import Right, current_caller, current_model, current_store, requires, studied_model, teach_for
from web.pages.layout import is_htmx, paging
from web.pages.shown_model import shown_model

blueprint = Blueprint("teach", __name__, url_prefix="/teach")

_SENTENCES_SHOWN = 20
_PAIRS_SHOWN = 12
# The largest batch, in characters of four bytes, each written as %XX.
_MAX_BODY = MAX_BATCH * (MAX_SENTENCE_CHARS + 2) * 12


class Move(NamedTuple):
    first: str
    second: str
    before: int
    after: int


class Lesson(NamedTuple):
    tokens: list[Token]
    moves: list[Move]
    more_moves: int
    withheld: bool


@blueprint.get("")
@requires(Right.TYPE)
def page() -> str:
    return _render("teach/page.html")


@blueprint.post("")
@requires(Right.TEACH, max_body=_MAX_BODY)
def teach() -> str:
    lines = _sentences_in(request.form.get("text", ""))
    ids = teach_for(current_caller().person, lines)
    stored = current_store().sentences.read(current_model(), list(map(int, ids)))
    withheld = {record.text for _, record in stored if record.is_withheld}
    template = "teach/taught.html" if is_htmx() else "teach/page.html"
    return _render(
        template, lessons=_lessons(lines, withheld), taught=len(lines), withheld=sum(line in withheld for line in lines)
    )


@blueprint.get("/sentences")
@requires(Right.TYPE)
def sentences() -> str:
    return _render("teach/sentences.html")


@blueprint.post("/sentences/<id>/remove")
@requires(Right.TYPE)  # What one has taught stays removable after the model is closed to teaching.
def remove(id: str) -> ResponseReturnValue:
    current_store().sentences.forget(shown_model(), id, current_caller().person)
    if is_htmx():
        return _render("teach/sentences.html")
    return redirect(url_for("teach.page", model=current_model().name, page=request.args.get("page")), 303)


def _sentences_in(text: str) -> list[str]:
    """A refusal numbers the lines as the box shows them, blank ones included."""
    lines = {number: line for number, line in enumerate(text.splitlines(), 1) if visible(line).strip()}
    if not lines:
        raise Invalid("There is nothing to teach. Type or paste some sentences, one a line.")
    if len(lines) > MAX_BATCH:
        raise TooLarge(
            "That is {count} lines, and the limit is {limit} at a time. Teach them in parts, or import a file.",
            count=len(lines),
            limit=MAX_BATCH,
        )
    for number, line in lines.items():
        try:
            lines[number] = clean_sentence(line)
        except Invalid as error:
            raise type(error)("Line {number}: {cause} Nothing was taught.", number=number, cause=error) from None
    return list(lines.values())


def _render(template: str, **values: object) -> str:
    """Each of this page's templates shows a page of the caller's own sentences."""
    store, model, person = current_store(), current_model(), current_caller().person
    total = store.sentences.count_by(model, person)
    pager = paging(total)
    own = store.sentences.by_author(model, person, pager.offset, pager.size)
    return render_template(template, model=model, own=own, total=total, pager=pager, **values)


def _lessons(lines: list[str], withheld: set[str]) -> list[Lesson]:
    """The first lines' cuts, and each pair's count before and after its line, worked back from what it is now."""
    model = studied_model()
    cuts = [tokenise(line, model.custom_words) for line in lines]
    pairs = [Counter((a.key, b.key) for a, b in pairwise(cut) if a.key and b.key) for cut in cuts]
    wanted = list({pair for line in pairs[:_SENTENCES_SHOWN] for pair in list(line)[:_PAIRS_SHOWN]})
    counts = Counter(
        dict(zip(wanted, (n or 0 for n in current_store().counts.occurrences(model, wanted)), strict=True))
    )
    for line in pairs:
        counts.subtract(line)

    lessons = []
    for text, cut, line in zip(lines[:_SENTENCES_SHOWN], cuts, pairs, strict=False):
        typed = {token.key: token.text for token in reversed(cut)}
        moves = []
        for (first, second), added in list(line.items())[:_PAIRS_SHOWN]:
            before = max(counts[first, second], 0)  # Somebody may have removed a sentence meanwhile.
            moves.append(Move(typed[first], typed[second], before, before + added))
        counts.update(line)
        lessons.append(Lesson(cut, moves, len(line) - len(moves), text in withheld))
    return lessons

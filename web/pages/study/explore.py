"""The model explorer. It reads a model's shared counts, as far as the caller may see them, and nobody's messages."""

import math

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from core.errors import Invalid
from core.study.explore import lesson
from core.study.explore.scoring import score_sentence
from core.study.explore.table import MAX_PAD_CHARS, MAX_TABLE_WORDS, model_table, scratch_table
from core.study.explore.walk import follower_tree
from core.study.skipgrams.inspection import check_length
from core.suggesting.language_model import generate
from core.text.folding import is_han, is_word
from core.text.sentence import clean_sentence
from core.text.tokens import tokenise
from web.access import Right, current_store, requires, studied_model
from web.language import current_language
from web.pages.layout import is_htmx
from web.pages.study.pictures.graph import Graph
from web.pages.study.queries import Form, answer, read_form, whole_number

blueprint = Blueprint("explore", __name__, url_prefix="/explore")

MAX_WORD_CHARS = 200
MAX_SCORED_CHARS = 500
MAX_SEED = 2**32 - 1
_FOLLOWERS_A_PAGE = 12
_MOST_FREQUENT = 10
_TRAIL_WORDS = 12
_SURPRISE_BITS = (2, 4, 7, 10)  # Where each colour gives way to the next.
_PAD_EXAMPLE = "我 爱 吃 苹果\n我 爱 吃 香蕉\n我 喜欢 吃 苹果"


@blueprint.context_processor
def _limits() -> dict[str, object]:
    return {"max_scored_chars": MAX_SCORED_CHARS, "max_pad_chars": MAX_PAD_CHARS, "max_seed": MAX_SEED}


@blueprint.app_template_filter()
def surprise(probability: float) -> str:
    """The class that colours a token."""
    if not probability:
        return "surprise-unseen"
    return f"surprise-{sum(-math.log2(probability) > bits for bits in _SURPRISE_BITS)}"


@blueprint.route("", methods=["GET", "POST"])
@requires(Right.READ)
def page() -> ResponseReturnValue:
    form = read_form(word="", trail="", page="1")
    shared = {"word": form["word"]} if form["word"].strip() else {}

    def work() -> dict[str, object]:
        return _word(form) if is_htmx() else _word(form) | _overview()

    return answer("explore/words", form, work, shared=shared)


@blueprint.route("/sentence", methods=["GET", "POST"])
@requires(Right.READ)
def sentence() -> ResponseReturnValue:
    model = studied_model()
    is_chinese = current_language() == "zh" or model.name == "textbook"
    form = read_form(text="我喜欢吃葡萄" if is_chinese else "Thank you for your purple help")

    def work() -> dict[str, object]:
        line = _line(form["text"])
        return {"score": score_sentence(current_store(), model, line)}

    return answer("explore/sentence", form, work, shared=form)


@blueprint.route("/generate", methods=["GET", "POST"])
@requires(Right.READ)
def generated() -> ResponseReturnValue:
    form = read_form(start="", seed="1")

    def work() -> dict[str, object]:
        store, model, seed = current_store(), studied_model(), whole_number(form, "seed", 0)
        if seed > MAX_SEED:
            raise Invalid("The largest seed is {limit}. Choose a smaller one.", limit=f"{MAX_SEED:,}")
        text = generate(store, model, seed, _line(form["start"]))
        return {"text": text, "seed": seed, "score": score_sentence(store, model, text)}

    return answer("explore/generate", form, work, shared=form)


@blueprint.route("/pad", methods=["GET", "POST"])
@requires(Right.READ)
def scratch_pad() -> ResponseReturnValue:
    form = read_form(text=_PAD_EXAMPLE)
    return answer("explore/pad", form, lambda: {"table": scratch_table(form["text"])}, shared=form)


@blueprint.get("/about")
@requires(Right.READ)
def about() -> str:
    return render_template("explore/about.html", lesson=lesson, guesses=[lesson.guess(n) for n in (1, 2, 3)])


def _line(text: str) -> str:
    check_length(text, MAX_SCORED_CHARS)
    return clean_sentence(text) if tokenise(text) else ""


def _overview() -> dict[str, object]:
    store, model = current_store(), studied_model()
    totals = store.counts.totals(model)
    return {
        "totals": totals,
        "top_words": store.counts.top_words(model, _MOST_FREQUENT),
        "top_pairs": store.counts.top_pairs(model, _MOST_FREQUENT),
        "table": model_table(store, model) if 0 < totals.words <= MAX_TABLE_WORDS else None,
    }


def _word(form: Form) -> dict[str, object]:
    store, model = current_store(), studied_model()
    check_length(form["word"], MAX_WORD_CHARS)
    word = form["word"].strip() or _frequent_word()
    offset = (whole_number(form, "page", 1) - 1) * _FOLLOWERS_A_PAGE
    followers = store.counts.followers(model, word, offset, _FOLLOWERS_A_PAGE)
    if offset and offset >= followers.kinds:
        last = max(math.ceil(followers.kinds / _FOLLOWERS_A_PAGE), 1)
        raise Invalid("The last page is number {last}. Choose one up to that.", last=last)
    tree = follower_tree(store, model, word)
    return {
        "word": word,
        "trail": [each[:MAX_WORD_CHARS] for each in form["trail"].split()[-_TRAIL_WORDS:]],
        "followers": followers,
        "offset": offset,
        "page_number": offset // _FOLLOWERS_A_PAGE + 1,
        "graph": Graph(tree) if tree.branches and followers.total else None,
        "pieces": [token.text for token in tokenise(word, model.custom_words)],
    }


def _frequent_word() -> str:
    """One to begin with: in the reader's language if there is one, and with several followers to draw."""
    store, model, reads_chinese = current_store(), studied_model(), current_language() == "zh"

    def appeal(word: str) -> tuple[bool, int, bool]:
        kinds = store.counts.followers(model, word, limit=0).kinds
        return is_word(word), min(kinds, 4), is_han(word) == reads_chinese

    return max((word for word, _ in store.counts.top_words(model, _MOST_FREQUENT)), key=appeal, default="")

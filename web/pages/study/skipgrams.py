"""The skip-gram inspector. Its one piece of state is the chosen gram, which decides the window and the pages shown."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from flask import Blueprint, Response
from flask.typing import ResponseReturnValue
from msgspec import json

from core.errors import Invalid, NotFound
from core.store import Model
from core.study.skipgrams import coverage as coverage_limits
from core.study.skipgrams.coverage import check_coverage, measure_coverage
from core.study.skipgrams.download import MAX_ROWS, as_csv, describe, download_rows
from core.study.skipgrams.inspection import LEFT_SYMBOL, MAX_N, MAX_TEXT_CHARS, RIGHT_SYMBOL, Inspection
from core.study.skipgrams.positions import Gram, Positions, skips
from web.access import Right, charge_measuring, current_caller, current_model, current_store, requires
from web.language import current_language, translate
from web.pages.study.pictures.arcs import ArcPicture
from web.pages.study.queries import Form, answer, read_form, whole_number

blueprint = Blueprint("skipgrams", __name__, url_prefix="/skipgrams")

EXAMPLES = {"en": "Insurgents killed in ongoing fighting", "zh": "叛乱分子在持续战斗中丧生"}
_EVERYDAY_EXAMPLES = {"en": "I really like it", "zh": "我也很喜欢你"}  # The starter model has counts for these.
_OPTIONS = {"pad_left": "", "pad_right": "", "left_symbol": LEFT_SYMBOL, "right_symbol": RIGHT_SYMBOL}
_CHOICE = {"gram": "", "window": ""}
_OFF = ("", "0", "false", "no", "off")
_COVERAGE_EXAMPLES = {
    "en": {
        "training": "I really like green tea\nShe drinks hot black coffee\nWe met at the old railway station",
        "test": "I like tea\nShe drinks coffee\nWe met at the station\nI like coffee",
    },
    "zh": {
        "training": "我非常喜欢喝绿茶\n她每天早上都喝咖啡\n我们明天在车站见面",
        "test": "我喜欢绿茶\n她喝咖啡\n我们在车站见面\n我喜欢咖啡",
    },
}
_LIVE_COVERAGE_CHARS = 2_000  # Measured as they are typed. More would count against the rate limit.
_GRAMS_A_PAGE = 40
_COMBINATIONS_A_PAGE = 10
_CHART_BARS = 8


class Row(NamedTuple):
    number: int  # Its rank, from 1.
    gram: Gram
    skips: int
    seen: int | None


class Page(NamedTuple):
    rows: list[Row]
    among: range  # The ranks on all pages.
    size: int


@blueprint.context_processor
def _examples_and_limits() -> dict[str, object]:
    return {
        "examples": [*EXAMPLES.values(), _EVERYDAY_EXAMPLES[current_language()]],
        "max_text_chars": MAX_TEXT_CHARS,
        "max_n": MAX_N,
        "max_rows": MAX_ROWS,
        "coverage_limits": coverage_limits,
        "live_chars": _LIVE_COVERAGE_CHARS,
    }


@blueprint.route("", methods=["GET", "POST"])
@requires(Right.PUBLIC)
def page() -> ResponseReturnValue:
    form = _read_form()
    shared = {name: value for name, value in form.items() if value != (_OPTIONS | _CHOICE).get(name)}
    return answer("skipgrams/inspector", form, lambda: _inspect(form), shared=shared, anchor="#window")


@blueprint.route("/skipgrams.csv", methods=["GET", "POST"])
@requires(Right.PUBLIC)
def download_csv() -> Response:
    return _attachment(as_csv(_inspection(_read_form(), _readable_model())), "csv", "text/csv")


@blueprint.route("/skipgrams.json", methods=["GET", "POST"])
@requires(Right.PUBLIC)
def download_json() -> Response:
    inspection = _inspection(_read_form(), _readable_model())
    return _attachment(json.encode(describe(inspection, 0, download_rows(inspection))), "json", "application/json")


@blueprint.route("/coverage", methods=["GET", "POST"])
@requires(Right.PUBLIC, max_body=2 * 1024 * 1024)  # A form spends nine bytes on a Chinese character.
def coverage() -> ResponseReturnValue:
    form = read_form(**_COVERAGE_EXAMPLES[current_language()], n="2")

    def work() -> dict[str, object]:
        training, test, n = form["training"], form["test"], whole_number(form, "n", 1)
        check_coverage(training, test, n)
        charge_measuring(len(training) + len(test))
        return {"coverage": measure_coverage(training, test, n)}

    return answer("skipgrams/coverage", form, work, shared=None)


def _read_form() -> Form:
    form = read_form(text=EXAMPLES[current_language()], n="2", k="2", **_OPTIONS, **_CHOICE)
    return form | {name: "" if form[name].lower() in _OFF else "1" for name in ("pad_left", "pad_right")}


def _readable_model() -> Model | None:
    """Anybody may inspect a text. A model that is private or missing only adds no counts."""
    try:
        model = current_model()
    except NotFound:
        return None
    return model if current_caller().may(Right.READ, model) else None


def _inspection(form: Form, model: Model | None) -> Inspection:
    left, right = (form[f"{side}_symbol"].strip() if form[f"pad_{side}"] else None for side in ("left", "right"))
    n, k = whole_number(form, "n", 1), whole_number(form, "k", 0)
    return Inspection(form["text"], n, k, left, right, model.custom_words if model else ())


def _inspect(form: Form) -> dict[str, object]:
    model = _readable_model()
    inspection = _inspection(form, model)
    positions, note = inspection.positions, inspection.note()
    found = {"inspection": inspection, "model": model, "note": note and translate(note.template, **note.values)}
    if not positions.total:
        return dict(found)
    rank = _chosen_rank(form, positions)
    chosen = positions.at(rank)
    window = positions.window(chosen[0])
    combinations = _page(inspection, model, positions.ranks(window.start), rank, _COMBINATIONS_A_PAGE)
    listing = _page(inspection, model, range(positions.total), rank, _GRAMS_A_PAGE)
    needed = [window[-1], *(position for row in combinations.rows + listing.rows for position in row.gram)]
    return {
        **found,
        "number": rank + 1,
        "chosen": chosen,
        "window": window,
        "combinations": combinations,
        "listing": listing,
        "picture": ArcPicture([token.text for token in inspection.tokens], needed),
        "by_skips": list(_by_skips(positions)),
        "growth": _growth(positions),
        "download_rows": download_rows(inspection),
    }


def _chosen_rank(form: Form, positions: Positions) -> int:
    if form["gram"]:
        number = whole_number(form, "gram", 1)
        if number > positions.total:
            raise Invalid("The last skip-gram is number {total}. Choose one up to that.", total=f"{positions.total:,}")
        return number - 1
    if form["window"]:  # After the last comes the first again.
        return positions.ranks((whole_number(form, "window", 1) - 1) % positions.windows).start
    return min(positions.k, 1)  # The second gram is the first that skips, and so makes the better opening picture.


def _page(inspection: Inspection, model: Model | None, among: range, rank: int, size: int) -> Page:
    """The page that holds this rank."""
    first = rank - (rank - among.start) % size
    grams = list(inspection.positions.slice(first, min(size, among.stop - first)))
    keys = [[inspection.tokens[position].key for position in gram] for gram in grams]
    seen = current_store().counts.occurrences(model, keys) if model else [None] * len(grams)
    rows = [Row(first + index + 1, gram, skips(gram), seen[index]) for index, gram in enumerate(grams)]
    return Page(rows, among, size)


def _by_skips(positions: Positions) -> Iterator[tuple[int, int, int]]:
    """The fewest skips, the most, and how many grams have so many. A large k is cut into bands."""
    for below, most in pairwise([-1, *_steps(positions.k)]):
        yield below + 1, most, positions.total_up_to(most) - positions.total_up_to(below)


def _growth(positions: Positions) -> list[tuple[int, int]]:
    """The total at each k, a little past the one chosen."""
    steps = _steps(min(positions.largest_k, max(positions.k, _CHART_BARS - 1)))
    return [(k, positions.total_up_to(k)) for k in steps]


def _steps(last: int) -> list[int]:
    return sorted({last * step // (_CHART_BARS - 1) for step in range(_CHART_BARS)})


def _attachment(content: bytes, suffix: str, mimetype: str) -> Response:
    disposition = f'attachment; filename="skipgrams.{suffix}"'
    return Response(content, mimetype=mimetype, headers={"Content-Disposition": disposition})

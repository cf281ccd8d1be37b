"""What the inspector's and the explorer's views share: a form, an answer beside it, and an address for the two."""

import re
from collections.abc import Callable, Mapping
from urllib.parse import urlencode

from flask import make_response, redirect, render_template, request
from flask.typing import ResponseReturnValue

from core.errors import Invalid, RateLimited, TooLarge
from core.text.folding import narrow
from web.access.visit import DEFAULT_MODEL, current_visit
from web.errors import status_of
from web.language import translate
from web.pages.layout import is_htmx

MAX_SHARED_QUERY_BYTES = 1500
_MAX_DIGITS = 400  # More than any total of skip-grams has.

Form = dict[str, str]


def read_form(**defaults: str) -> Form:
    """From the address or the body alike."""
    return {name: request.values.get(name, default).replace("\r\n", "\n") for name, default in defaults.items()}


def whole_number(form: Form, name: str, least: int) -> int:
    digits = narrow(form[name]).strip()
    if re.fullmatch(r"\d{1,3}(,\d{3})+", digits):  # As the pages print them.
        digits = digits.replace(",", "")
    if len(digits) > _MAX_DIGITS:
        raise TooLarge("“{name}” may have up to {limit} digits. Give a smaller number.", name=name, limit=_MAX_DIGITS)
    if not digits.isdecimal() or int(digits) < least:
        raise Invalid("“{name}” must be a whole number, {least} or more.", name=name, least=least)
    return int(digits)


def answer(
    template: str,
    form: Form,
    work: Callable[[], Mapping[str, object]],
    *,
    shared: Form | None,
    anchor: str = "",
) -> ResponseReturnValue:
    """Renders `TEMPLATE_answer.html` for htmx, and otherwise `TEMPLATE.html`, which includes it.

    `shared` is the query by which this answer can be had again. It becomes the address, if it is short.
    Otherwise `static/js/address.js` keeps the question.
    """
    address = _address(shared) if shared is not None else None
    if is_htmx():
        response = make_response(render_template(f"{template}_answer.html", form=form, **work()))
        if address and request.method == "POST":
            response.headers["HX-Replace-Url"] = address
        return response
    if address and request.method == "POST":
        return redirect(address + anchor, 303)
    try:
        found = work()
    except (Invalid, RateLimited) as error:
        # On the page itself, so that the text stays in its box.
        page = render_template(f"{template}.html", form=form, problem=translate(error.template, **error.values))
        return page, status_of(error)
    return render_template(f"{template}.html", form=form, **found)


def _address(values: Form) -> str | None:
    model = current_visit().model_name()
    query = urlencode(values if model == DEFAULT_MODEL else values | {"model": model})
    if len(query) > MAX_SHARED_QUERY_BYTES:
        return None
    return f"{request.script_root}{request.path}?{query}".removesuffix("?")

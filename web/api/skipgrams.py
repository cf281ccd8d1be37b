"""The skip-grams of a text. No model is read, and nothing is stored."""

from typing import Annotated

from flask import Blueprint
from msgspec import Meta

from core.study.skipgrams.download import Skipgrams, describe
from core.study.skipgrams.inspection import LEFT_SYMBOL, MAX_N, MAX_TEXT_CHARS, RIGHT_SYMBOL, Inspection
from web.access import Right
from web.api.operations import Input, PageSize, operation

blueprint = Blueprint("api_skipgrams", __name__, url_prefix="/api")

_EXAMPLE = {"text": "Insurgents killed in ongoing fighting", "n": 2, "k": 2}

# The inspection checks this length, and has better words for a refusal.
_Text = Annotated[str, Meta(extra_json_schema={"maxLength": MAX_TEXT_CHARS})]


class SkipgramQuery(Input):
    text: Annotated[_Text, Meta(description=f"Chinese or English, up to {MAX_TEXT_CHARS:,} characters.")]
    n: Annotated[int, Meta(ge=1, description=f"Tokens in a gram: up to {MAX_N}, or past the text's length.")] = 2
    k: Annotated[int, Meta(ge=0, description="The most tokens that a gram may skip, in total.")] = 2
    pad_left: Annotated[bool, Meta(description="Puts n - 1 of `left_symbol` before the text.")] = False
    pad_right: Annotated[bool, Meta(description="Puts n - 1 of `right_symbol` after the text.")] = False
    left_symbol: str = LEFT_SYMBOL
    right_symbol: str = RIGHT_SYMBOL
    offset: Annotated[int, Meta(ge=0, description="How many grams to pass over. It may be past 64 bits.")] = 0
    limit: PageSize = 1000


@operation(blueprint, "GET", "/skipgrams", Right.PUBLIC, example=_EXAMPLE)
def list_skipgrams(query: SkipgramQuery) -> Skipgrams:
    """List the skip-grams of a text

    A k-skip-n-gram is n tokens in order, with at most k skipped in total. Plain n-grams are included.
    """
    left = query.left_symbol if query.pad_left else None
    right = query.right_symbol if query.pad_right else None
    return describe(Inspection(query.text, query.n, query.k, left, right), query.offset, query.limit)


@operation(blueprint, "POST", "/skipgrams", Right.PUBLIC, read_only=True, example=_EXAMPLE)
def list_skipgrams_of_long_text(body: SkipgramQuery) -> Skipgrams:
    """List the skip-grams of a long or private text

    The same call, with the text in the body.
    """
    return list_skipgrams(body)

"""Declares an API call once: its annotations validate each request, and describe it in the OpenAPI document."""

import codecs
import functools
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar, get_type_hints

import msgspec
from flask import Blueprint, Request, Response
from msgspec import Meta, Struct, json

from core.errors import Forbidden, Invalid
from core.text.sentence import MAX_SENTENCE_CHARS
from web.access import Right, current_caller, requires
from web.access.guards import MAX_BODY_BYTES
from web.access.identity import read_idempotency_key
from web.access.visit import current_visit

Call = TypeVar("Call", bound=Callable[..., object])

_LONE_SURROGATE = re.compile(rb"\\ud[89ab][0-9a-f]{2}(?!\\ud[c-f])", re.IGNORECASE)

User = Annotated[
    str,
    Meta(min_length=1, max_length=200, description="One of your application's users, to act for. For the owner only."),
]
ConversationId = Annotated[str, Meta(max_length=2000, description="Any id of yours that tells conversations apart.")]
# The store checks these lengths, and has better words for a refusal.
Line = Annotated[str, Meta(extra_json_schema={"minLength": 1, "maxLength": MAX_SENTENCE_CHARS})]
Offset = Annotated[int, Meta(ge=0, le=10**9, description="How many to skip.")]
PageSize = Annotated[int, Meta(ge=1, le=1000, description="The most to return.")]


class Input(Struct, forbid_unknown_fields=True):
    pass


class ForUser(Input):
    user: User | None = None


class Done(Struct):
    pass


@dataclass(frozen=True)
class Operation:
    name: str
    tag: str
    method: str
    summary: str
    description: str
    body: type[Struct] | None
    query: type[Struct] | None
    reply: type[Struct]
    status: int
    example: dict[str, Any] | None
    writes: bool


def operation(
    blueprint: Blueprint,
    method: str,
    path: str,
    right: Right,
    *,
    status: int = 200,
    example: dict[str, Any] | None = None,
    max_body: int = MAX_BODY_BYTES,
    widget: bool = False,
    read_only: bool = False,
) -> Callable[[Call], Call]:
    """Routes a function that returns a Struct. Its docstring describes it, and `example` is a body or a query.

    It is given those it names of the path's parts, `body` and `query`; annotate the last two with an `Input`.
    """

    def route(function: Call) -> Call:
        hints = get_type_hints(function)
        summary, _, description = inspect.cleandoc(function.__doc__ or "").partition("\n\n")
        body, query = hints.get("body"), hints.get("query")
        decoder = json.Decoder(body) if body else None
        wants_model_name = "model" in hints
        # The store applies a POST once by itself. Receipts for a call that anyone may repeat could fill Redis.
        keeps_receipt = method not in ("GET", "POST") and right is not Right.PUBLIC

        def answer(request: Request, parts: dict[str, Any]) -> bytes:
            if not wants_model_name:
                parts.pop("model", None)
            if decoder:
                parts["body"] = _read_body(request, decoder)
            if query:
                parts["query"] = _read_query(request, query)
            return json.encode(function(**parts))

        @requires(right, max_body=max_body, widget=widget)
        @functools.wraps(function)
        def view(**parts: Any) -> Response:
            visit = current_visit()
            request = visit.request
            once = read_idempotency_key(request)
            if once and keeps_receipt:
                asked = repr((visit.caller().person, method, request.full_path, once, request.get_data()))
                reply = visit.services.store.receipts.answer_once(asked, lambda: answer(request, parts))
            else:
                reply = answer(request, parts)
            return Response(reply, status, content_type="application/json")

        view.operation = Operation(  # type: ignore[attr-defined]
            name=function.__name__,
            tag=function.__module__.rpartition(".")[2],
            method=method,
            summary=summary,
            description=description,
            body=body,
            query=query,
            reply=hints["return"],
            status=status,
            example=example,
            writes=method != "GET" and not read_only,
        )
        blueprint.add_url_rule(path, view_func=view, methods=[method])
        return function

    return route


def acting_person(user: str | None) -> str:
    caller = current_caller()
    if user is None:
        return caller.person
    if not caller.is_owner:
        raise Forbidden("Only the owner may set `user`. Leave it out, or send the owner's token.")
    return f"user:{user}"


def _read_body(request: Request, decoder: json.Decoder[Any]) -> Any:
    try:
        return decoder.decode(request.get_data().removeprefix(codecs.BOM_UTF8) or b"{}")
    except msgspec.ValidationError as error:
        raise Invalid("The body does not fit this call: {cause}. See /api.", cause=str(error)[:200]) from None
    except msgspec.DecodeError as error:
        # Near the body's end, msgspec takes a missing second half for a body that was cut short.
        if _LONE_SURROGATE.search(request.get_data()):
            raise Invalid("The body holds half of a surrogate pair. Cut text between whole characters.") from None
        raise Invalid("The body cannot be read: {cause}. Send a JSON object.", cause=str(error)[:200]) from None
    except UnicodeDecodeError:
        raise Invalid("The body is not UTF-8. Encode it so.") from None
    except RecursionError:
        raise Invalid("The body is nested too deeply. Send a flat JSON object.") from None


def _read_query(request: Request, kind: type[Struct]) -> Struct:
    if any(len(values) > 1 for values in request.args.listvalues()):
        raise Invalid("The query repeats a parameter. Give each once.")
    try:
        return msgspec.convert(request.args.to_dict(), kind, strict=False)
    except msgspec.ValidationError as error:
        raise Invalid("The query does not fit this call: {cause}. See /api.", cause=str(error)[:200]) from None

"""The OpenAPI document, made from the definitions that validate requests."""

import re
from importlib.metadata import version
from typing import Annotated, Any

from flask import Blueprint, Flask, Response, current_app, request
from msgspec import Meta, Struct, json
from msgspec.structs import fields

from web.access import Right, Rule, requires, rule_of
from web.access.cookies import VISITOR_COOKIE
from web.access.identity import KEY_HEADER, MAX_ONCE_CHARS, VISITOR_HEADER
from web.api.operations import Operation

blueprint = Blueprint("api_openapi", __name__)

Json = dict[str, Any]

_PATH_PART = re.compile(r"<(?:\w+:)?(\w+)>")
_METHOD_ORDER = ("POST", "PUT", "GET", "PATCH", "DELETE")
_TAG_ORDER = ("suggestions", "messages", "sentences", "conversations", "models", "keys")

# JSON Schema's \w is ASCII, and a name may be in any script, so the pattern rules out only the ASCII that is refused.
_NOT_IN_NAME = r"\x00-\x2c\x2f\x3a-\x40\x5b-\x5e\x60\x7b-\x7f"
_MODEL_NAME = {
    "description": "Letters and digits of any script, and underscores; after the first, dots and hyphens too.",
    "schema": {"type": "string", "maxLength": 64, "pattern": f"^[^{_NOT_IN_NAME}.-][^{_NOT_IN_NAME}]*$"},
    "example": "default",
}

_SECURITY = {
    "token": {"type": "http", "scheme": "bearer", "description": "The owner's token, which `xiawen token` prints."},
    "visitor": {
        "type": "apiKey",
        "in": "cookie",
        "name": VISITOR_COOKIE,
        "description": "Set by the first reply, which adds a suffix to this name. Either name will do.",
    },
    "widget": {"type": "apiKey", "in": "header", "name": KEY_HEADER, "description": "A widget key of the model."},
}

REFUSALS = {
    400: "The request is malformed, or its text cannot be stored.",
    401: "The token is wrong, or the call is the owner's and came without it.",
    403: "The caller may not do this, or the request came from another site.",
    404: "There is no such thing, or it is private.",
    409: "The name is taken, or the Idempotency-Key was used for other text.",
    413: "The body or a text in it is past its limit.",
    429: "A rate limit or quota is used up, or too many tokens were wrong. Retry-After says for how many seconds.",
    503: "Redis cannot serve now.",
}


class Error(Struct):
    error: Annotated[str, Meta(description="The cause, and what to do.")]


@blueprint.get("/api/openapi.json")
@requires(Right.PUBLIC)
def document() -> Response:
    servers = {"servers": [{"url": request.script_root or "/"}]}
    return Response(json.encode(describe(current_app) | servers), content_type="application/json")


def describe(app: Flask) -> Json:
    calls = [
        (route.rule, view.operation, rule)
        for route in app.url_map.iter_rules()
        if hasattr(view := app.view_functions[route.endpoint], "operation") and (rule := rule_of(view))
    ]
    calls.sort(key=lambda call: _place(call[0], call[1]))
    kinds = [Error, *(kind for _, call, _ in calls for kind in (call.body, call.query, call.reply) if kind)]
    references, schemas = json.schema_components(kinds, ref_template="#/components/schemas/{name}")
    reference_to = dict(zip(kinds, references, strict=True))

    paths: Json = {}
    for path, call, rule in calls:
        paths.setdefault(_PATH_PART.sub(r"{\1}", path), {})[call.method.lower()] = {
            "operationId": call.name,
            "tags": [call.tag],
            "summary": call.summary,
            "description": call.description,
            "security": _security(rule),
            "x-right": rule.right.name.lower(),
            "parameters": [
                *_path_parameters(path),
                *_query_parameters(call, schemas, reference_to),
                *_headers(call, rule),
            ],
            **_request_body(call, reference_to),
            "responses": _responses(call, reference_to),
        }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Xiawen", "version": version("xiawen"), "summary": "Autocomplete for Chinese and English."},
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": _SECURITY},
    }


def _place(path: str, call: Operation) -> tuple[int, str, int, int]:
    """What most callers want comes first."""
    rank = _TAG_ORDER.index(call.tag) if call.tag in _TAG_ORDER else len(_TAG_ORDER)
    return rank, call.tag, _METHOD_ORDER.index(call.method), -len(path)


def _security(rule: Rule) -> list[Json]:
    if rule.right is Right.OWNER:
        return [{"token": []}]
    return [{}, {"token": []}, {"visitor": []}, *([{"widget": []}] if rule.widget else [])]


def _path_parameters(path: str) -> list[Json]:
    return [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string", "minLength": 1}}
        | (_MODEL_NAME if name == "model" else {})
        for name in _PATH_PART.findall(path)
    ]


def _query_parameters(call: Operation, schemas: Json, reference_to: dict[Any, Json]) -> list[Json]:
    if call.query is None:
        return []
    query = schemas[reference_to[call.query]["$ref"].rpartition("/")[2]]
    example = call.example or {}
    return [
        {"name": name, "in": "query", "required": name in query.get("required", ()), "schema": without_null(schema)}
        | ({"example": example[name]} if name in example else {})
        for name, schema in query["properties"].items()
    ]


def without_null(schema: Json) -> Json:
    """An optional value's own schema. A query cannot say null: it leaves the parameter out."""
    choices = [choice for choice in schema.get("anyOf", ()) if choice.get("type") != "null"]
    if len(choices) != 1:
        return schema
    rest = {name: value for name, value in schema.items() if name != "anyOf" and value is not None}
    return {**choices[0], **rest}


def _headers(call: Operation, rule: Rule) -> list[Json]:
    once = {
        "name": "Idempotency-Key",
        "description": "A write that repeats its caller's key is finished, and applied once.",
        "schema": {"type": "string", "maxLength": MAX_ONCE_CHARS},
    }
    visitor = {
        "name": VISITOR_HEADER,
        "description": "With a widget key: the id that an earlier reply gave in this same header.",
        "schema": {"type": "string"},
    }
    wanted = [(once, call.writes), (visitor, rule.widget)]
    return [header | {"in": "header"} for header, is_wanted in wanted if is_wanted]


def _request_body(call: Operation, reference_to: dict[Any, Json]) -> Json:
    if call.body is None:
        return {}
    content = {"schema": reference_to[call.body]} | ({} if call.example is None else {"example": call.example})
    is_required = any(field.required for field in fields(call.body))
    return {"requestBody": {"required": is_required, "content": {"application/json": content}}}


def _responses(call: Operation, reference_to: dict[Any, Json]) -> Json:
    def response(description: str, kind: type) -> Json:
        return {"description": description, "content": {"application/json": {"schema": reference_to[kind]}}}

    refusals = {status: why for status, why in REFUSALS.items() if call.writes or status not in (409, 429)}
    return {str(call.status): response("Done.", call.reply)} | {
        str(status): response(why, Error) for status, why in refusals.items()
    }

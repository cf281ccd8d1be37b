"""The API reference: the OpenAPI document, drawn as a page that needs no script."""

import json
import shlex
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, current_app, render_template, request
from markupsafe import Markup

from web.access import Right, requires
from web.access.visit import DEFAULT_MODEL
from web.api.openapi import REFUSALS, Json, describe, without_null

blueprint = Blueprint("reference", __name__)

# An example that is pasted unread must harm no model in use, so all but suggestions work on one of their own.
_EXAMPLE_MODEL = "api-example"
_WHO = {
    "public": "Anyone",
    "read": "Whoever may use the model",
    "type": "Whoever may use the model",
    "teach": "Whoever may teach the model",
    "owner": "The owner",
}


@dataclass
class Field:
    name: str
    kind: str
    note: str


@blueprint.get("/api")
@requires(Right.PUBLIC)
def show() -> str:
    document = describe(current_app)
    sections: dict[str, list[Json]] = {}
    for path, methods in document["paths"].items():
        for method, call in methods.items():
            drawn = _call(method.upper(), path, call, document["components"]["schemas"])
            sections.setdefault(call["tags"][0], []).append(drawn)
    return render_template(
        "reference.html", sections=sections, refusals=REFUSALS, example_model=_EXAMPLE_MODEL, prose=_prose
    )


def _call(method: str, path: str, call: Json, schemas: Json) -> Json:
    """The call as the document has it, with what the page draws besides."""
    body = call.get("requestBody", {}).get("content", {}).get("application/json", {})
    query = [parameter for parameter in call["parameters"] if parameter["in"] == "query"]
    reply = next(iter(call["responses"].values()))["content"]["application/json"]["schema"]
    tables = {
        "Query": [_field(each["name"], each["schema"], each["required"], schemas) for each in query],
        "Body": _fields(body.get("schema", {}), schemas, is_input=True),
        "Reply": _fields(reply, schemas, is_input=False),
    }
    return call | {
        "method": method,
        "path": path,
        "who": _WHO[call["x-right"]],
        "takes_widget_key": {"widget": []} in call["security"],
        "tables": {title: rows for title, rows in tables.items() if rows},
        "example": _curl(method, path, call, query, body.get("example")),
    }


def _resolve(schema: Json, schemas: Json) -> Json:
    schema = without_null(schema)
    return {**schemas[schema["$ref"].rpartition("/")[2]], **schema} if "$ref" in schema else schema


def _fields(schema: Json, schemas: Json, *, is_input: bool, prefix: str = "") -> list[Field]:
    """The fields of an object, each followed by those of the objects in it."""
    schema, rows = _resolve(schema, schemas), []
    for name, part in schema.get("properties", {}).items():
        rows.append(_field(prefix + name, part, is_input and name in schema.get("required", ()), schemas))
        inner, joint = (part["items"], "[].") if "items" in part else (part, ".")
        rows += _fields(inner, schemas, is_input=is_input, prefix=prefix + name + joint)
    return rows


def _field(name: str, schema: Json, is_required: bool, schemas: Json) -> Field:
    described = schema.get("description") or without_null(schema).get("description", "")
    schema = _resolve(schema, schemas)
    notes = ["Required." if is_required else "", described]
    if "enum" in schema:
        notes.append(" or ".join(f"`{_json(choice)}`" for choice in schema["enum"]) + ".")
    if "minimum" in schema and "maximum" in schema:
        notes.append(f"{schema['minimum']:,} to {schema['maximum']:,}.")
    if "maxItems" in schema:
        notes.append(f"At most {schema['maxItems']:,} of them.")
    if schema.get("default") is not None:
        notes.append(f"Default `{_json(schema['default'])}`.")
    return Field(name, schema.get("type", "string"), " ".join(filter(None, notes)))


def _curl(method: str, path: str, call: Json, query: list[Json], body: Json | None) -> str:
    on_example_model = "{model}" in path and "suggestions" not in call["tags"]
    path = path.replace("{model}", _EXAMPLE_MODEL if on_example_model else DEFAULT_MODEL)
    values = urlencode({each["name"]: each["example"] for each in query if "example" in each})
    url = f"{request.url_root.rstrip('/')}{path}?{values}".removesuffix("?").replace("{", "").replace("}", "")
    is_implied = method == ("GET" if body is None else "POST")
    lines = [f"curl {'' if is_implied else f'-X {method} '}{shlex.quote(url)}"]
    if on_example_model or call["x-right"] == "owner":
        lines.append('-H "Authorization: Bearer $(xiawen token)"')
    if body is not None:
        lines.append(f"--json {shlex.quote(_json(body))}")
    return " \\\n  ".join(lines)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _prose(text: str) -> Markup:
    """Text in which backticks mark code."""
    parts = enumerate(text.split("`"))
    return Markup().join(Markup("<code>{}</code>").format(part) if at % 2 else part for at, part in parts)

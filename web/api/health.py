"""For load balancers and monitors."""

from typing import Annotated, Literal

from flask import Blueprint
from msgspec import Meta, Struct

from web.access import Right, current_services
from web.api.operations import operation

blueprint = Blueprint("api_health", __name__)


class Health(Struct):
    status: Annotated[Literal["ok"], Meta(description='With a 503 it is "unavailable", and `error` says why.')]


@operation(blueprint, "GET", "/healthz", Right.PUBLIC)
def check_health() -> Health:
    """Ask whether suggestions can be served"""
    # The word lists and the starter text were loaded before the first request, so only Redis can be missing.
    current_services().credentials.read()
    return Health("ok")

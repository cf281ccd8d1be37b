"""What is known of the request in hand. Nothing is read from Redis until somebody asks."""

from dataclasses import dataclass

from flask import Request, request

from core.access.credentials import Credentials
from core.access.limits import Limits
from core.settings import Settings
from core.store import Store
from core.store.models import Model, no_such_model
from web.access.callers import Caller, Right
from web.access.identity import Identity, form_field
from web.background import Background

DEFAULT_MODEL = "default"


@dataclass(frozen=True, slots=True)
class Services:
    settings: Settings
    store: Store
    credentials: Credentials
    limits: Limits
    background: Background


class Visit:
    __slots__ = ("_model", "_model_name", "admitted_to", "has_failed", "identity", "request", "services")

    def __init__(self, request: Request, services: Services) -> None:
        self.request = request
        self.services = services
        self.identity: Identity | None = None
        self.admitted_to: Right | None = None
        self.has_failed = False  # Then the error page asks nothing more of Redis.
        self._model: Model | None = None
        self._model_name: str | None = None

    def identify(self, model_name: str = "") -> Identity:
        if self.identity is None:
            self.identity = Identity(self.request, self.services.credentials, model_name)
        return self.identity

    def caller(self) -> Caller:
        if self.identity is None and self.has_failed:
            return Caller("nobody")
        return self.identify().caller

    def model_name(self) -> str:
        if self._model_name is None:
            request = self.request
            self._model_name = (
                (request.view_args or {}).get("model")
                or (request.query_string and request.args.get("model"))
                or form_field(request, "model")
                or DEFAULT_MODEL
            )
        return self._model_name

    def model(self) -> Model:
        """The model asked about. One that the caller may not see is missing."""
        if self._model is None:
            name = self.model_name()
            model = (self.services.store.credentials.look_up(name) if self.identity else self.identify(name)).model
            if model is None or not self.caller().may(Right.TYPE, model):
                raise no_such_model(name)
            self._model = model
        return self._model


def current_visit() -> Visit:
    # Each use of the `request` proxy costs a look-up, so it is used once.
    visit: Visit = request.environ["xiawen.visit"]
    return visit

"""The one check that every request passes, and what a view may ask about its caller."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from flask import url_for

from core.access.limits import Writer
from core.errors import Forbidden, Invalid, Unauthorised
from core.store import Store
from core.store.access_keys import AccessKey
from core.store.models import Model
from web.access.callers import Caller, Right
from web.access.guards import MAX_BODY_BYTES, client_network, is_cross_site, is_known_host, limit_body
from web.access.identity import read_idempotency_key
from web.access.visit import Services, Visit, current_visit

__all__ = ["Caller", "Right"]

View = TypeVar("View", bound=Callable[..., object])

_SAFE_METHODS = frozenset(("GET", "HEAD", "OPTIONS"))
_FREE_CHARS = 2_000  # Measured about as fast as a counter is written.


class Rule(NamedTuple):
    right: Right
    max_body: int
    widget: bool


def requires(right: Right, *, max_body: int = MAX_BODY_BYTES, widget: bool = False) -> Callable[[View], View]:
    """Says who may call a view, and how many bytes they may send. With `widget`, other sites may, with a key."""

    def mark(view: View) -> View:
        view.access_rule = Rule(right, max_body, widget)  # type: ignore[attr-defined]
        return view

    return mark


def rule_of(view: object) -> Rule | None:
    return getattr(view, "access_rule", None)


def check_host(visit: Visit) -> None:
    host = visit.request.environ.get("HTTP_HOST")
    if host and not is_known_host(host, visit.services.settings.hosts):
        visit.has_failed = True
        raise Invalid("This server does not answer to that host name. Its owner can add the name to XIAWEN_HOSTS.")


def admit(visit: Visit, rule: Rule | None) -> None:
    """Raises unless the caller may use a view with this rule. A view without one is closed to all."""
    if rule is None:
        raise Forbidden("This address has no access rule, so it is closed. Its view needs @requires.")
    request, right = visit.request, rule.right
    has_key = bool(request.environ.get("HTTP_X_XIAWEN_KEY"))
    is_write = request.method not in _SAFE_METHODS
    if has_key and not rule.widget and right is not Right.PUBLIC:
        raise Forbidden("A widget key gives only suggestions and one's own messages. Leave it out of this call.")
    if is_write and not (has_key and rule.widget) and is_cross_site(request.environ):
        raise Forbidden("This request came from another site. Use Xiawen's own pages, or a widget key.")
    # Before the body, so that nobody else's upload is read.
    if right is Right.OWNER and not visit.caller().is_owner:
        raise Unauthorised("Only the owner may do this. Sign in, or send the owner's token.")
    limit_body(request, _body_limit(visit, rule))
    if right is not Right.PUBLIC and right is not Right.OWNER:
        if is_write and "HTTP_IDEMPOTENCY_KEY" in request.environ:
            visit.identify().settle()
        model = visit.model()
        if not visit.caller().may(right, model):
            raise Forbidden("Visitors may not teach {name}. Choose another model, or ask its owner.", name=model.name)
    visit.admitted_to = right


def _body_limit(visit: Visit, rule: Rule) -> int:
    """Large batches and multipart forms are slow to read, and only the owner has a use for them."""
    if rule.max_body <= MAX_BODY_BYTES or visit.caller().is_owner:
        return rule.max_body
    return (
        MAX_BODY_BYTES
        if rule.right is Right.TEACH or visit.request.mimetype.startswith("multipart/")
        else rule.max_body
    )


def current_store() -> Store:
    return current_visit().services.store


def current_services() -> Services:
    return current_visit().services


def current_caller() -> Caller:
    return current_visit().caller()


def current_model() -> Model:
    return current_visit().model()


def studied_model() -> Model:
    """For showing its counts: the owner sees them all, and anybody else what the guard lets through."""
    return current_model().unguarded() if current_caller().is_owner else current_model()


def visible_models() -> list[Model]:
    visit = current_visit()
    if visit.has_failed:
        return []
    caller = visit.caller()
    return [model for model in visit.services.store.models.all() if caller.may(Right.READ, model)]


def invitation_link(key: AccessKey) -> str:
    return url_for("login.accept_invitation", key=key.secret, _external=True)


def idempotency_key() -> str | None:
    return read_idempotency_key(current_visit().request)


def charge(texts: Sequence[str]) -> None:
    """Call this before storing a visitor's texts. It raises if they are past a rate limit or a quota.

    In a view that requires TEACH the texts count as sentences, and elsewhere as messages.
    """
    visit = current_visit()
    caller = visit.caller()
    if caller.is_owner:
        return
    limits = visit.services.limits
    spend = limits.charge_sentences if visit.admitted_to is Right.TEACH else limits.charge_messages
    spend(visit.model(), _writer(visit), texts, read_idempotency_key(visit.request))


def teach_for(author: str, texts: Sequence[str]) -> list[str]:
    """Teaches the current model, within a visitor's limits. In a public one, visitors go by their address."""
    charge(texts)
    visit = current_visit()
    model, writer = visit.model(), _writer(visit)
    visitor = "" if visit.caller().is_owner else writer.address if model.public else writer.person
    return visit.services.store.sentences.teach(model, texts, author, idempotency_key(), visitor)


def charge_measuring(chars: int) -> None:
    """Call this before long work on a visitor's text. It raises if their address has asked for too much."""
    visit = current_visit()
    if chars > _FREE_CHARS and not visit.caller().is_owner:
        visit.services.limits.charge_measuring(_writer(visit), chars)


def _writer(visit: Visit) -> Writer:
    return Writer(visit.caller().person, client_network(visit.request.remote_addr))

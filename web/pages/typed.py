"""What the chat page says of somebody's typing, when it asks for suggestions or for the reason behind one."""

from msgspec import DecodeError, json

from core.errors import Invalid
from core.suggesting.prediction import Query
from web.access.visit import Visit
from web.turns import Turn, context_of

_decode_turns = json.Decoder(tuple[Turn, ...]).decode


def typed_query(visit: Visit) -> Query:
    """The form's `context` is JSON, as in the API."""
    form = visit.request.form
    try:
        turns = _decode_turns(context) if (context := form.get("context")) else ()
    except DecodeError:
        raise Invalid("The conversation cannot be read. Start a new conversation, and try again.") from None
    return Query(form.get("text", ""), visit.caller().person, context_of(turns), form.get("conversation"))

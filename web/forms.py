"""Reads a form's body in time that a caller cannot stretch."""

import re
from typing import IO, Any

from htmx_flask.requests import HtmxAwareRequest
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge
from werkzeug.formparser import FormDataParser

_MAX_FIELDS = 1000
_STRAY_PERCENT = re.compile(rb"%(?![0-9A-Fa-f]{2})")


class _FormParser(FormDataParser):
    def parse(
        self, stream: IO[bytes], mimetype: str, content_length: int | None, options: dict[str, str] | None = None
    ) -> Any:
        if mimetype != "application/x-www-form-urlencoded":
            return super().parse(stream, mimetype, content_length, options)
        body = stream.read()
        if body.count(b"&") >= _MAX_FIELDS:
            raise RequestEntityTooLarge
        fields = (field.partition(b"=") for field in body.split(b"&") if field)
        return stream, self.cls([(_unquote(name), _unquote(value)) for name, _, value in fields]), self.cls()


class FormRequest(HtmxAwareRequest):  # type: ignore[misc]
    form_data_parser_class = _FormParser


def _unquote(text: bytes) -> str:
    """Turns each %41 into \\x41, which a codec reads at once. urllib loops over them, at up to 0.4 s a megabyte."""
    escaped = _STRAY_PERCENT.sub(b"%25", text).replace(b"+", b" ").replace(b"\\", b"\\\\").replace(b"%", b"\\x")
    try:
        return escaped.decode("unicode_escape").encode("latin-1").decode()
    except UnicodeDecodeError:
        raise BadRequest from None

"""Keeps what people type, and their credentials, out of the log."""

import logging
import traceback


def hide_exception_text(record: logging.LogRecord) -> bool:
    """A logging filter that keeps where an exception arose and drops its message, which may quote any value."""
    error = record.exc_info[1] if record.exc_info else None
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    if chain:
        record.exc_info = None
        record.exc_text = "\n".join(_without_message(error) for error in reversed(chain))
    return True


def _without_message(error: BaseException) -> str:
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"Traceback (most recent call last):\n{frames}{type(error).__qualname__} (message withheld)"

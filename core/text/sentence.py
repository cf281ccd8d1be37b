"""What may be stored as a sentence or a message."""

import re

from core.errors import Invalid, TooLarge

MAX_SENTENCE_CHARS = 1000

# Zero-width joiners and variation selectors are left out: emoji and some scripts are spelt with them.
INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_VISIBLE = re.compile(f"[^ \n{INVISIBLE}\u200c\u200d\ufe0f]")
_UNSTORABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def one_line(text: str) -> str:
    return " ".join(text.split())


def clean_sentence(text: str) -> str:
    """The text on one line, as it is stored; or a refusal that says why it cannot be."""
    line = text.strip()
    # Most text needs no cleaning, and this is the quickest way to tell.
    if len(line) <= MAX_SENTENCE_CHARS and line.isprintable() and "  " not in line and line.strip(" \ufe0f"):
        return line
    return _storable(one_line(text))


def clean_message(text: str) -> str:
    """As `clean_sentence`, but line breaks stay, with at most one blank line in a row."""
    lines = "\n".join(map(one_line, text.splitlines()))
    return _storable(re.sub("\n{3,}", "\n\n", lines.strip()))


def _storable(text: str) -> str:
    if len(text) > MAX_SENTENCE_CHARS:
        raise TooLarge(
            "The text has {length} characters, and the limit is {limit}: split it.",
            length=len(text),
            limit=MAX_SENTENCE_CHARS,
        )
    if not _VISIBLE.search(text):
        raise Invalid("The text is empty: type some words.")
    if found := _UNSTORABLE.search(text):
        raise Invalid(
            "The text holds {code}, a control character or half of a surrogate pair: remove it.",
            code=f"U+{ord(found[0]):04X}",
        )
    return text

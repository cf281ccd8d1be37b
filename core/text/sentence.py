"""What may be stored as a sentence or a message."""

import re

from core.errors import Invalid, TooLarge

MAX_SENTENCE_CHARS = 1000

# Zero-width joiners and variation selectors are left out: emoji and some scripts are spelt with them.
INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_VISIBLE = re.compile(f"[^ {INVISIBLE}\u200c\u200d\ufe0f]")
_UNSTORABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def clean_sentence(text: str) -> str:
    """The text on one line, as it is stored; or a refusal that says why it cannot be."""
    line = text.strip()
    # Most text needs no cleaning, and this is the quickest way to tell.
    if len(line) <= MAX_SENTENCE_CHARS and line.isprintable() and "  " not in line and line.strip(" \ufe0f"):
        return line
    line = " ".join(line.split())
    if len(line) > MAX_SENTENCE_CHARS:
        raise TooLarge(
            "The text has {length} characters, and the limit is {limit}: split it.",
            length=len(line),
            limit=MAX_SENTENCE_CHARS,
        )
    if not _VISIBLE.search(line):
        raise Invalid("The text is empty: type some words.")
    if found := _UNSTORABLE.search(line):
        raise Invalid(
            "The text holds {code}, a control character or half of a surrogate pair: remove it.",
            code=f"U+{ord(found[0]):04X}",
        )
    return line

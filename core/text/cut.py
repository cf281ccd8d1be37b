"""A line's tokens as they were counted. They are stored with it, so forgetting is exact if the tokeniser changes."""

import unicodedata

from msgspec import Struct

from core.text.folding import HAN, is_word, narrow
from core.text.tokens import tokenise
from core.text.units import units_of

SENTENCE_ENDS = frozenset(".!?。")
# The form counted for a capital that only opens a sentence, and so says nothing of the word.
OPENING_CAPITAL = ""


class Cut(Struct, array_like=True, frozen=True):
    joined_keys: str
    spellings: list[tuple[str, str]]  # (headword, form), for each token that was not written as its key

    @property
    def keys(self) -> list[str]:
        """A secret stands as an empty key."""
        return self.joined_keys.split(" ")


def cut_line(line: str, custom_words: tuple[str, ...] = ()) -> Cut:
    tokens = tokenise(line, custom_words)
    spellings = []
    chinese = not line.isascii() and HAN.search(line)
    previous = "."
    for text, key in tokens:
        if chinese and previous and len(key) == 1 and key in "!(),:;?":
            spaced = text == key and f"{previous[-1]}{key} " in line
            spellings.append((mark_headword(units_of(previous)[-1], key), text + " " * spaced))
        elif text != key and is_word(key):
            form = unicodedata.normalize("NFC", narrow(text))
            if previous in SENTENCE_ENDS and form == key.capitalize():
                spellings.append((key, OPENING_CAPITAL))
            elif form != key:
                spellings.append((key, form))
        previous = key
    return Cut(" ".join([token.key for token in tokens]), spellings)


def mark_headword(previous_unit: str, mark: str) -> str:
    """Chinese text mixes wide and narrow punctuation, so a mark's spelling is kept by what it follows."""
    return f"{previous_unit} {mark}"

"""The room that a word takes. The reader's font is unknown here, so this is a generous guess."""

import unicodedata


def text_width(text: str, font_size: int) -> int:
    return round(font_size * sum(map(_ems, text)))


def clip(text: str, ems: float) -> str:
    used = 0.0
    for index, character in enumerate(text):
        used += _ems(character)
        if used > ems:
            return text[: index - 1] + "…"
    return text


def _ems(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@…—":
        return 1
    if character in "fijlrtI.,:;!'|":
        return 0.36
    return 0.72 if character.isupper() else 0.6

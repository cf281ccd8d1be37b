"""Text that is too long for one sentence, cut where a reader would pause."""

import re
from collections.abc import Iterator

from core.text.sentence import MAX_SENTENCE_CHARS

_CLOSERS = "\"'”’」』）)】》"
_NOT_AFTER_ABBREVIATION = r"(?<!\b[A-Z])(?<!\b[DM]r)(?<!\b(?:Ms|St|vs))(?<!\b(?:Mrs|e\.g|i\.e))(?<!\bProf)"
_SENTENCE_END = re.compile(
    rf"[。！？][。！？!?{_CLOSERS}]*"
    rf"|(?:[!?…]|{_NOT_AFTER_ABBREVIATION}\.)[{_CLOSERS}]*(?= [^a-z]|[\u3400-\u9fff])"
    r"|[!?](?= )"
)
# Each finds the last pause of its kind, and the stronger kinds come first.
_LAST_PAUSES = [re.compile(f".+{pause}") for pause in (r"\. ", "(?:[；，、：]|[;,:] )", " ")]


def split_paragraph(text: str) -> Iterator[str]:
    """The sentences of a paragraph, each within the limit. Nothing but spaces is lost."""
    line = " ".join(text.split())
    start = 0
    for end in [*(found.end() for found in _SENTENCE_END.finditer(line)), len(line)]:
        while end - start > MAX_SENTENCE_CHARS:
            cut = _last_pause(line, start)
            yield line[start:cut]
            start = cut
        yield line[start:end]
        start = end + (line[end : end + 1] == " ")


def _last_pause(line: str, start: int) -> int:
    limit = start + MAX_SENTENCE_CHARS
    for pause in _LAST_PAUSES:
        if found := pause.match(line, start, limit):
            return found.end()
    return limit

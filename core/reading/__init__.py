"""Files as people save them, read into sentences: `survey` checks a whole file, and `sentences` streams it."""

from core.reading.columns import ColumnNeeded
from core.reading.reader import Survey, sentences, survey
from core.reading.source import MAX_FILE_BYTES, Format, Options, Skip, Source, parse_filter

__all__ = [
    "MAX_FILE_BYTES",
    "ColumnNeeded",
    "Format",
    "Options",
    "Skip",
    "Source",
    "Survey",
    "parse_filter",
    "sentences",
    "survey",
]

"""Files as people save them, read into sentences: `survey` checks a whole file as it streams it."""

from core.reading.columns import ColumnNeeded
from core.reading.reader import Layout, Survey, layout, survey
from core.reading.source import MAX_FILE_BYTES, Format, Options, Skip, Source, parse_filter

__all__ = [
    "MAX_FILE_BYTES",
    "ColumnNeeded",
    "Format",
    "Layout",
    "Options",
    "Skip",
    "Source",
    "Survey",
    "layout",
    "parse_filter",
    "survey",
]

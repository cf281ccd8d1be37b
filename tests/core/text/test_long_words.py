"""A word may be as long as the text that a stranger sends."""

import gc
import tracemalloc
import unicodedata

import pytest

from core.importing.files.cells import as_key
from core.study.explore.table import scratch_table
from core.study.skipgrams.coverage import measure_coverage
from core.study.skipgrams.inspection import Inspection
from core.text.folding import fold
from core.text.tokens import tokenise

READERS = {
    "inspector": lambda text: Inspection(text, 2, 2),
    "coverage": lambda text: measure_coverage(text, text, 1),
    "scratch pad": scratch_table,
    "column name": as_key,
    "word to look up": fold,
}


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
def test_marks_are_never_sorted_in_long_runs(read, monkeypatch):
    lengths, normalize = [], unicodedata.normalize
    monkeypatch.setattr(unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or normalize(form, text))
    read("a" + "\u0f73" * 9000)
    assert 0 < max(lengths) <= 200


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
@pytest.mark.parametrize("letter", ["é", "\u0301"])
def test_no_cache_keeps_a_long_word(read, letter):
    read(letter * 9000)
    tracemalloc.start()
    try:
        for extra in range(1, 11):
            read(letter * (9000 + extra))
        gc.collect()
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert kept < 30_000


def test_a_word_is_counted_by_the_length_of_its_key_however_long_it_was_typed():
    assert [token.key for token in tokenise(unicodedata.normalize("NFD", "각" * 13))] == ["각" * 13]
    assert fold(unicodedata.normalize("NFD", "각" * 40)) == "각" * 40

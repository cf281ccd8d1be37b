"""Guards the headline figure. Each floor is about a point under what the shipped weights save."""

import pytest

from bench.scratch import taught
from core.models.starter import starter_lines
from core.suggesting.evaluation import Keystrokes, offers_of
from core.suggesting.prediction import Query
from core.text.folding import HAN
from core.text.turns import Line


@pytest.mark.parametrize(("is_chinese", "floor"), [(True, 0.345), (False, 0.555)])
def test_held_back_starter_lines_are_typed_in_few_keys(real_store, is_chinese, floor):
    lines = [line for line in starter_lines() if bool(HAN.search(line)) == is_chinese]
    held_back = lines[:: len(lines) // 100]
    model = taught(real_store, [Line(line) for line in lines if line not in held_back])
    keys = Keystrokes()
    for line in held_back:
        keys.type(line, offers_of(real_store, model, Query("", "typist")))
        real_store.messages.send(model, "typist", line)
    assert keys.saved > floor

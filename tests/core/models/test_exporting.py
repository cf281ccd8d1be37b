import csv
import io

import pytest

from core.models.exporting import bigram_csv, sentence_lines
from core.models.starter import TEXTBOOK
from core.spreadsheet import text_cell


def table(store, model):
    return list(csv.reader(io.StringIO("".join(bigram_csv(store, model)))))


def test_sentences_come_out_in_the_order_taught(any_store, model):
    any_store.sentences.teach(model, TEXTBOOK, "owner")
    assert "".join(sentence_lines(any_store, model)) == "\n".join(TEXTBOOK) + "\n"


def test_the_bigram_table_has_every_pair_with_its_share(any_store, model, monkeypatch):
    monkeypatch.setattr("core.store.counts._WORDS_A_READ", 3)
    any_store.sentences.teach(model, TEXTBOOK, "owner")
    header, *rows = table(any_store, model)
    assert header == ["\ufeffword", "next", "count", "probability"]
    assert len(rows) == any_store.counts.totals(model).pairs
    assert [row[1:] for row in rows if row[0] == "吃"] == [
        ["苹果", "2", "0.333333"],
        ["香蕉", "2", "0.333333"],
        ["草莓", "1", "0.166667"],
        ["葡萄", "1", "0.166667"],
    ]


def test_the_table_keeps_spelling_and_shields_what_would_not_stay_text(any_store, model):
    any_store.sentences.teach(model, ["my iPhone = 007"], "owner")
    assert [row[:2] for row in table(any_store, model)[1:]] == [["'=", "'007"], ["iPhone", "'="], ["my", "iPhone"]]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2", "@a", "＝1", "3-4", "$5", "TRUE", "#N/A", "Mar-1"])
def test_a_cell_that_a_spreadsheet_would_change_is_shielded(text):
    assert text_cell(text) == f"'{text}"

import pytest
from click.testing import CliRunner

from bench import fit, moments
from core.models.starter import TEXTBOOK, starter_lines, starter_text
from core.ranking import weights
from core.suggesting.prediction import Query
from core.suggesting.suggest import suggest


@pytest.fixture
def weights_file(tmp_path, monkeypatch):
    monkeypatch.setattr(weights, "WEIGHTS_FILE", tmp_path / "weights.json")
    yield weights.WEIGHTS_FILE
    weights.fitted.cache_clear()


def test_a_small_fit_writes_weights_that_rank_sensibly(store, tmp_path, weights_file, monkeypatch):
    monkeypatch.setattr(moments, "starter_text", lambda: starter_text()[::40])
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("\n".join(starter_lines()[::3]), "utf-8")
    result = CliRunner().invoke(fit.main, [str(corpus), "--scale", "0.03"], catch_exceptions=False)
    assert (result.exit_code, weights_file.exists()) == (0, True)

    model = store.models.create("textbook")
    store.sentences.teach(model, TEXTBOOK, "owner")
    assert {"苹果", "香蕉"} <= {each.text for each in suggest(store, model, Query("我喜欢吃"))}

import pytest

from core.ranking import features
from core.ranking.weights import fitted


def test_there_is_a_weight_for_each_named_feature():
    weights, names = fitted(), features.feature_names()
    hidden, _, output, _ = weights.layers
    assert (len(hidden), output.shape[1], len(weights.step)) == tuple(map(len, names.values()))


def test_weights_for_sources_in_another_order_are_refused(monkeypatch):
    monkeypatch.setattr(features, "SOURCE_NAMES", features.SOURCE_NAMES[::-1])
    with pytest.raises(RuntimeError, match=r"bench\.fit"):
        fitted.__wrapped__()

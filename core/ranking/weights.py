"""The fitted numbers that ranking runs on. `python -m bench.fit` writes them."""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import msgspec
import numpy as np

from core.ranking.features import feature_names

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


class Weights(msgspec.Struct, dict=True):
    names: dict[str, list[str]]  # of the features that they were fitted for
    hidden: list[list[float]]  # the mixer's first layer: a row for each feature, then the bias
    output: list[list[float]]  # its second layer: a row for each hidden unit, then the bias
    step: list[float]  # one for each feature of a step in a phrase

    @cached_property
    def layers(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        hidden, output = np.array(self.hidden), np.array(self.output)
        return hidden[:-1], hidden[-1], output[:-1], output[-1]


@cache
def fitted() -> Weights:
    weights = msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=Weights)
    if weights.names != feature_names():
        raise RuntimeError("weights.json was fitted for other features, or another order. Run python -m bench.fit.")
    return weights


def run_mixer(layers: Sequence[np.ndarray], inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The hidden layer, and the outputs before they are scaled to sum to one. `inputs` is one row, or many."""
    hidden = np.maximum(inputs @ layers[0] + layers[1], 0)
    scores = hidden @ layers[2] + layers[3]
    return hidden, np.exp(scores - scores.max(axis=-1, keepdims=True))

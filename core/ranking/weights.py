"""The fitted numbers that ranking runs on. `python -m bench.fit` writes them."""

from functools import cache, cached_property
from pathlib import Path

import msgspec
import numpy as np

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


class Weights(msgspec.Struct, dict=True):
    hidden: list[list[float]]  # the mixer's first layer: a row for each feature, then the bias
    output: list[list[float]]  # its second layer: a row for each hidden unit, then the bias
    step: list[float]  # one for each feature of a step in a phrase

    @cached_property
    def layers(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        hidden, output = np.array(self.hidden), np.array(self.output)
        return hidden[:-1], hidden[-1], output[:-1], output[-1]


@cache
def fitted() -> Weights:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=Weights)

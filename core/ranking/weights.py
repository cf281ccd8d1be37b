"""The fitted numbers that ranking runs on. `python -m bench.fit` writes them."""

import os
from functools import cache
from pathlib import Path

import msgspec

WEIGHTS_FILE = Path(os.environ.get("WEIGHTS") or Path(__file__).with_name("weights.json"))


class Weights(msgspec.Struct):
    hidden: list[list[float]]  # the mixer's first layer: a row for each feature, then the bias
    output: list[list[float]]  # its second layer: a row for each hidden unit, then the bias
    step: list[float]  # one for each feature of a step in a phrase


@cache
def fitted() -> Weights:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=Weights)

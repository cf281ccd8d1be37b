"""Fits the weights of ranking by maximum likelihood. Run it after any change to the sources or the features."""

from collections.abc import Iterator
from pathlib import Path

import click
import msgspec
import numpy as np

from bench.moments import Moment, moments
from bench.scratch import read_lines, scratch_store
from core.ranking import weights
from core.ranking.features import SOURCE_NAMES, feature_names
from core.ranking.mixture import Share, describe_sources, mixer_inputs, spread
from core.ranking.paths import Sources
from core.ranking.phrases import steps, strands_of
from core.store import Store
from core.suggesting.prediction import observe, predict

HIDDEN_UNITS = 64
_EPOCHS, _MINIBATCH, _RATE, _DECAY = 14, 256, 0.006, 2e-4
_FIRSTS = 8


@click.command()
@click.argument("corpora", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--scale", default=1.0, help="Type only this share of the usual lines, for a quick trial.")
def main(corpora: tuple[Path, ...], scale: float) -> None:
    """Fit on CORPORA, each of several thousand lines, and write core/ranking/weights.json."""
    with scratch_store() as store:
        typed = list(moments(store, [read_lines(path) for path in corpora], scale))
        click.echo(f"Fitting on {len(typed):,} moments.", err=True)
        hidden, output = fit_mixer(*map(np.array, zip(*(_mixer_row(store, moment) for moment in typed), strict=True)))
        _save(hidden, output, np.zeros(0))
        rows = [row for moment in typed[::2] for row in _step_rows(store, moment)]
        _save(hidden, output, fit_logistic(*(np.array(column, dtype=float) for column in zip(*rows, strict=True))))


def fit_mixer(inputs: np.ndarray, likelihoods: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Adam on -log(weights · likelihoods). A likelihood of NaN marks a distribution that was absent."""
    present, likelihoods = ~np.isnan(likelihoods), np.nan_to_num(likelihoods).astype(np.float32)
    mean, scale = inputs.mean(axis=0), inputs.std(axis=0) + 0.3
    inputs = ((inputs - mean) / scale).astype(np.float32)
    chance = np.random.default_rng(0)
    shapes = (inputs.shape[1], HIDDEN_UNITS), (HIDDEN_UNITS,), (HIDDEN_UNITS, present.shape[1]), (present.shape[1],)
    layers = [chance.normal(0, 0.07, shape).astype(np.float32) for shape in shapes]
    momenta, squares = [0 * layer for layer in layers], [0 * layer for layer in layers]
    minibatches = [
        rows
        for _ in range(_EPOCHS)
        for rows in np.array_split(chance.permutation(len(inputs)), len(inputs) // _MINIBATCH)
    ]
    for done, rows in enumerate(minibatches, 1):
        hidden, outputs = weights.run_mixer(layers, inputs[rows])
        prior = outputs * present[rows] + 1e-30
        prior /= prior.sum(axis=1, keepdims=True)
        posterior = prior * likelihoods[rows]
        error = (prior - posterior / (posterior.sum(axis=1, keepdims=True) + 1e-12)) / len(rows)
        back = error @ layers[2].T * (hidden > 0)
        slopes = (
            inputs[rows].T @ back + _DECAY * layers[0],
            back.sum(0),
            hidden.T @ error + _DECAY * layers[2],
            error.sum(0),
        )
        for layer, slope, momentum, square in zip(layers, slopes, momenta, squares, strict=True):
            momentum += 0.1 * (slope - momentum)
            square += 0.01 * (slope**2 - square)
            layer -= _RATE * (1 - done / len(minibatches)) * momentum / (np.sqrt(square / (1 - 0.99**done)) + 1e-8)
    # Fold the scaling of the inputs into the first layer.
    first = np.vstack([layers[0] / scale[:, None], layers[1] - mean / scale @ layers[0]])
    return first, np.vstack(layers[2:])


def fit_logistic(inputs: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """Newton's method, with a light pull towards zero."""
    fitted = np.zeros(inputs.shape[1])
    for _ in range(12):
        chance = 1 / (1 + np.exp(-inputs @ fitted))
        curvature = inputs.T * (chance * (1 - chance)) @ inputs + np.eye(len(fitted))
        fitted -= np.linalg.solve(curvature, inputs.T @ (chance - outcomes) + fitted)
    return fitted


def _mixer_row(store: Store, moment: Moment) -> tuple[np.ndarray, np.ndarray]:
    _, evidence, sources = observe(store, moment.model, moment.query, moment.tail)
    return mixer_inputs(moment.tail, evidence, describe_sources(sources)), np.array(
        _likelihoods(sources, moment.to_come[0])
    )


def _likelihoods(sources: Sources, unit: str) -> list[float]:
    """Under the two distributions of each source, then under the unseen."""
    found = []
    for name, source in zip(SOURCE_NAMES, describe_sources(sources), strict=True):
        for again, exists in (1, source.tokens > source.kinds), (0, source.kinds > 0):
            found.append(Share(name, sources[name], *spread(source, again, 1 - again)).of(unit) if exists else np.nan)
    return [*found, float(not any(likelihood > 0 for likelihood in found))]


def _step_rows(store: Store, moment: Moment) -> Iterator[tuple[tuple[float, ...], bool]]:
    """Every step that was on offer along the right phrase, and whether it was the right one."""
    *_, evidence, _, mixture = predict(store, moment.model, moment.query, moment.tail)
    first = moment.to_come[0]
    mass = dict(mixture.ranked()[:_FIRSTS]).get(first, 0.0)
    strands = strands_of(mixture, [first])[first] if mass else []
    for depth, right in enumerate(moment.to_come[1:], 1):
        offered = steps(strands, tuple(moment.to_come[:depth]), mass, evidence, moment.model.agreement)
        yield from ((step.features, step.unit == right) for step in offered)
        strands, mass = next(((step.strands, step.weight) for step in offered if step.unit == right), ([], 0.0))
        if not strands:
            return


def _save(*arrays: np.ndarray) -> None:
    rounded = (np.round(array.astype(float), 4).tolist() for array in arrays)
    weights.WEIGHTS_FILE.write_bytes(msgspec.json.encode(weights.Weights(feature_names(), *rounded)) + b"\n")
    weights.fitted.cache_clear()


if __name__ == "__main__":
    main()

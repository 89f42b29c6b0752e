"""The model: normalize, transform, combine linearly, decide.

The weights Θ are a list of pairs ``(v, W)``: one pair if the classes share a transform, and
otherwise one for each class.

- ``v`` holds the transform's own weights. For a fixed transform it is empty.
- ``W`` combines the features. It has the biases in row 0, then a row per feature, and a column
  per score. Two classes have one score.

You may leave out an empty ``v``, and the list around a single pair, as ``fit.weights`` does.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import autograd.numpy as np

from nlc.features import Array, Parameterized, Transform

__all__: list[str] = []  # shown in the book, and reached through nlc.fit

Pair: TypeAlias = tuple[Array, Array]
Theta: TypeAlias = list[Pair]
Weights: TypeAlias = Array | Pair | list[Array | Pair] | Theta  # as you may write them
Features: TypeAlias = Transform | Sequence[Transform]


@dataclass(frozen=True)
class Normalizer:
    """Standard normalization, (x − μ)/σ, with the μ and σ of the training points."""

    mean: Array
    std: Array

    @classmethod
    def of(cls, x: Array, sample_weight: Array | None = None) -> "Normalizer":
        low, high = x.min(axis=1, keepdims=True), x.max(axis=1, keepdims=True)
        constant = low == high  # such an input gets σ = 1
        span = high - low + constant
        z = (x - low) / span  # in [0, 1], so that squares neither overflow nor vanish
        share = 1.0 if sample_weight is None else sample_weight / sample_weight.mean()
        mean = (share * z).mean(axis=1, keepdims=True)
        std = (share * (z - mean) ** 2).mean(axis=1, keepdims=True) ** 0.5
        return cls(low + span * mean, span * std + constant)

    def __call__(self, x: Array) -> Array:
        return (x - self.mean) / self.std


def pairs(theta: Weights) -> Theta:
    """The weights written out in full."""
    each = theta if isinstance(theta, list) else [theta]
    return [t if isinstance(t, tuple) else (np.empty(0), t) for t in each]


def listed(features: Features) -> Sequence[Transform]:
    """The transform that goes with each pair."""
    return [features] if callable(features) else features


def transform(x: Array, features: Transform, theta: Pair) -> Array:
    """The features of the points, shape (B, P)."""
    if isinstance(features, Parameterized):
        return features(x, theta[0])
    return features(x)


def model(x: Array, features: Features, theta: Weights) -> Array:
    """The scores w₀ + f₁(x)w₁ + … + f_B(x)w_B, a column per point."""
    scores = []
    for each, (v, W) in zip(listed(features), pairs(theta), strict=True):
        f = transform(x, each, (v, W))
        scores.append(W[:1].T + np.dot(W[1:].T, f))
    return np.concatenate(scores) if len(scores) > 1 else scores[0]


def decide(scores: Array) -> Array:
    """The number of each point's class. A zero or a tie goes to the earlier class.

    >>> decide(np.array([[-2.0, 0.0, 0.5]])).tolist()
    [0, 0, 1]
    >>> decide(np.array([[1.0, 0.0], [3.0, 2.0], [2.0, 2.0]])).tolist()
    [1, 1]
    """
    if len(scores) == 1:
        return (scores[0] > 0).astype(int)
    return np.argmax(scores, axis=0)  # the fusion rule

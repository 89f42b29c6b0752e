"""Where a run starts."""

from collections.abc import Sized
from typing import Any, TypeAlias

import numpy as np

from nlc._inputs import arrays, weights
from nlc._inputs.functions import Guarded
from nlc.features import Array, Sinusoid
from nlc.model import Theta
from nlc.optimizers import Run
from nlc.training import periodogram
from nlc.training.newton import Newton
from nlc.training.objective import Objective
from nlc.training.theta import flatten, merged, split, unflatten

SAMPLE_FROM = 4000  # points; a larger problem starts from the fit of a sample

Init: TypeAlias = Theta | str | None  # weights, "zeros", "random", or the library's choice


def inits(init: Any, objectives: list[Objective], transforms: list[Guarded]) -> list[Init]:
    """The caller's ``init``, checked, for each objective."""
    if isinstance(init, str):
        arrays.choice("init", init, ("zeros", "random"), ", None or weights")
    if init is None or isinstance(init, str):
        return [init] * len(objectives)
    like = merged([g.zeros for g in objectives], shared=len(transforms) == 1)
    if len(objectives) > 1 and len(like) > 1 and isinstance(init, Sized) and len(init) == 2:
        init = [init] * len(like)  # one pair (v, W) starts every classifier
    return [*split(weights.given(init, like, transforms), len(objectives))]


def start(g: Objective, init: Init, rng: np.random.Generator) -> Array:
    """The flat weights that ``init`` stands for."""
    if not (init is None or isinstance(init, str)):
        return flatten(init)
    if init == "zeros" or (init is None and g.has_hessian):
        return flatten(g.zeros)
    classes = np.split(np.array([1]) if g.K == 1 else np.arange(g.K), len(g.transforms))
    theta = []
    for transform, (v, W), own in zip(g.transforms, g.zeros, classes, strict=True):
        W = 0.1 * rng.standard_normal(W.shape)
        if init is None and isinstance(transform.f, Sinusoid):
            targets = np.where(g.y == own[:, None], 1.0, -1.0)
            theta.append((periodogram.start(g.x, targets, g.share, rng), 0.01 * W))
        else:
            theta.append((rng.standard_normal(v.shape), W))
    return flatten(theta)


def badly_scaled(g: Objective) -> bool:
    """Whether most values that the weights multiply are far from size 1, or far from 0."""
    some = slice(None, None, 1 + len(g.y) // 1000)
    rows = np.vstack(
        [(g.x if t.tuned else f)[:, some] for t, f in zip(g.transforms, g.f, strict=True)]
    )
    low, middle, high = np.quantile(rows, [0.1, 0.5, 0.9], axis=1)
    spread = np.where(high > low, high - low, np.ptp(rows, axis=1))
    return bool(
        np.any((spread > 0) & ((spread < 0.03) | (spread > 100) | (abs(middle) > 30 * spread)))
    )


def tamed(g: Objective, w: Array) -> Array:
    """Random weights, shrunk so that large features do not give large scores."""
    theta = unflatten(w.copy(), g.zeros)
    for transform, f, (v, W) in zip(g.transforms, g.f, theta, strict=True):
        f = transform(g.x, v) if transform.tuned else f
        W[1:] /= np.maximum(1, np.abs(f).max(axis=1, keepdims=True))
    return flatten(theta)


def from_sample(g: Objective, w: Array, rng: np.random.Generator) -> Array:
    """A better start than ``w``: a rough fit of one point in ten, which starts the same way."""
    P = len(g.y)
    if max(SAMPLE_FROM, 100 * w.size) > P:
        return w
    g, run = g.sample(np.arange(0, P - 9, 10) + rng.integers(10, size=P // 10)), Run()
    # Few steps, so that the weights stay moderate where the sample happens to be separable.
    Newton(steps=10).search(g, g.blocks.shift(from_sample(g, w, rng), +1), run)
    return g.blocks.shift(run.weights, -1)

"""Newton's method, for few weights and a known Hessian."""

from contextlib import suppress
from dataclasses import dataclass
from math import isfinite

import numpy as np

from nlc.features import Array
from nlc.optimizers import Run, Stop
from nlc.training.methods import Method, Smooth

NEWTON_WEIGHTS = 1000  # beyond this, the Hessian costs more than it saves


@dataclass(frozen=True)
class Newton(Method):
    """Step to the bottom of the quadratic that matches ``g`` at ``w``.

    A step that does not lower the cost is halved until it does. It has converged when a full
    step promises to lower the cost by less than 1e-10.

    >>> Newton().minimize(lambda w: (w - 3) ** 2, 0).weights.round(6).tolist()
    3.0
    """

    name = "Newton's method"
    steps: int = 300

    def search(self, g: Smooth, w: Array, run: Run) -> Stop:
        cost, gradient = g.value_and_grad(w)
        run._record(w, cost)
        spare = None
        for _ in range(self.steps):
            slope = np.asarray(gradient).ravel()
            H = np.asarray(g.hessian(w), float).reshape(w.size, w.size)
            step = quick_step(H, slope, g.alike, spare)
            promise = -step.dot(slope)
            if not 0 < promise < 1e3:
                step, spare = newton_step(H, slope, g.alike)
                promise = -step.dot(slope)
            if min(promise / 2, cost - g.floor) < 1e-10:
                return Stop.CONVERGED
            size, step = 1.0, step.reshape(w.shape)
            for _ in range(80):
                trial = w + step
                trial_cost, gradient = g.value_and_grad(trial)
                if trial_cost < cost - 1e-4 * size * promise:
                    break
                size, step = size / 2, step / 2
            else:
                break
            w, cost = trial, trial_cost
            run._record(w, cost)
        return Stop.UNFINISHED


def stiffened(H: Array, alike: Array) -> Array:
    """H with curvature in the directions that change nothing, so that no step goes along them."""
    diagonal = H.diagonal()
    return H + alike * diagonal * (diagonal / (alike.dot(diagonal) + 1e-100))[:, None]


def quick_step(H: Array, gradient: Array, alike: Array | None, spare: Array | None) -> Array:
    """As ``newton_step``, taking it on trust that only its ``spare`` directions are singular."""
    if alike is None or spare is None:
        return 0 * gradient
    H = stiffened(H, alike)
    try:
        return np.linalg.solve(H + H.trace() * spare if spare.size else H, -gradient)
    except np.linalg.LinAlgError:
        return 0 * gradient


def newton_step(H: Array, gradient: Array, alike: Array | None) -> tuple[Array, Array]:
    """The solution of H step = −gradient, and a matrix that spans H's spare directions.

    Those have neither curvature nor slope, as with repeated features, and are left alone. The
    matrix is empty if H is far from singular. A negative curvature is turned round, so that the
    step goes downhill.
    """
    trace, scale = H.trace(), np.sqrt(np.abs(H.diagonal()))
    scale[scale == 0] = 1.0
    H = (H if alike is None else stiffened(H, alike)) / scale / scale[:, None]
    slope = gradient / scale
    if alike is not None:
        with suppress(np.linalg.LinAlgError):
            inverse = np.linalg.inv(H)
            if np.abs(inverse.diagonal()).max() < 1e9:
                return inverse.dot(slope) / -scale, np.empty(0)
    if not isfinite(H.sum()):
        return -gradient, 0 * np.eye(len(H))
    curvatures, directions = np.linalg.eigh(H)
    slopes, sizes = slope.dot(directions), np.abs(curvatures)
    level = (sizes < 1e-12) & (np.abs(slopes) < 1e-11)
    spare = scale[:, None] * directions[:, level]
    return directions.dot(~level * slopes / (-1e-13 - sizes)) / scale, spare @ spare.T / trace

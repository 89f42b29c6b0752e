"""Newton's method, for few weights and a known Hessian."""

from dataclasses import dataclass

import numpy as np

from nlc.features import Array
from nlc.optimizers import Run, Stop
from nlc.training.methods import Method, Smooth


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
        for _ in range(self.steps):
            slope = np.ravel(gradient)
            step = newton_step(np.asarray(g.hessian(w), float).reshape(w.size, w.size), slope)
            promise = -step.dot(slope)
            if min(promise / 2, cost - g.floor) < 1e-10:
                return Stop.CONVERGED
            for halvings in range(80):
                size = 0.5**halvings
                trial = w + size * step.reshape(w.shape)
                trial_cost, gradient = g.value_and_grad(trial)
                if trial_cost < cost - 1e-4 * size * promise:
                    break
            else:
                break
            w, cost = trial, trial_cost
            run._record(w, cost)
        return Stop.UNFINISHED


def newton_step(H: Array, gradient: Array) -> Array:
    """Solve H step = −gradient, adding to H's diagonal as little as makes the step go downhill."""
    from scipy.linalg import lapack  # `import nlc` does not load SciPy

    scale = np.abs(H.diagonal())
    scale[scale == 0] = 1.0
    for exponent in range(-13, 13):
        damped = H.copy()
        damped.flat[:: len(H) + 1] += 10.0**exponent * scale
        _, step, failed = lapack.dposv(damped, -gradient)
        if not failed:
            return step
    return -gradient
